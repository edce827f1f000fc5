"""What a game is worth, as the American Cribbage Congress counts it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from enum import Enum, auto
from typing import NamedTuple

from pegboard.engine.results import SKUNK_SPREAD

UNPLAYED_SPREAD = 10


class How(Enum):
    """The names are stored."""

    PLAYED = auto()
    RESIGNED = auto()
    OUT_OF_TIME = auto()
    NO_SHOW = auto()
    FORFEIT = auto()
    BYE = auto()
    UNSCORED = auto()


class Scoring(NamedTuple):
    target: int = 121
    skunk_points: int = 3

    def game(self, spread: int, *, won: bool) -> Tally:
        """`spread` is from 0 up, for a loss too."""
        if not won:
            return Tally(losses=1, spread=-spread)
        is_skunk = spread >= SKUNK_SPREAD
        return Tally(self.skunk_points if is_skunk else 2, 1, spread, spread, skunks=int(is_skunk))


class Result(NamedTuple):
    how: How
    winner: int | None
    """A side of the pairing, or None if both lost."""
    scores: tuple[int, ...] = ()
    """By side. Empty if the game was not played."""

    @property
    def was_played(self) -> bool:
        return bool(self.scores) or self.how is How.UNSCORED

    def spread(self, target: int) -> int:
        if self.how is How.UNSCORED:
            return 0
        if not self.scores or self.winner is None:
            return UNPLAYED_SPREAD
        return target - self.scores[1 - self.winner]

    def tally(self, side: int, scoring: Scoring) -> Tally:
        tally = scoring.game(self.spread(scoring.target), won=side == self.winner)
        is_forfeit = self.how in (How.RESIGNED, How.OUT_OF_TIME, How.NO_SHOW, How.FORFEIT)
        return tally._replace(forfeit_wins=tally.wins) if is_forfeit else tally


class Tally(NamedTuple):
    game_points: int = 0
    wins: int = 0
    spread: int = 0
    plus_spread: int = 0
    losses: int = 0
    skunks: int = 0
    forfeit_wins: int = 0

    def plus(self, other: Tally, times: int = 1) -> Tally:
        return Tally(*[own + times * more for own, more in zip(self, other, strict=True)])


def sum_of(tallies: Iterable[Sequence[int]]) -> Tally:
    return Tally(*map(sum, zip(*tallies, strict=True)))
