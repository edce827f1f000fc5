"""Reading and changing clubs, and keeping an account for each member."""

import asyncio
from collections.abc import Awaitable, Callable, Iterable
from contextlib import suppress
from operator import itemgetter

from pegboard.server.clubs.club import MOST_MEMBERS, Club, ClubLog
from pegboard.server.clubs.commands import set_director
from pegboard.server.clubs.kinds import CLUBS_OF
from pegboard.server.clubs.log_pb2 import ClubEntry, Member
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, limit_reached
from pegboard.server.common.ids import is_id
from pegboard.server.common.language import tr
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.kinds import TOKENS_OF
from pegboard.server.players.player import Player
from pegboard.server.store import Store
from pegboard.server.store.cache import LogCache

Decide = Callable[[Club], ClubEntry | None]


class Clubs:
    def __init__(self, store: Store, now: Now, accounts: Accounts) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts
        self.logs = LogCache(lambda id_: ClubLog(id_, store, now), most_logs=64)
        self.on_change: list[Callable[[Club, ClubEntry], Awaitable[None]]] = []
        """Each is called after a director's own change, so that tournaments can follow it."""

    async def read(self, club_id: str) -> Club:
        return (await self.logs.read(club_id)).state

    async def as_director(self, caller: Player, club_id: str) -> Club:
        club = await self.read(club_id if is_id(club_id) else caller.id)
        if club_id not in ("", club.id) or not club.may_direct(caller):
            raise Refusal(Reason.NOT_DIRECTOR, tr("Only the club's directors can do that."))
        return club

    async def directed_by(self, caller: Player) -> list[Club]:
        others = [
            club_id for club_id, _ in await self._store.index_page(CLUBS_OF.of(caller.id), 100)
        ]
        found = await asyncio.gather(*map(self.read, dict.fromkeys([caller.id, *others])))
        return [club for club in found if caller.id in club.directors]

    async def directors(self, club: Club) -> list[Player]:
        found = await asyncio.gather(*map(self._accounts.read, club.directors))
        return [account.player for account in found if account]

    async def change(self, club_id: str, decide: Decide, request_id: str = "") -> ClubEntry | None:
        def checked(club: Club, _: float) -> ClubEntry | None:
            if (request_id and request_id in club.requests) or not (entry := decide(club)):
                return None
            new = [member for member in entry.members if member.id not in club.members]
            if len(club.members) + len(new) > MOST_MEMBERS:
                sentence = tr(
                    "A club has room for {most_members} people.", most_members=MOST_MEMBERS
                )
                raise limit_reached("club_members", MOST_MEMBERS, sentence)
            if not all(member.signed_up for member in new):
                self._accounts.check_may_make_members(club_id)
            entry.request_id = request_id
            return entry

        return await self.logs.get(club_id).change(checked)

    async def direct(self, club_id: str, decide: Decide, request_id: str = "") -> Club:
        """A director's own change, which the club's tournaments follow."""
        entry = await self.change(club_id, decide, request_id)
        club = await self.read(club_id)
        for follow in self.on_change:
            await follow(club, entry or ClubEntry())
        return club

    async def set_director(self, club_id: str, player: Player, *, is_director: bool) -> Club:
        if is_director and not player.is_house:  # first, since the list is checked against the log
            await self._store.index_put(CLUBS_OF.of(player.id), club_id, self._now())
        return await self.direct(
            club_id, lambda c: set_director(c, player, is_director=is_director)
        )

    async def adopt(self, club_id: str, entered: Iterable[Member]) -> None:
        """Whoever enters a club's tournament is in the club. Known members stay as they are."""
        wanted = {member.id: member for member in entered}

        def decide(club: Club, _: float) -> ClubEntry | None:
            new = [member for member in wanted.values() if member.id not in club.members]
            new = new[: max(MOST_MEMBERS - len(club.members), 0)]
            return ClubEntry(members=new) if new else None

        await self.logs.get(club_id).change(decide)

    async def player_of(self, club: Club, member: Member) -> Player:
        """The account of a member from a roster is made, or renamed, when they are entered."""
        own = await self._account_of(club, member)
        if own.signed_up:
            return await self._accounts.as_named_now(Player(own.id, member.name, own.is_bot))
        player = await self._accounts.make_member(own.id, member.name, club.id, is_bot=own.is_bot)
        with suppress(Refusal):
            player = await self._accounts.rename_member(player, club.people.label(member))
        return player

    async def _account_of(self, club: Club, member: Member) -> Member:
        """Which of a merged member's accounts is entered. Only that one can play their games.

        An account that they made themselves comes first, and then the slip that they last used.
        """
        group = club.people.groups[member.id]
        if own := next((each for each in group if each.signed_up), None):
            return own
        used: list[tuple[float, Member]] = []
        for each in group if len(group) > 1 else ():
            newest_token = await self._store.index_page(TOKENS_OF.of(each.id), 1)
            used += [(issued_at, each) for _, issued_at in newest_token]
        return max(used, key=itemgetter(0))[1] if used else member
