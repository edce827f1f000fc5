"""What the organiser means by a name, a round, a table or a score."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, NamedTuple

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.names import Named, find_name
from pegboard.cli.tournament.showing import is_on_paper
from pegboard.v1 import tournament_pb2 as pb

Who = Annotated[
    str, typer.Argument(metavar="NAME", help="Their name, or a part of it that fits nobody else.")
]
RoundNumber = Annotated[
    int | None,
    typer.Option("--round", min=1, metavar="N", help="Which round. By default, the latest."),
]
GameNumber = Annotated[
    int | None,
    typer.Option("--game", min=1, metavar="N", help="Which game, if the pairing has several."),
]

_SCORE = re.compile(r"\s*([0-9]{1,4})\s*[-–—:/, ]\s*([0-9]{1,4})\s*")
_TARGETS = {"121", "61"}
_SPREAD = re.compile(r"\s*([-+−–])\s*([0-9]{1,3})\s*")


class Place(NamedTuple):
    """A pairing, as seen by the entrant who was named. A table is seen by its first dealer."""

    round: pb.Round
    pairing: pb.Pairing
    side: int

    def by_side(self, scores: tuple[int, int]) -> tuple[int, int]:
        return scores[self.side], scores[1 - self.side]

    def title(self, game: int = 0) -> str:
        which = f", game {game}" if game and self.pairing.game_count > 1 else ""
        return f"Round {self.round.number}, table {self.pairing.table}{which}"


def find_entrant(state: pb.TournamentState, typed: str) -> pb.Entrant:
    people = [Named(each.name, each.member_number) for each in state.entrants]
    return state.entrants[find_name(people, typed, "entrant", "pegboard tournament show")]


def find_round(state: pb.TournamentState, number: int | None) -> pb.Round:
    if not state.rounds:
        raise Mistake("No round has been paired yet. `pegboard tournament start` pairs the first.")
    if number and number > len(state.rounds):
        raise Mistake(f"Round {number} has not been paired. The latest is {len(state.rounds)}.")
    if not number and is_on_paper(state):
        open_rounds = (each for each in state.rounds if not all(p.decided for p in each.pairings))
        return next(open_rounds, state.rounds[-1])
    return state.rounds[(number or 0) - 1]


def first_open_round(state: pb.TournamentState, what: str) -> int | None:
    """Where every round is paired at the start, each player is at a game of their own."""
    for each in state.rounds:
        with suppress(Mistake):
            if not find_place(state, what, each.number).pairing.decided:
                return each.number
    return None


def find_place(state: pb.TournamentState, table_or_name: str, number: int | None) -> Place:
    shown = find_round(state, number)
    if not re.fullmatch("[0-9]{1,4}", table_or_name.strip()):
        return place_of(find_entrant(state, table_or_name), shown)
    tables = {pairing.table: pairing for pairing in shown.pairings if pairing.table}
    if pairing := tables.get(int(table_or_name)):
        return Place(shown, pairing, 0)
    raise Mistake(f"Round {shown.number} has no table {table_or_name}. It has {len(tables)}.")


def place_of(entrant: pb.Entrant, shown: pb.Round) -> Place:
    for pairing in shown.pairings:
        if entrant.number in pairing.entrants and pairing.table:
            return Place(shown, pairing, list(pairing.entrants).index(entrant.number))
    raise Mistake(f"{entrant.name} has no game in round {shown.number}.")


def find_last_result(state: pb.TournamentState, what: str) -> int | None:
    """Its round. A wrong score is mostly noticed once the next round has been paired."""
    for each in reversed(state.rounds):
        with suppress(Mistake):
            if any(t.wins + t.losses for t in find_place(state, what, each.number).pairing.tallies):
                return each.number
    return None


def check_not_typed_twice(state: pb.TournamentState, scores: Mapping[str, str]) -> None:
    """A round's last score pairs the next, so the same command again would land in that one."""

    def was_last_rounds(what: str, score: str) -> bool:
        with suppress(Mistake):
            place = find_place(state, what, number - 1)
            before = [tuple(game.result.scores) for game in place.pairing.games]
            return place.by_side(read_score(state, score)) in before[-1:]
        return False

    number = len(state.rounds)
    is_new = not any(g.result.scores for p in state.rounds[-1].pairings for g in p.games)
    if number > 1 and is_new and all(was_last_rounds(*each) for each in scores.items()):
        raise Mistake(
            f"Round {number - 1} has that already, and this is round {number}. "
            f"If it really happened again, add --round {number}."
        )


def split_score(typed: str) -> tuple[str, str]:
    """A table or a name, and the score that follows it. Either may have spaces."""
    spread = re.fullmatch(rf"(.+?)\s({_SPREAD.pattern})", typed)
    found = re.fullmatch(rf"(.+?)\s({_SCORE.pattern})", typed)
    # In "John Smith 107 -24" the spread follows a member number, but "Ana 121 -97" is a score.
    is_score = found and (
        not spread or typed.endswith(f" {spread[4]}") or {found[3], found[4]} & _TARGETS
    )
    if parts := found if is_score else spread:
        return parts[1], parts[2]
    what, _, score = typed.strip().rpartition(" ")
    if not what:
        raise Mistake("Give a table or a name, and then the score, as in Ana 121-97.")
    return what, score


def read_score(state: pb.TournamentState, typed: str) -> tuple[int, int]:
    """Both players' points, from those or from the first player's spread."""
    if found := _SPREAD.fullmatch(typed):
        target, spread = state.tournament.settings.target, int(found[2])
        if not 0 < spread <= target:
            raise Mistake(f"A spread is from 1 to {target}, not {spread}.")
        return (target, target - spread) if found[1] == "+" else (target - spread, target)
    if found := _SCORE.fullmatch(typed):
        return int(found[1]), int(found[2])
    raise Mistake(
        f'"{typed}" is not a score. Give both players\' points, or a spread: 121-97 or +24.'
    )
