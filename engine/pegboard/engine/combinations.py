"""The things that score."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, auto

from pegboard.engine.cards import Cards


class CombinationKind(Enum):
    FIFTEEN = auto()
    PAIR = auto()
    """In the show, one pair. In the play, two, three or four of a rank in a row."""
    RUN = auto()
    FLUSH = auto()
    NOBS = auto()
    HEELS = auto()
    THIRTY_ONE = auto()
    GO = auto()
    LAST_CARD = auto()


@dataclass(frozen=True, slots=True)
class Combination:
    kind: CombinationKind
    points: int
    cards: Cards


Combinations = tuple[Combination, ...]


def total(combinations: Iterable[Combination]) -> int:
    points = 0
    for combination in combinations:
        points += combination.points
    return points
