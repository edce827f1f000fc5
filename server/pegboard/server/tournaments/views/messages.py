"""A tournament as clients see it."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import asdict
from enum import StrEnum
from typing import Any, Concatenate, ParamSpec, TypeVar
from weakref import WeakKeyDictionary

from pegboard.server.common.ids import as_printed
from pegboard.server.players.player import Player
from pegboard.server.tournaments.cards.cross_check import Problem, problems
from pegboard.server.tournaments.commands.entrants import has_room_for_latecomer
from pegboard.server.tournaments.formats import format_of, is_finished
from pegboard.server.tournaments.log_pb2 import Card
from pegboard.server.tournaments.lookups import may_direct, own_entry
from pegboard.server.tournaments.rounds import Game, Pairing, Round
from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.settings import Entry, Settings
from pegboard.server.tournaments.standings import Standing, win_rate_interval
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1 import tournament_pb2 as pb

P = ParamSpec("P")
T = TypeVar("T")
Who = TypeVar("Who", bound=Hashable)

_MOST_GAMES_LISTED = 15

_rounds: WeakKeyDictionary[Tournament, dict[int, tuple[int, pb.Round]]] = WeakKeyDictionary()


def once_per_change(
    make: Callable[Concatenate[Tournament, P], T],
) -> Callable[Concatenate[Tournament, P], T]:
    """A whole room may be watching, so what they are sent is cached until the next change."""
    caches: WeakKeyDictionary[Tournament, tuple[int, dict[object, T]]] = WeakKeyDictionary()

    def cached(tournament: Tournament, /, *args: P.args, **options: P.kwargs) -> T:
        if caches.get(tournament, (0,))[0] != tournament.version:
            caches[tournament] = tournament.version, {}
        made, key = caches[tournament][1], (*args, *options.items())
        if key not in made:
            made[key] = make(tournament, *args, **options)
        return made[key]

    return cached


@once_per_change
def standings(tournament: Tournament) -> list[Standing[int]]:
    return format_of(tournament).places()


def state_message(
    tournament: Tournament, viewer: Player | None, since: int = 0
) -> pb.TournamentState:
    """It has only the rounds that have changed since that version."""
    state, is_director = pb.TournamentState(), may_direct(tournament, viewer)
    state.CopyFrom(overview(tournament, for_director=is_director))
    made = _rounds.setdefault(tournament, {})
    for each in tournament.rounds:
        if each.version > since:
            if made.get(each.number, (0,))[0] != each.version:
                made[each.number] = each.version, round_message(tournament, each)
            state.rounds.append(made[each.number][1])

    entrant = own_entry(tournament, viewer)
    state.your_entrant, state.you_direct = entrant.number if entrant else 0, is_director
    if is_director:
        state.card_problems.extend(_card_problem(tournament, each) for each in problems(tournament))
    if is_director or tournament.settings.entry is Entry.OPEN:
        state.entry_code = as_printed(tournament.entry_code)
    return state


@once_per_change
def overview(tournament: Tournament, *, for_director: bool) -> pb.TournamentState:
    """The state without its rounds, and without what is the viewer's own."""
    return pb.TournamentState(
        tournament=tournament_message(tournament),
        entrants=entrant_messages(tournament, tournament.entrants, for_director=for_director),
        standings=[entrant_standing(tournament, line) for line in standings(tournament)],
        winners=format_of(tournament).winners() if is_finished(tournament) else (),
        final_places=final_places(tournament),
        cards=map(_scorecard, tournament.cards.values()),
    )


def final_places(tournament: Tournament) -> list[pb.FinalPlace]:
    lines = format_of(tournament).final_places() if is_finished(tournament) else []
    sharing = Counter(line.place for line in lines)
    return [
        pb.FinalPlace(entrant=who, first=place, last=place + sharing[place] - 1)
        for place, who, _ in lines
    ]


def entrant_messages(
    tournament: Tournament, numbers: Iterable[int], *, for_director: bool
) -> Iterator[pb.Entrant]:
    seeds = tournament.seeds
    for entrant in (tournament.entrants[number] for number in numbers):
        yield pb.Entrant(
            number=entrant.number,
            name=entrant.name,
            player=entrant.player.message(),
            member_number=entrant.member_number if for_director else "",
            withdrawn=entrant.withdrawn,
            over_the_board=entrant.over_the_board,
            seed=seeds.get(entrant.number, 0),
            is_anchor=entrant.is_anchor,
            partner=entrant.partner.message() if entrant.partner else None,
        )


