"""How people play without searching: the two models of the opponent.

To a good player, a card is worth what it pegs, plus the net points that followed in self-play from
the same pile with the same cards left in hand. The score changes that by the player's *boldness*:
at 1 only their own points matter, at -1 only the opponent's, and at 0 both matter equally. A plain
player takes what points there are, and otherwise gets rid of a high card.
"""

import numpy as np
from numpy.typing import NDArray

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.bots.expert.holdings import GO, SIZE
from pegboard.bots.expert.piles import Choices, Piles
from pegboard.engine import Rank

STEPS_IN_A_POINT = 16
"""Values are kept as small whole numbers."""
STEPS_IN_A_TOTAL_POINT = 6

STANCES = 3
"""The opponent holds fewer cards than the player, holds at least as many, or has said go."""


class Habits:
    def __init__(
        self,
        piles: Piles,
        values: NDArray[np.int8] | None = None,
        totals: NDArray[np.int8] | None = None,
    ) -> None:
        self.piles = piles
        # Whoever still holds three cards has laid one, so the pile has two at most, and so on.
        self.piles_by_size = np.array([0, *[(piles.lengths <= n).sum() for n in (6, 4, 2)], 0])
        widths = np.repeat(self.piles_by_size[SIZE], STANCES)
        self._starts = widths.cumsum() - widths
        self.values = np.zeros(widths.sum(), np.int8) if values is None else values
        """The net points still to come: by the cards left in hand, the stance, and the pile."""
        self.totals = np.zeros_like(self.values) if totals is None else totals
        """The points still to come to both players together, in the same order."""

    def cells(self, pile: Ints, waiting: Ints, held: Ints, choices: Choices) -> Ints:
        """Where each choice's value is. Where there is nothing to choose, it means nothing."""
        stance = np.where(self.piles.go_said(pile), 2, SIZE.take(waiting) >= SIZE.take(held))
        cells: Ints = self._starts.take(choices.rest * STANCES + stance) + choices.pile
        return cells

    def worth(self, choices: Choices, cells: Ints) -> Floats:
        """Each choice's net points to the end of the play, and far less if it is illegal."""
        worth = choices.points + self.values.take(cells, mode="clip") * (1 / STEPS_IN_A_POINT)
        return _if_legal(worth, choices)

    def total(self, choices: Choices, cells: Ints) -> Floats:
        """What both players together peg from each choice on. Boldness multiplies this."""
        to_come = self.totals.take(cells, mode="clip") * (1 / STEPS_IN_A_TOTAL_POINT)
        return choices.points + to_come


def plain_worth(choices: Choices) -> Floats:
    return _if_legal(choices.points * float(Rank.KING) + choices.laid, choices)


def plain_chances(choices: Choices) -> Floats:
    """How often a plain player makes each choice."""
    return chances_of(plain_worth(choices), doubt=1)


def _if_legal(worth: Floats, choices: Choices) -> Floats:
    worth[1:] -= (choices.laid[1:] == GO) * 100.0
    return worth


def chances_of(worth: Floats, doubt: Floats | float) -> Floats:
    """How often each choice is made: e times less often for each `doubt` points that it loses."""
    odds = np.exp((worth - worth.max(axis=0)) * (1 / doubt))
    chances: Floats = odds / odds.sum(axis=0)
    return chances
