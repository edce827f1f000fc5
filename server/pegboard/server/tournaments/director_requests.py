"""Carrying out a director's requests."""

import secrets

from pegboard.server.common.errors import Reason, Refusal, bad_request, check_length
from pegboard.server.common.ids import LONGEST_REQUEST_ID
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import name_key
from pegboard.server.players.player import HOUSE, Player
from pegboard.server.tournaments.commands import control, entrants, results
from pegboard.server.tournaments.commands.settings import change_settings
from pegboard.server.tournaments.entrant_accounts import (
    EntrantAccounts,
    entrant_for,
    roster_in,
    typed_row,
)
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.lookups import check_director, find_entrant
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.tournament import Tournament, write_person
from pegboard.server.tournaments.tournament_log import Decide, TournamentLog, TournamentLogs
from pegboard.server.tournaments.views import notes
from pegboard.server.tournaments.views.seasons import lookalikes
from pegboard.v1 import tournament_service_pb2 as pb


class DirectorRequests:
    def __init__(
        self,
        tournaments: TournamentLogs,
        accounts: Accounts,
        entrant_accounts: EntrantAccounts,
        online_games: OnlineGames,
    ) -> None:
        self._tournaments = tournaments
        self._accounts = accounts
        self._entrant_accounts = entrant_accounts
        self._online_games = online_games

    async def direct(
        self, log: TournamentLog, caller: Player, request: pb.DirectRequest
    ) -> pb.DirectResponse:
        """The response lacks its state, which should be taken once the tournament has settled."""
        check_director(log.state, caller)
        request_id = check_length("request_id", request.request_id, LONGEST_REQUEST_ID)
        is_repeat = (caller.id, request_id) in log.state.requests
        decide = _nothing if is_repeat else await self._decision(log.state, caller, request)
        entry = await _change(log, decide, caller, request_id)

        tournament, response = log.state, pb.DirectResponse()
        if entry:
            response.notes.extend(await self._notes(tournament, entry))
        elif request.HasField("add_entrant") and not is_repeat:
            response.notes.append("They are in it already.")
        if code := await self._code(tournament, caller, request):
            response.code.CopyFrom(code)
        return response

    async def import_roster(
        self, log: TournamentLog, caller: Player, request: pb.ImportRosterRequest
    ) -> pb.ImportRosterResponse:
        check_director(log.state, caller)
        roster = await roster_in(request.data, request.file_name)
        newcomers = await self._entrant_accounts.newcomers(log.state, roster.rows)
        entry = await _change(log, lambda latest: entrants.enter(latest, newcomers), caller)

        tournament, response = log.state, pb.ImportRosterResponse(notes=roster.notes)
        for new in entry.entered.entrants if entry else ():
            response.entered.append(tournament.by_player[new.player.id].number)
        if passed_over := len(roster.rows) - len(response.entered):
            response.notes.append(f"{passed_over} of the {len(roster.rows)} had entered already.")
        if entry:
            response.notes.extend(await self._notes(tournament, entry))
        return response

    async def _notes(self, tournament: Tournament, entry: TournamentEntry) -> list[str]:
        found = list(notes.after(tournament, entry))
        if entered := [tournament.by_player[new.player.id] for new in entry.entered.entrants]:
            found += lookalikes(
                await self._tournaments.season(tournament.season_id), tournament, entered
            )
        return found

    async def _decision(
        self, tournament: Tournament, caller: Player, request: pb.DirectRequest
    ) -> Decide:
        """Reads whatever the act needs from other logs, so that deciding it needs no I/O."""
        match request.WhichOneof("act"):
            case "start":
                return control.start
            case "add_entrant":
                return await self._add_entrant(tournament, caller, request.add_entrant)
            case "withdraw_entrant":
                number = request.withdraw_entrant.entrant
                return lambda t: entrants.withdraw(t, find_entrant(t, number), by_director=True)
            case "enter_results":
                return lambda t: results.enter_results(t, request.enter_results.results)
            case "pair_again":
                if await self._online_games.started(tournament):
                    raise control.round_has_begun(len(tournament.rounds))
                return lambda t: control.pair_again(t, request.pair_again.pairs)
            case "pause":
                return lambda t: control.pause(t, paused=request.pause.paused)
            case "new_code" if request.new_code.director_name:
                director = await self._director_named(tournament, caller, request.new_code)
                return lambda _: TournamentEntry(director_code_issued=write_person(director))
            case "new_code":
                entrant = find_entrant(tournament, request.new_code.entrant)
                if entrant.player.is_house:
                    raise bad_request("entrant", "A house bot needs no code.")
                return lambda _: TournamentEntry(code_issued=entrant.number)
            case "set_director":
                act = request.set_director
                player = await self._accounts.by_name(act.player_name)
                return lambda t: control.set_director(t, player, is_director=act.is_director)
            case "set_venue":
                return lambda t: control.set_venue(t, request.set_venue)
            case "change_settings":
                return lambda t: change_settings(t, request.change_settings)
            case "finish":
                return control.finish
        raise bad_request("act", "The act is missing, or of a kind not known here.")

    async def _add_entrant(
        self, tournament: Tournament, caller: Player, act: pb.AddEntrant
    ) -> Decide:
        if act.HasField("entrant"):
            return lambda t: entrants.reinstate(t, find_entrant(t, act.entrant))
        is_house_bot = tournament.settings.for_bots and name_key(act.name) in HOUSE
        if act.HasField("player_name") or is_house_bot:
            new = await self._entrant_accounts.guest(
                tournament, caller, act.player_name or act.name
            )
        elif act.HasField("name"):
            row = typed_row(act.name, act.member_number)
            if known := entrant_for(tournament, row):
                return lambda t: entrants.reinstate(t, find_entrant(t, known.number))
            (new,) = await self._entrant_accounts.newcomers(tournament, [row])
        else:
            raise bad_request("who", "Give a name, a player_name or an entrant.")

        def decide(latest: Tournament) -> TournamentEntry | None:
            entrant = latest.by_player.get(new.player.id)
            return entrants.reinstate(latest, entrant) if entrant else entrants.enter(latest, [new])

        return decide

    async def _director_named(
        self, tournament: Tournament, caller: Player, act: pb.NewCode
    ) -> Player:
        """Anyone can be named a director, so the others must not get a code to their account."""
        player = await self._accounts.by_name(act.director_name)
        if player.id not in tournament.directors:
            raise bad_request("director_name", f"{player.name} does not direct this tournament.")
        if player.id != caller.id and not caller.is_operator:
            raise Refusal(
                Reason.NOT_DIRECTOR, "Only the server's operator can give another director a code."
            )
        return player

    async def _code(
        self, tournament: Tournament, caller: Player, request: pb.DirectRequest
    ) -> pb.EntrantCode | None:
        if request.HasField("new_code"):
            request_id = request.request_id or secrets.token_hex()
            if request.new_code.director_name:
                director = await self._director_named(tournament, caller, request.new_code)
                return await self._entrant_accounts.directors_code(director, caller, request_id)
            entrant = find_entrant(tournament, request.new_code.entrant)
            return await self._entrant_accounts.new_code(tournament, entrant, caller, request_id)
        if request.add_entrant.HasField("name"):
            row = typed_row(request.add_entrant.name, request.add_entrant.member_number)
            if added := entrant_for(tournament, row):
                return await self._entrant_accounts.code(tournament, added)
        return None


async def _change(
    log: TournamentLog, decide: Decide, director: Player, request_id: str = ""
) -> TournamentEntry | None:
    def as_director(tournament: Tournament) -> TournamentEntry | None:
        check_director(tournament, director)
        return decide(tournament)

    return await log.record(as_director, director, request_id)


def _nothing(_: Tournament) -> None:
    return None
