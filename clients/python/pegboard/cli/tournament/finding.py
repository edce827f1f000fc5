"""What the organiser means by a name, a round, a table or a score."""

import difflib
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Annotated, NamedTuple

import typer

from pegboard.cli.errors import Mistake
from pegboard.v1 import tournament_pb2 as pb

Who = Annotated[str, typer.Argument(metavar="NAME", help="A name, or enough of it.")]
RoundNumber = Annotated[
    int | None, typer.Option("--round", min=1, metavar="N", help="By default, the latest.")
]
GameNumber = Annotated[
    int | None, typer.Option("--game", min=1, metavar="N", help="If the pairing has several.")
]

_SCORE = re.compile(r"\s*([0-9]{1,4})\s*[-–—:/, ]\s*([0-9]{1,4})\s*")
_MOST_LISTED = 6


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
    """The whole name comes first, then whole words of it, then their beginnings, then any part."""
    wanted, words = _bare(typed), _bare(typed).split()
    entrants = [(_bare(each.name), each) for each in state.entrants] if wanted else []
    for found in (
        [each for _, each in entrants if _folded(each.name) == _folded(typed)],
        [each for name, each in entrants if name == wanted],
        [each for name, each in entrants if set(words) <= set(name.split())],
        [each for name, each in entrants if all(f" {word}" in f" {name}" for word in words)],
        [each for name, each in entrants if wanted in name],
    ):
        if len(found) == 1:
            return found[0]
        if found:
            names = " or ".join(each.name for each in found[:_MOST_LISTED])
            others = " or others" * (len(found) > _MOST_LISTED)
            raise Mistake(f'"{typed}" could be {names}{others}. Give more of the name.')
    parts = {part: each.name for name, each in entrants for part in (name, *name.split())}
    near = difflib.get_close_matches(wanted, parts, 1)
    hint = f"Did you mean {parts[near[0]]}?" if near else "`pegboard tournament show` lists them."
    raise Mistake(f'No entrant is called "{typed}". {hint}')


def find_round(state: pb.TournamentState, number: int | None) -> pb.Round:
    if not state.rounds:
        raise Mistake("No round has been paired yet. `pegboard tournament start` pairs the first.")
    if number and number > len(state.rounds):
        raise Mistake(f"Round {number} has not been paired. The latest is {len(state.rounds)}.")
    return state.rounds[(number or 0) - 1]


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
            return place.by_side(read_score(score)) in before[-1:]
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
    if found := re.fullmatch(rf"(.+?)\s({_SCORE.pattern})", typed):
        return found[1], found[2]
    what, _, score = typed.strip().rpartition(" ")
    if not what:
        raise Mistake("Give a table or a name, and then the score, as in Ana 121-97.")
    return what, score


def read_score(typed: str) -> tuple[int, int]:
    if found := _SCORE.fullmatch(typed):
        return int(found[1]), int(found[2])
    raise Mistake(f'"{typed}" is not a score. Give both players\' points, as in 121-97.')


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _bare(name: str) -> str:
    """As it is typed on a keyboard that has no accents."""
    letters = unicodedata.normalize("NFD", _folded(name).translate(str.maketrans("đłø’", "dlo'")))
    return "".join([letter for letter in letters if not unicodedata.combining(letter)])
