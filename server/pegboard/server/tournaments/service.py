"""The RPCs of tournament_service.proto."""

import asyncio
import time
from collections.abc import AsyncIterator
from contextlib import suppress
from dataclasses import dataclass

from pegboard.server.clubs.clubs import Clubs
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.common.ids import derive_id, id_for_request, read_code
from pegboard.server.common.language import tr
from pegboard.server.common.rpc import (
    costs,
    entrant,
    signed_in,
    spectator,
    token_limited,
    token_missing,
)
from pegboard.server.matches.streams.feed import HEARTBEAT_SECONDS
from pegboard.server.players.player import Player
from pegboard.server.store import Store, StoreUnavailable
from pegboard.server.store.paging import page_of_numbers, read_page
from pegboard.server.tournaments.club_link import ClubLink
from pegboard.server.tournaments.commands import consolation, entrants, results
from pegboard.server.tournaments.commands.settings import read_settings
from pegboard.server.tournaments.director_requests import DirectorRequests
from pegboard.server.tournaments.entrant_codes import EntrantCodes
from pegboard.server.tournaments.imports import Imports
from pegboard.server.tournaments.kinds import ALL, TOURNAMENTS_OF
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.lookups import (
    as_entrant,
    check_director,
    find_pairing,
    wrong_stage,
)
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.runner import Runner
from pegboard.server.tournaments.seasons import Seasons
from pegboard.server.tournaments.tournament import read_person
from pegboard.server.tournaments.tournament_log import TournamentLog, TournamentLogs
from pegboard.server.tournaments.views import activity
from pegboard.server.tournaments.views.changes import Watcher
from pegboard.server.tournaments.views.exports.downloads import Downloads
from pegboard.server.tournaments.views.messages import (
    pairing_message,
    state_message,
    tournament_message,
)
from pegboard.server.tournaments.views.seasons import season_message
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.play_service_pb2 import Heartbeat
from pegboard.v1.tournament_pb2 import TournamentState

_LEAST_PAUSE = 0.2


