"""A tournament as JSON, with entrants by name."""

from collections.abc import Iterable
from datetime import UTC

from pegboard.cli.tournament.settings import settings_json
from pegboard.cli.tournament.showing import names_of
from pegboard.v1 import tournament_pb2 as pb

Report = dict[str, object]


def tournament_json(tournament: pb.Tournament) -> Report:
    return {
        "id": tournament.id,
        "name": tournament.settings.name,
        "stage": _word(pb.TournamentStage.Name(tournament.stage), "TOURNAMENT_STAGE_"),
        "paused": tournament.paused,
        "round": tournament.round,
        "entrant_count": tournament.entrant_count,
        "directors": [director.name for director in tournament.directors],
        "created": tournament.create_time.ToDatetime(UTC).isoformat(timespec="seconds"),
        "settings": settings_json(tournament.settings),
    }


def entrant_json(entrant: pb.Entrant) -> Report:
    return {
        "name": entrant.name,
        "member_number": entrant.member_number or None,
        "withdrawn": entrant.withdrawn,
        "over_the_board": entrant.over_the_board,
        "seed": entrant.seed or None,
        "anchor": entrant.is_anchor,
    }


def standings_json(state: pb.TournamentState) -> Report:
    return {
        "tournament": tournament_json(state.tournament),
        "standings": [line_json(line) for line in state.standings],
        "winners": names_of(state, state.winners),
        "final_places": places_json(state),
    }


def places_json(state: pb.TournamentState) -> list[Report]:
    return [
        {"name": _name(state, each.entrant), "first": each.first, "last": each.last}
        for each in state.final_places
    ]


def line_json(line: pb.Standing) -> Report:
    totals = {field.name: getattr(line.tally, field.name) for field in pb.Tally.DESCRIPTOR.fields}
    interval = [line.win_rate_low, line.win_rate_high]
    return {"place": line.place, "name": line.name, **totals, "win_rate_interval": interval}


def round_json(state: pb.TournamentState, shown: pb.Round) -> Report:
    return {
        "round": shown.number,
        "kind": _word(pb.RoundKind.Name(shown.kind), "ROUND_KIND_"),
        "begun": shown.begun,
        "pairings": [pairing_json(state, pairing) for pairing in shown.pairings],
    }


def pairing_json(state: pb.TournamentState, pairing: pb.Pairing) -> Report:
    return {
        "table": pairing.table or None,
        "players": names_of(state, pairing.entrants),
        "over_the_board": pairing.over_the_board,
        "extra_for": _name(state, pairing.extra_for),
        "bracket": _word(pb.Bracket.Name(pairing.bracket), "BRACKET_") if pairing.bracket else None,
        "decided": pairing.decided,
        "winner": _name(state, pairing.winner),
        "wins": [tally.wins for tally in pairing.tallies],
        "games": [_game_json(state, game) for game in pairing.games],
    }


def results_json(state: pb.TournamentState, rounds: Iterable[pb.Round]) -> list[Report]:
    """One for each game that has a result."""
    return [
        {
            "round": each.number,
            "table": pairing.table or None,
            "players": names_of(state, pairing.entrants),
            "extra_for": _name(state, pairing.extra_for),
            **_game_json(state, game),
        }
        for each in rounds
        for pairing in each.pairings
        for game in pairing.games
        if game.HasField("result")
    ]


def _game_json(state: pb.TournamentState, game: pb.PairingGame) -> Report:
    result = game.result
    report: Report = {
        "game": game.number,
        "scores": list(result.scores),
        "winner": _name(state, result.winner),
        "how": _word(pb.ResultKind.Name(result.kind), "RESULT_KIND_") if result.kind else None,
        "match": game.match_id or None,
    }
    if game.reports:
        report["reports"] = {_name(state, each.entrant): list(each.scores) for each in game.reports}
    return report


def _name(state: pb.TournamentState, number: int) -> str | None:
    return state.entrants[number - 1].name if number else None


def _word(name: str, prefix: str) -> str:
    return name.removeprefix(prefix).lower()
