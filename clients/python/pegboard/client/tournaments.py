"""Running a tournament, and playing in one. Its online games come on your `Session`."""

import time
from collections.abc import AsyncGenerator, AsyncIterator, Mapping, Sequence
from contextlib import aclosing
from copy import deepcopy

from pegboard.client.connection import Connection, Retries, new_request_id
from pegboard.client.errors import ClientError
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.roster_pb2 import RosterColumn
from pegboard.v1.tournament_pb2 import (
    Pairing,
    Tournament,
    TournamentAct,
    TournamentSettings,
    TournamentState,
)
from pegboard.v1.tournament_service_pb2_grpc import TournamentServiceStub

Act = (
    pb.Start
    | pb.AddEntrant
    | pb.WithdrawEntrant
    | pb.EnterResults
    | pb.PairAgain
    | pb.Pause
    | pb.Announce
    | pb.NewCode
    | pb.SetDirector
    | pb.SetVenue
    | TournamentSettings
    | pb.Finish
    | pb.EnterMembers
    | pb.SetAnchor
    | pb.EnterCards
    | pb.SettleCards
)
_ACTS = {f.message_type: f.name for f in pb.DirectRequest.DESCRIPTOR.oneofs_by_name["act"].fields}


class Tournaments:
    """`Client.tournaments`. A `tournament` is an id or an entry code."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._call = connection.call
        self._stub = TournamentServiceStub(connection.channel)

    async def create(
        self,
        preset: str = "",
        settings: TournamentSettings | None = None,
        *,
        toml: bytes = b"",
        club_id: str = "",
    ) -> TournamentState:
        """The file overrides the preset, and `settings` both."""
        request = pb.CreateTournamentRequest(
            request_id=new_request_id(),
            preset=preset,
            toml=toml,
            settings=settings,
            club_id=club_id,
        )
        return (await self._call(self._stub.CreateTournament, request)).state

    async def get(self, tournament: str) -> TournamentState:
        request = pb.GetTournamentRequest(tournament=tournament)
        return (await self._call(self._stub.GetTournament, request)).state

    async def watch(self, tournament: str) -> AsyncGenerator[TournamentState, None]:
        """The whole state, now and after each change, through any number of lost connections."""
        request = pb.WatchTournamentRequest(tournament=tournament, send_changes=True)
        state, stream = (
            TournamentState(),
            self._connection.watch(self._stub.WatchTournament, request),
        )
        async with aclosing(stream):
            async for response in stream:
                if response.HasField("state"):
                    state = _with_every_round(response.state, state)
                elif response.HasField("change"):
                    _apply(response.change, state)
                else:
                    continue
                yield deepcopy(state)

    async def pairing(self, tournament: str, pairing_id: int) -> Pairing:
        """With every game, however many it has."""
        request = pb.GetPairingRequest(tournament=tournament, pairing_id=pairing_id)
        return (await self._call(self._stub.GetPairing, request)).pairing

    async def all(self, *, mine: bool = False) -> AsyncIterator[Tournament]:
        """The newest first."""
        request = pb.ListTournamentsRequest(mine=mine)
        async for page in self._connection.pages(self._stub.ListTournaments, request):
            for tournament in page.tournaments:
                yield tournament

    async def season(self, season_id: str) -> pb.GetSeasonResponse:
        return await self._call(self._stub.GetSeason, pb.GetSeasonRequest(season_id=season_id))

    async def acts(self, tournament: str) -> AsyncIterator[TournamentAct]:
        """Who did what, oldest first."""
        request = pb.ListActsRequest(tournament=tournament, page_size=100)
        async for page in self._connection.pages(self._stub.ListActs, request):
            for act in page.acts:
                yield act

    async def export(
        self, tournament: str, kind: pb.ExportKind.ValueType, *, page_url: str = ""
    ) -> pb.ExportResponse:
        """The whole file, in one response."""
        connection, retries = self._connection, Retries(self._connection)
        request = pb.ExportRequest(tournament=tournament, kind=kind, page_url=page_url)
        request.utc_offset_minutes = time.localtime().tm_gmtoff // 60
        while True:
            try:
                stream = self._stub.Export(request, metadata=connection.headers)
                pieces: list[pb.ExportResponse] = [p async for p in connection.responses(stream)]
            except ClientError as error:
                await retries.wait(error)
            else:
                pieces[0].data = b"".join([piece.data for piece in pieces])
                return pieces[0]

    async def register(self, tournament: str) -> TournamentState:
        request = pb.RegisterRequest(tournament=tournament)
        return (await self._call(self._stub.Register, request)).state

    async def withdraw(self, tournament: str) -> TournamentState:
        request = pb.WithdrawRequest(tournament=tournament)
        return (await self._call(self._stub.Withdraw, request)).state

    async def report(
        self, tournament: str, pairing_id: int, scores: Sequence[int], *, game: int = 0
    ) -> Pairing:
        """Report a game over the board, or confirm it. `scores` go as the pairing's entrants do."""
        request = pb.ReportScoreRequest(
            tournament=tournament, pairing_id=pairing_id, game=game, scores=scores
        )
        return (await self._call(self._stub.ReportScore, request)).pairing

    async def import_roster(
        self,
        tournament: str,
        data: bytes,
        *,
        file_name: str = "",
        dry_run: bool = False,
        encoding: str = "",
        sheet: str = "",
        columns: Mapping[int, RosterColumn.ValueType] | None = None,
        skip_lines: Sequence[int] = (),
        keep_lines: Sequence[int] = (),
        who_is: Mapping[str, str] | None = None,
    ) -> pb.ImportRosterResponse:
        """A `dry_run` gives a `preview` with any questions. The arguments after it answer them."""
        request = pb.ImportRosterRequest(
            tournament=tournament,
            data=data,
            file_name=file_name,
            dry_run=dry_run,
            encoding=encoding,
            sheet=sheet,
            columns=columns,
            skip_lines=skip_lines,
            keep_lines=keep_lines,
            who_is=who_is,
        )
        return await self._call(self._stub.ImportRoster, request)

    async def import_cards(
        self,
        tournament: str,
        data: bytes,
        *,
        file_name: str = "",
        encoding: str = "",
        sheet: str = "",
    ) -> pb.ImportCardsResponse:
        request = pb.ImportCardsRequest(
            tournament=tournament, data=data, file_name=file_name, encoding=encoding, sheet=sheet
        )
        return await self._call(self._stub.ImportCards, request)

    async def create_consolation(self, tournament: str) -> TournamentState:
        request = pb.CreateConsolationRequest(tournament=tournament)
        return (await self._call(self._stub.CreateConsolation, request)).state

    async def codes(self, tournament: str) -> list[pb.EntrantCode]:
        request = pb.ListCodesRequest(tournament=tournament)
        return list((await self._call(self._stub.ListCodes, request)).codes)

    async def direct(
        self, tournament: str, act: Act, *, ask_first: bool = False
    ) -> pb.DirectResponse:
        """One act of a director's, such as `Start()`. Settings are a change to those given.

        With `ask_first`, an act that would discard anything is not done, and has `warnings`.
        """
        request = pb.DirectRequest(
            request_id=new_request_id(), tournament=tournament, ask_first=ask_first
        )
        chosen = getattr(request, _ACTS[act.DESCRIPTOR])
        chosen.SetInParent()
        chosen.MergeFrom(act)
        return await self._call(self._stub.Direct, request)


def _with_every_round(state: TournamentState, last: TournamentState) -> TournamentState:
    rounds = {each.number: each for each in (*last.rounds, *state.rounds)}
    del state.rounds[:]
    state.rounds.extend([rounds[number] for number in range(1, state.tournament.round + 1)])
    return state


def _apply(change: pb.TournamentChange, state: TournamentState) -> None:
    state.tournament.CopyFrom(change.tournament)
    state.winners[:] = change.winners
    del state.final_places[:]
    state.final_places.extend(change.final_places)
    for entrant in change.entrants:
        if entrant.number > len(state.entrants):
            state.entrants.add()
        state.entrants[entrant.number - 1].CopyFrom(entrant)
    changed = {pairing.id: pairing for pairing in change.pairings}
    for pairing in (p for each in state.rounds for p in each.pairings if p.id in changed):
        pairing.CopyFrom(changed[pairing.id])
    before = list(state.standings)
    del state.standings[:]
    for part in change.standings:
        lines = [part.line] if part.HasField("line") else before[part.start :][: part.count]
        for line in lines:
            line.place += part.place_change
        state.standings.extend(lines)
