"""A director's requests: each reads what it needs from other logs, and then runs its command."""

import secrets

from pegboard.server.clubs.clubs import Clubs
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, bad_request, check_length
from pegboard.server.common.ids import LONGEST_REQUEST_ID
from pegboard.server.common.language import tr
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import tidy_line
from pegboard.server.players.player import Player
from pegboard.server.presence.inboxes import Inboxes
from pegboard.server.tournaments.cards.cross_check import settle_cards
from pegboard.server.tournaments.cards.entering import enter_cards
from pegboard.server.tournaments.commands import control, entrants, results
from pegboard.server.tournaments.commands.settings import change_settings
from pegboard.server.tournaments.commands.warnings import online_games_ended, warnings
from pegboard.server.tournaments.entering import Entering
from pegboard.server.tournaments.entrant_codes import EntrantCodes
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.lookups import check_director, find_entrant
from pegboard.server.tournaments.online_games import OnlineGames
from pegboard.server.tournaments.tournament import Tournament, write_person
from pegboard.server.tournaments.tournament_log import Decide, TournamentLog
from pegboard.server.tournaments.views import notes
from pegboard.v1 import tournament_service_pb2 as pb


class DirectorRequests:
    def __init__(
        self,
        now: Now,
        clubs: Clubs,
        entering: Entering,
        accounts: Accounts,
        entrant_codes: EntrantCodes,
        online_games: OnlineGames,
        inboxes: Inboxes,
    ) -> None:
        self._now = now
        self._clubs = clubs
        self._entering = entering
        self._accounts = accounts
        self._entrant_codes = entrant_codes
        self._online_games = online_games
        self._inboxes = inboxes

    async def direct(
        self, log: TournamentLog, caller: Player, request: pb.DirectRequest
    ) -> pb.DirectResponse:
        """The caller adds the state to the response, once any next round has been paired."""
        check_director(log.state, caller)
        request_id = check_length("request_id", request.request_id, LONGEST_REQUEST_ID)
        if request.HasField("add_entrant") and not request.add_entrant.HasField("entrant"):
            return await self._add_entrant(log, caller, request.add_entrant, request_id)

        response = pb.DirectResponse()
        if (caller.id, request_id) not in log.state.requests:
            decide = await self._decision(log.state, caller, request)
            response = await self._carry_out(log, caller, request, decide)
        if request.HasField("announce") and (text := log.state.announcement):
            players = [player for n in log.state.active for player in log.state.entrants[n].players]
            await self._inboxes.announce(players, log.id, text)
        if request.HasField("set_director"):
            await self._share_club(log.state, caller, request.set_director)
        if request.HasField("new_code"):
            code = await self._new_code(log.state, caller, request.new_code, request_id)
            response.code.CopyFrom(code)
        return response

    async def _carry_out(
        self, log: TournamentLog, caller: Player, request: pb.DirectRequest, decide: Decide
    ) -> pb.DirectResponse:
        ending = online_games_ended(log.state, decide(log.state) or TournamentEntry())
        started = await self._online_games.started(log.state, ending)
        if started and request.HasField("pair_again"):
            raise control.round_has_begun(len(log.state.rounds))
        if ended := [summary for summary in started if summary.result]:
            await log.record(lambda latest: results.from_matches(latest, ended))
        under_way, discarded = {summary.id for summary in started}, list[str]()

        def unless_asking(tournament: Tournament) -> TournamentEntry | None:
            entry = decide(tournament)
            discarded[:] = warnings(tournament, entry, under_way) if entry else ()
            return None if discarded and request.ask_first else entry

        if entry := await log.direct(unless_asking, caller, request.request_id):
            return pb.DirectResponse(notes=[*discarded, *notes.after(log.state, entry)])
        return pb.DirectResponse(warnings=discarded if request.ask_first else ())

    async def _decision(
        self, tournament: Tournament, caller: Player, request: pb.DirectRequest
    ) -> Decide:
        """The command for a request, with all that it needs from other logs already read."""
        match request.WhichOneof("act"):
            case "start":
                return control.start
            case "add_entrant" if request.add_entrant.HasField("entrant"):
                number = request.add_entrant.entrant
                return lambda t: entrants.reinstate(t, find_entrant(t, number))
            case "withdraw_entrant":
                number = request.withdraw_entrant.entrant
                return lambda t: entrants.withdraw(t, find_entrant(t, number), by_director=True)
            case "enter_results":
                return lambda t: results.enter_results(t, request.enter_results.results)
            case "pair_again":
                return lambda t: control.pair_again(t, request.pair_again)
            case "announce":
                return lambda _: TournamentEntry(announced=tidy_line("text", request.announce.text))
            case "pause":
                return lambda t: control.pause(t, paused=request.pause.paused)
            case "new_code" if request.new_code.director_name:
                director = await self._director_named(tournament, caller, request.new_code)
                return lambda _: TournamentEntry(director_code_issued=write_person(director))
            case "new_code":
                entrant = find_entrant(tournament, request.new_code.entrant)
                if entrant.player.is_house:
                    raise bad_request("entrant", tr("A house bot needs no code."))
                return lambda _: TournamentEntry(code_issued=entrant.number)
            case "set_director":
                act = request.set_director
                player = await self._accounts.by_name(act.player_name)
                return lambda t: control.set_director(t, player, is_director=act.is_director)
            case "set_venue":
                return lambda t: control.set_venue(t, request.set_venue)
            case "change_settings":
                return lambda t: change_settings(t, request.change_settings, self._now())
            case "enter_members":
                ids = request.enter_members.member_ids
                found = await self._entering.from_club(tournament, caller, ids)
                return lambda t: entrants.enter(t, found.entrants)
            case "set_anchor":
                return lambda t: control.set_anchor(t, request.set_anchor)
            case "enter_cards":
                return lambda t: enter_cards(t, request.enter_cards.cards)
            case "settle_cards":
                return lambda t: settle_cards(t, request.settle_cards.entrants)
            case "finish":
                return control.finish
        raise bad_request("act", tr("The act is missing, or of a kind not known here."))

    async def _add_entrant(
        self, log: TournamentLog, caller: Player, act: pb.AddEntrant, request_id: str
    ) -> pb.DirectResponse:
        found = await self._entering.by_name(log.state, caller, act)
        (new,) = found.entrants

        def decide(latest: Tournament) -> TournamentEntry | None:
            entrant = latest.by_player.get(new.player.id)
            return entrants.reinstate(latest, entrant) if entrant else entrants.enter(latest, [new])

        is_repeat = (caller.id, request_id) in log.state.requests
        entry, response = (
            await log.direct(decide, caller, request_id),
            pb.DirectResponse(notes=found.notes),
        )
        if entry:
            response.notes.extend(notes.after(log.state, entry))
        elif not is_repeat:
            response.notes.append(tr("They are in it already."))
        added = log.state.by_player.get(new.player.id) if act.HasField("name") else None
        if added and (code := await self._entrant_codes.code(log.state, added, added.player)):
            response.code.CopyFrom(code)
        return response

    async def _share_club(
        self, tournament: Tournament, caller: Player, act: pb.SetDirector
    ) -> None:
        """A tournament's directors hold its members' codes, so they direct the club too."""
        club, player = (
            await self._clubs.read(tournament.club_id),
            await self._accounts.by_name(act.player_name),
        )
        if club.may_direct(caller) and player.id != club.id:
            await self._clubs.set_director(club.id, player, is_director=act.is_director)

    async def _director_named(
        self, tournament: Tournament, caller: Player, act: pb.NewCode
    ) -> Player:
        """A director can name any player as another, so this must not give away their account."""
        player = await self._accounts.by_name(act.director_name)
        if player.id not in tournament.directors:
            raise bad_request(
                "director_name", tr("{name} does not direct this tournament.", name=player.name)
            )
        if player.id != caller.id and not caller.is_operator:
            raise Refusal(
                Reason.NOT_DIRECTOR,
                tr("Only the server's operator can give another director a code."),
            )
        return player

    async def _new_code(
        self, tournament: Tournament, caller: Player, act: pb.NewCode, request_id: str
    ) -> pb.EntrantCode:
        request_id = request_id or secrets.token_hex()
        if act.director_name:
            director = await self._director_named(tournament, caller, act)
            return await self._entrant_codes.directors_code(director, caller, request_id)
        entrant = find_entrant(tournament, act.entrant)
        return await self._entrant_codes.new_code(tournament, entrant, caller, request_id)
