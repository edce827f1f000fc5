"""The players behind a tournament's entrants: finding or making them, and their sign-in codes."""

import asyncio
from collections import Counter
from collections.abc import Mapping, Sequence

from pegboard.server.common.errors import Reason, Refusal, bad_request, check_length, quote
from pegboard.server.common.ids import as_printed
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.members import Members
from pegboard.server.players.names import name_key, name_words, tidy_name
from pegboard.server.players.player import Player
from pegboard.server.tournaments.commands.entrants import check_room
from pegboard.server.tournaments.log_pb2 import NewEntrant
from pegboard.server.tournaments.rosters import (
    Roster,
    RosterError,
    RosterRow,
    member_number,
    read_roster,
)
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.tournament import Tournament, write_person
from pegboard.v1.tournament_service_pb2 import EntrantCode


class EntrantAccounts:
    """A tournament's club is its creator. Its directors hold the codes of that club's members."""

    def __init__(self, accounts: Accounts, members: Members, credentials: Credentials) -> None:
        self._accounts = accounts
        self._members = members
        self._credentials = credentials

    async def newcomers(
        self, tournament: Tournament, rows: Sequence[RosterRow], same_person: Mapping[str, bool]
    ) -> list[NewEntrant]:
        """The rows that may not be in the tournament yet, each with its player."""
        entered = _by_identity(tournament)
        namesakes = Counter(name_key(row.name) for row in rows)
        # A name that two rows share cannot say which has entered. `Members` tells them apart.
        new = [r for r in rows if namesakes[name_key(r.name)] > 1 or not _is_one_of(r, entered)]
        if unknown := sum(not _is_one_of(row, entered) for row in new):
            check_room(tournament, unknown)  # before any player is made
        players = await self._members.find(
            tournament.creator.id,
            [(row.name, row.member_number) for row in new],
            same_person,
            is_bot=tournament.settings.for_bots,
        )
        return [
            NewEntrant(
                player=write_person(player),
                name=row.name,
                member_number=row.member_number,
                seed=min(row.seed or 0, 2**31),
            )
            for row, player in zip(new, players, strict=True)
        ]

    async def existing(self, tournament: Tournament, director: Player, name: str) -> NewEntrant:
        """An entrant for a player who is on the server already."""
        player = await self._accounts.by_name(name)
        is_ours = player.id == director.id or await self._is_member(tournament, player)
        if tournament.settings.rated and not (is_ours or director.is_operator):
            # A director enters results, and could otherwise move any stranger's rating.
            raise Refusal(
                Reason.NOT_ENTERED, f"This is rated, so {player.name} must register by themselves."
            )
        return NewEntrant(player=write_person(player), name=player.name)

    async def codes(self, tournament: Tournament) -> list[EntrantCode]:
        entrants = [tournament.entrants[number] for number in tournament.active]
        found = await asyncio.gather(*[self.code(tournament, entrant) for entrant in entrants])
        return [code for code in found if code]

    async def code(self, tournament: Tournament, entrant: Entrant) -> EntrantCode | None:
        account = await self._accounts.read(entrant.player.id)
        if account and account.club == tournament.creator.id:
            return _slip(entrant, await self._credentials.code(entrant.player.id))
        issued = account.codes.get(tournament.id) if account else None
        return _slip(entrant, as_printed(issued.code)) if issued else None

    async def new_code(
        self, tournament: Tournament, entrant: Entrant, director: Player, request_id: str
    ) -> EntrantCode:
        """Anyone can be a director, so a code opens a stranger's account for this event only."""
        is_whole = director.is_operator or await self._is_member(tournament, entrant.player)
        only_in = "" if is_whole else tournament.id
        code = await self._credentials.code(
            entrant.player.id, only_in, replace_for=request_id, secret=director.token_secret
        )
        return _slip(entrant, code)

    async def directors_code(
        self, director: Player, caller: Player, request_id: str
    ) -> EntrantCode:
        code = await self._credentials.code(
            director.id, replace_for=request_id, secret=caller.token_secret
        )
        return EntrantCode(name=director.name, code=code)

    async def _is_member(self, tournament: Tournament, player: Player) -> bool:
        account = await self._accounts.read(player.id)
        return bool(account and account.club == tournament.creator.id)


async def roster_in(data: bytes, file_name: str) -> Roster:
    check_length("file_name", file_name, 255)
    try:
        return await asyncio.to_thread(read_roster, data, file_name or "The roster")
    except RosterError as error:
        raise Refusal(Reason.BAD_ROSTER, str(error), line=error.line or "") from None


def typed_row(name: str, number: str) -> RosterRow:
    try:
        return RosterRow(0, tidy_name(name), member_number(number, 0), None)
    except RosterError:
        raise bad_request("member_number", f"{quote(number)} cannot be a member number.") from None


def entrant_for(tournament: Tournament, row: RosterRow) -> Entrant | None:
    return _is_one_of(row, _by_identity(tournament))


def _by_identity(tournament: Tournament) -> dict[tuple[str, str], Entrant]:
    return {
        ("number", e.member_number) if e.member_number else ("name", name_key(e.name)): e
        for e in tournament.entrants.values()
    }


def _is_one_of(row: RosterRow, entered: dict[tuple[str, str], Entrant]) -> Entrant | None:
    """By name too, so that a member who has registered by phone is not entered twice."""
    by_number = entered.get(("number", row.member_number))
    if by_number and name_words(by_number.name) == name_words(row.name):
        return by_number
    return entered.get(("name", name_key(row.name)))


def _slip(entrant: Entrant, code: str) -> EntrantCode:
    return EntrantCode(entrant=entrant.number, name=entrant.name, code=code)
