"""Keeping a club and its tournaments in step."""

import asyncio
from functools import partial

from pegboard.server.clubs.club import Club, changed, rename
from pegboard.server.clubs.clubs import Clubs
from pegboard.server.clubs.log_pb2 import ClubEntry, Member
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import without_suffix
from pegboard.server.players.player import Player
from pegboard.server.store import Store
from pegboard.server.tournaments.commands import control
from pegboard.server.tournaments.commands.club_changes import follow_club, new_entrant
from pegboard.server.tournaments.formats import is_finished
from pegboard.server.tournaments.kinds import TOURNAMENTS_OF
from pegboard.server.tournaments.log_pb2 import NewEntrant, TournamentEntry
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.tournament_log import TournamentLog, TournamentLogs

_RECENT = 20


class ClubLink:
    def __init__(
        self, store: Store, accounts: Accounts, clubs: Clubs, tournaments: TournamentLogs
    ) -> None:
        self._store = store
        self._accounts = accounts
        self._clubs = clubs
        self._tournaments = tournaments

    async def registering(self, tournament: Tournament, caller: Player) -> NewEntrant:
        """Until a director has named somebody who signed up, the club follows their own name."""

        def follow_name(club: Club) -> ClubEntry | None:
            known = club.members.get(caller.id)
            if not known or known.name == caller.name or not club.people.is_unconfirmed(known):
                return None
            rename(member := changed(known), caller.name)
            return ClubEntry(members=[member])

        await self._clubs.change(tournament.club_id, follow_name)
        return new_entrant((await self._clubs.read(tournament.club_id)).people, [caller])

    async def after_entries(self, log: TournamentLog) -> None:
        """Whoever has entered is in the club, and namesakes are told apart."""
        tournament = log.state
        club = await self._clubs.read(tournament.club_id)
        entrants = tournament.entrants.values()
        if new := [
            e for e in entrants if e.player.id not in club.members and not e.player.is_house
        ]:
            members = await asyncio.gather(*[as_member(self._accounts, club.id, e) for e in new])
            await self._clubs.adopt(club.id, members)
            club = await self._clubs.read(club.id)
        await log.record(partial(follow_club, club=club))

    async def after_club_change(self, club: Club, change: ClubEntry) -> None:
        """A director who is removed loses finished tournaments too, since they show the codes."""
        index = TOURNAMENTS_OF.of(change.director_removed or club.id)
        rows = await self._store.index_page(index, None if change.director_removed else _RECENT)
        for tournament in await self._tournaments.read_all(id_ for id_, _ in rows):
            if tournament.club_id != club.id:
                continue
            log = self._tournaments.get(tournament.id)
            await log.record(partial(follow_club, club=club))
            if change.director_added and not is_finished(tournament):
                await self._set_director(log, change.director_added, is_director=True)
            elif change.director_removed in tournament.directors:
                await self._set_director(log, club.id, is_director=True)
                await self._set_director(log, change.director_removed, is_director=False)

    async def _set_director(self, log: TournamentLog, player_id: str, *, is_director: bool) -> None:
        player = await self._accounts.as_named_now(Player(player_id, ""))

        def decide(tournament: Tournament) -> TournamentEntry | None:
            known = tournament.directors.get(player_id, player)
            return control.set_director(tournament, known, is_director=is_director)

        await log.record(decide)


async def as_member(accounts: Accounts, club_id: str, entrant: Entrant) -> Member:
    account = await accounts.read(entrant.player.id)
    signed_up = account.club != club_id if account else not entrant.member_number
    return Member(
        id=entrant.player.id,
        name=entrant.player.name if signed_up else without_suffix(entrant.name),
        number=entrant.member_number,
        status="MEMBER",
        is_bot=entrant.player.is_bot,
        signed_up=signed_up,
    )
