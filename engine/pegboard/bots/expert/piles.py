"""The rules of the play as look-up tables, so that thousands of lines can be played at once.

Here the players always alternate, and one who cannot lay a card moves `GO`. A second go in a row
comes from whoever laid the last card: it pegs 1 and restarts the count. The last card of all
needs no rule of its own.
"""

from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.holdings import CHOICES, MOVES, SIZE, WITHOUT

EMPTY = 0
"""The pile at a count of 0."""


class Choices(NamedTuple):
    """A row for each card that a player might lay, and a column for each line of play."""

    laid: Ints
    """The rank, or `GO`. The first row is always legal, and the others are unless they are `GO`."""
    points: Ints
    pile: Ints
    rest: Ints
    """What the player still holds."""


class Piles(NamedTuple):
    """Piles are numbered from the shortest, and then all again with a go said on them."""

    after: Ints
    """By pile and move: the next pile. A card that would pass 31 acts as `GO`."""
    points: Ints
    """By pile and move: what the move pegs."""
    laid: Ints
    """By pile and move: the rank if it fits, or else `GO`."""
    counts: Ints
    lengths: Ints
    """The fewest cards that make each pile that has no go on it."""

    def go_said(self, pile: Ints) -> np.ndarray:
        return pile >= len(self.lengths)

    def choices(self, pile: Ints, held: Ints) -> Choices:
        # The lowest card comes first: if it does not fit then none does, and it acts as the go.
        most = max(SIZE[held.max()], 1)
        cells = CHOICES[:most].take(held, axis=1) + pile * MOVES
        laid = self.laid.take(cells)
        rest = WITHOUT.take(held * MOVES + laid)
        return Choices(laid, self.points.take(cells), self.after.take(cells), rest)