@dataclass
class TournamentService:
    descriptor = pb.DESCRIPTOR.services_by_name["TournamentService"]

    _store: Store
    _now: Now
    _tournaments: TournamentLogs
    _clubs: Clubs
    _club_link: ClubLink
    _seasons: Seasons
    _runner: Runner
    _director_requests: DirectorRequests
    _imports: Imports
    _entrant_codes: EntrantCodes
    _downloads: Downloads
    _online_games: OnlineGames

    @signed_in
    @costs("address_uploads_an_hour")
    async def create_tournament(
        self, caller: Player, request: pb.CreateTournamentRequest
    ) -> pb.CreateTournamentResponse:
        settings = read_settings(request.preset, request.toml, request.settings, self._now())
        club = await self._clubs.as_director(caller, request.club_id)
        directors = await self._clubs.directors(club)
        tournament_id = id_for_request(request.request_id, "tournament", caller.id)
        log = await self._tournaments.create(tournament_id, settings, caller, club.id, directors)
        return pb.CreateTournamentResponse(state=await self._settled(log, caller))

    @spectator
    async def get_tournament(
        self, caller: Player | None, request: pb.GetTournamentRequest
    ) -> pb.GetTournamentResponse:
        log = await self._tournaments.find(request.tournament)
        return pb.GetTournamentResponse(state=state_message(log.state, caller))

    @spectator
    async def watch_tournament(
        self, caller: Player | None, request: pb.WatchTournamentRequest
    ) -> AsyncIterator[pb.WatchTournamentResponse]:
        log = await self._tournaments.find(request.tournament)
        beat = pb.WatchTournamentResponse(heartbeat=Heartbeat(interval_seconds=HEARTBEAT_SECONDS))
        watcher = Watcher(caller, send_changes=request.send_changes)
        with log.watched() as changed:
            log.refresh()  # in case it changed before the watching began
            yield beat
            while True:
                changed.clear()
                started = time.monotonic()
                if update := watcher.update(log.state):
                    yield update
                    # Results come in bursts, so wait longer after an update that took long.
                    await asyncio.sleep(min(_LEAST_PAUSE + 10 * (time.monotonic() - started), 5))
                try:
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        await changed.wait()
                except TimeoutError:
                    yield beat

    @spectator
    async def get_pairing(
        self, _: Player | None, request: pb.GetPairingRequest
    ) -> pb.GetPairingResponse:
        tournament = (await self._tournaments.find(request.tournament)).state
        pairing = find_pairing(tournament, request.pairing_id)
        return pb.GetPairingResponse(pairing=pairing_message(tournament, pairing, every_game=True))

    @spectator
    async def list_tournaments(
        self, caller: Player | None, request: pb.ListTournamentsRequest
    ) -> pb.ListTournamentsResponse:
        if request.mine and not caller:
            raise token_missing()
        index = TOURNAMENTS_OF.of(caller.id) if request.mine and caller else ALL
        page = await read_page(self._store, index, request)
        found = await self._tournaments.read_all(tournament_id for tournament_id, _ in page.rows)
        return pb.ListTournamentsResponse(
            tournaments=map(tournament_message, found), next_page_token=page.next_token
        )

    @spectator
    async def get_season(
        self, _: Player | None, request: pb.GetSeasonRequest
    ) -> pb.GetSeasonResponse:
        season_id = request.season_id
        if found := await self._seasons.read(season_id):
            return season_message(found)
        raise Refusal(
            Reason.TOURNAMENT_NOT_FOUND,
            tr("No season has the id {season_id}.", season_id=quote(season_id)),
            id=season_id,
        )

    @spectator
    async def list_acts(self, _: Player | None, request: pb.ListActsRequest) -> pb.ListActsResponse:
        tournament = (await self._tournaments.find(request.tournament)).state
        places = [place for place, entry in enumerate(tournament.log) if activity.is_listed(entry)]
        page, next_token = page_of_numbers(range(len(places)), request)
        response = pb.ListActsResponse(next_page_token=next_token)
        for place in (places[number] for number in page):
            entry = tournament.log[place]
            act = response.acts.add(description=activity.describe(tournament, place))
            act.time.FromMilliseconds(entry.time_ms)
            if entry.HasField("actor"):
                act.actor.CopyFrom(read_person(entry.actor).message())
        return response

    @spectator
    @costs("address_analyses_an_hour")
    async def export(
        self, caller: Player | None, request: pb.ExportRequest
    ) -> AsyncIterator[pb.ExportResponse]:
        tournament = (await self._tournaments.find(request.tournament)).state
        async for piece in self._downloads.pieces(tournament, caller, request):
            yield piece

    @entrant
    async def register(self, caller: Player, request: pb.RegisterRequest) -> pb.RegisterResponse:
        log = await self._tournaments.find(request.tournament)
        if caller.only_in not in ("", log.id):
            raise token_limited(caller.only_in)
        has_code = read_code(request.tournament) == log.state.entry_code
        new = await self._club_link.registering(log.state, caller)
        await log.record(lambda t: entrants.register(t, new, has_code=has_code), caller)
        return pb.RegisterResponse(state=await self._settled(log, caller))

    @entrant
    async def withdraw(self, caller: Player, request: pb.WithdrawRequest) -> pb.WithdrawResponse:
        log = await self._tournaments.find(request.tournament)
        # A forfeit is a loss by 10 and is not rated, so it must not be a way to escape a bad game.
        number = as_entrant(log.state, caller).number
        own = [pairing for pairing in log.state.current_pairings if number in pairing.entrants]
        started = await self._online_games.started(log.state, log.state.online_games(own))
        if not all(summary.result for summary in started):
            raise wrong_stage(tr("You are in the middle of a game. Finish it or resign first."))
        await log.record(lambda t: results.from_matches(t, started))
        await log.record(
            lambda t: entrants.withdraw(t, as_entrant(t, caller), by_director=False), caller
        )
        return pb.WithdrawResponse(state=await self._settled(log, caller))

    @entrant
    async def report_score(
        self, caller: Player, request: pb.ReportScoreRequest
    ) -> pb.ReportScoreResponse:
        log = await self._tournaments.find(request.tournament)
        await log.record(lambda t: results.report(t, as_entrant(t, caller), request), caller)
        await self._settle(log)
        pairing = find_pairing(log.state, request.pairing_id)
        return pb.ReportScoreResponse(pairing=pairing_message(log.state, pairing, every_game=True))

    @signed_in
    @costs("address_uploads_an_hour")
    async def import_roster(
        self, caller: Player, request: pb.ImportRosterRequest
    ) -> pb.ImportRosterResponse:
        log = await self._tournaments.find(request.tournament)
        response = await self._imports.roster(log, caller, request)
        response.state.CopyFrom(await self._settled(log, caller))
        return response

    @signed_in
    @costs("address_uploads_an_hour")
    async def import_cards(
        self, caller: Player, request: pb.ImportCardsRequest
    ) -> pb.ImportCardsResponse:
        log = await self._tournaments.find(request.tournament)
        response = await self._imports.cards(log, caller, request)
        response.state.CopyFrom(await self._settled(log, caller))
        return response

    @signed_in
    @costs("address_uploads_an_hour")
    async def create_consolation(
        self, caller: Player, request: pb.CreateConsolationRequest
    ) -> pb.CreateConsolationResponse:
        main_log = await self._tournaments.find(request.tournament)
        check_director(main := main_log.state, caller)
        settings, rest = consolation.settings_and_entrants(main)
        id_, directors = derive_id("consolation", main.id), main.directors.values()
        log = await self._tournaments.create(
            id_, settings, caller, main.club_id, directors, main.id
        )
        await log.direct(lambda t: None if t.entrants else entrants.enter(t, rest), caller)
        link = TournamentEntry(consolation_made=id_)
        await main_log.direct(lambda t: None if t.consolation_id else link, caller)
        return pb.CreateConsolationResponse(state=await self._settled(log, caller))

    @signed_in
    async def list_codes(
        self, caller: Player, request: pb.ListCodesRequest
    ) -> pb.ListCodesResponse:
        tournament = (await self._tournaments.find(request.tournament)).state
        check_director(tournament, caller)
        return pb.ListCodesResponse(codes=await self._entrant_codes.codes(tournament))

    @signed_in
    async def direct(self, caller: Player, request: pb.DirectRequest) -> pb.DirectResponse:
        log = await self._tournaments.find(request.tournament)
        response = await self._director_requests.direct(log, caller, request)
        await self._settle(log)
        response.version = log.state.version
        if not request.omit_state:
            response.state.CopyFrom(state_message(log.state, caller))
        return response

    async def _settled(self, log: TournamentLog, caller: Player) -> TournamentState:
        await self._settle(log)
        return state_message(log.state, caller)

    async def _settle(self, log: TournamentLog) -> None:
        with suppress(StoreUnavailable):  # the entry is stored, and the rest is due work
            await self._runner.settle(log)
