"""The things that score."""

from collections.abc import Iterable
from enum import Enum, auto

from pegboard.engine.cards import Cards
from pegboard.engine.frozen import frozen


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


@frozen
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