@once_per_change
def tournament_message(tournament: Tournament) -> pb.Tournament:
    stage = (
        pb.TOURNAMENT_STAGE_RUNNING if tournament.has_started else pb.TOURNAMENT_STAGE_REGISTRATION
    )
    message = pb.Tournament(
        id=tournament.id,
        settings=settings_message(tournament.settings),
        stage=pb.TOURNAMENT_STAGE_FINISHED if is_finished(tournament) else stage,
        paused=tournament.is_paused,
        announcement=tournament.announcement,
        round=len(tournament.rounds),
        entrant_count=len(tournament.active),
        directors=[director.message() for director in tournament.directors.values()],
        season_id=tournament.season_id,
        version=tournament.version,
        club_id=tournament.club_id,
        player_count=len(standings(tournament)),
        playoff_places=format_of(tournament).playoff_places(),
        has_room_for_latecomer=has_room_for_latecomer(tournament),
        consolation_id=tournament.consolation_id,
        main_event_id=tournament.main_event_id,
    )
    message.create_time.FromMilliseconds(round(tournament.created_at * 1000))
    return message


def settings_message(settings: Settings) -> pb.TournamentSettings:
    values: dict[str, Any] = {
        name: f"{name.upper()}_{value.name}" if isinstance(value, StrEnum) else value
        for name, value in asdict(settings).items()
    }
    return pb.TournamentSettings(**values)


def round_message(tournament: Tournament, shown: Round, *, every_game: bool = False) -> pb.Round:
    return pb.Round(
        number=shown.number,
        kind=pb.RoundKind.Value(f"ROUND_KIND_{shown.kind.name}"),
        begun=shown.begun,
        bracket_size=shown.bracket_size,
        pairings=[pairing_message(tournament, p, every_game=every_game) for p in shown.pairings],
    )


def pairing_message(tournament: Tournament, pairing: Pairing, *, every_game: bool) -> pb.Pairing:
    message = pb.Pairing(
        id=pairing.id,
        table=pairing.table,
        entrants=pairing.entrants,
        over_the_board=pairing.over_the_board,
        game_count=len(pairing.games),
        tallies=map(_tally, pairing.tallies),
        decided=pairing.is_decided,
        winner=pairing.winner or 0,
        position=pairing.position,
        fixed=pairing.is_fixed,
        extra_for=pairing.extra_for,
        bracket=pb.Bracket.Value(f"BRACKET_{pairing.bracket or 'UNSPECIFIED'}"),
    )
    if every_game or len(pairing.games) <= _MOST_GAMES_LISTED:
        message.games.extend([_game(pairing, game) for game in pairing.games])
        for game in tournament.online_now(pairing):
            message.games[game.number - 1].match_id = tournament.match_id(pairing, game)
    return message


def standing_message(line: Standing[Who], name: str, player_id: str) -> pb.Standing:
    low, high = win_rate_interval(line.tally)
    return pb.Standing(
        place=line.place,
        name=name,
        player_id=player_id,
        tally=_tally(line.tally),
        win_rate_low=low,
        win_rate_high=high,
    )


def entrant_standing(tournament: Tournament, line: Standing[int]) -> pb.Standing:
    entrant = tournament.entrants[line.who]
    message = standing_message(line, entrant.name, entrant.player.id)
    message.entrant = entrant.number
    return message


def _game(pairing: Pairing, game: Game) -> pb.PairingGame:
    message = pb.PairingGame(number=game.number)
    if result := game.result:
        message.match_id = game.played_in
        message.result.kind = pb.ResultKind.Value(f"RESULT_KIND_{result.how.name}")
        message.result.winner = 0 if result.winner is None else pairing.entrants[result.winner]
        message.result.scores.extend(result.scores)
    for side, scores in game.reports.items():
        message.reports.add(entrant=pairing.entrants[side], scores=scores)
    return message


def _scorecard(card: Card) -> pb.Scorecard:
    message = pb.Scorecard(
        entrant=card.entrant,
        game_points=card.game_points,
        wins=card.wins,
        spread=card.spread,
        plus_spread=card.plus_spread,
        games=card.games,
    )
    for line in card.lines:
        message.lines.add(
            opponent=line.opponent,
            game_points=line.game_points,
            spread=line.spread,
            settled=line.settled,
        )
    return message


def _card_problem(tournament: Tournament, problem: Problem) -> pb.CardProblem:
    settled = (problem.settled or {}).items()
    settlement = ", ".join(
        f"{tournament.entrants[n].name} {line.spread:+}" for (n, _), line in settled
    )
    return pb.CardProblem(
        description=problem.description, entrants=problem.entrants, settlement=settlement
    )


def _tally(tally: Tally) -> pb.Tally:
    return pb.Tally(**tally._asdict())
