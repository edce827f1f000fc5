"""The board: two rows of 30 holes a player, and two pegs that leapfrog."""

from enum import Enum, auto
from typing import NamedTuple

HOLES_IN_A_ROW = 30


class Pegs(NamedTuple):
    """One player's pegs, as scores. The gap between them is the last score."""

    front: int = 0
    back: int = 0

    def advance(self, points: int, target: int) -> "Pegs":
        """The back peg leapfrogs the front one, and stops at the target."""
        front = self.front + points
        return Pegs(front if front < target else target, self.front)


class Row(Enum):
    START = auto()
    OUTER = auto()
    INNER = auto()
    GAME = auto()


class Hole(NamedTuple):
    row: Row
    column: int = 0
    """1 to 30 from the start end of the board, or 0 for a start hole and the game hole."""


def hole(score: int, target: int) -> Hole:
    """Where a peg stands: out along the outer row and back along the inner, once or twice."""
    if score <= 0:
        return Hole(Row.START)
    if score >= target:
        return Hole(Row.GAME)
    along = (score - 1) % (2 * HOLES_IN_A_ROW)
    if along < HOLES_IN_A_ROW:
        return Hole(Row.OUTER, along + 1)
    return Hole(Row.INNER, 2 * HOLES_IN_A_ROW - along)
