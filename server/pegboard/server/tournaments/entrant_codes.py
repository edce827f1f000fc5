"""The sign-in codes of a tournament's entrants. Its directors hold those of its club's members."""

import asyncio

from pegboard.server.common.ids import as_printed
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.player import Player
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1.tournament_service_pb2 import EntrantCode


class EntrantCodes:
    def __init__(self, accounts: Accounts, credentials: Credentials) -> None:
        self._accounts = accounts
        self._credentials = credentials

    async def codes(self, tournament: Tournament) -> list[EntrantCode]:
        entrants = [tournament.entrants[number] for number in tournament.active]
        slips = [
            self.code(tournament, each, player) for each in entrants for player in each.players
        ]
        return [code for code in await asyncio.gather(*slips) if code]

    async def code(
        self, tournament: Tournament, entrant: Entrant, player: Player
    ) -> EntrantCode | None:
        account = await self._accounts.read(player.id)
        if account and account.club == tournament.club_id:
            return _slip(entrant, player, await self._credentials.code(player.id))
        issued = account.codes.get(tournament.id) if account else None
        return _slip(entrant, player, as_printed(issued.code)) if issued else None

    async def new_code(
        self, tournament: Tournament, entrant: Entrant, director: Player, request_id: str
    ) -> EntrantCode:
        """Anyone can be a director, so a code opens a stranger's account for this event only."""
        is_whole = director.is_operator or await self._is_member(tournament, entrant.player)
        only_in = "" if is_whole else tournament.id
        code = await self._credentials.code(
            entrant.player.id, only_in, replace_for=request_id, secret=director.token_secret
        )
        return _slip(entrant, entrant.player, code)

    async def directors_code(
        self, director: Player, caller: Player, request_id: str
    ) -> EntrantCode:
        code = await self._credentials.code(
            director.id, replace_for=request_id, secret=caller.token_secret
        )
        return EntrantCode(name=director.name, code=code)

    async def _is_member(self, tournament: Tournament, player: Player) -> bool:
        account = await self._accounts.read(player.id)
        return bool(account and account.club == tournament.club_id)


def _slip(entrant: Entrant, player: Player, code: str) -> EntrantCode:
    name = player.name if entrant.partner else entrant.name
    return EntrantCode(entrant=entrant.number, name=name, code=code)
