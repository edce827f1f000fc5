"""Many ways that the play might go on, all moved a turn at a time."""

from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.bots.expert.habits import Habits, chances_of, plain_chances
from pegboard.bots.expert.holdings import MOVES, WITHOUT
from pegboard.bots.expert.piles import Choices, Piles

DOUBT = 0.18
"""How loosely a player is expected to follow the habits, in points."""
DOUBT_IF_BOLD = 0.4
"""How much more loosely at a boldness of 1 or -1, where the habits are a rougher guide."""
FAINTEST = 2e-4
"""A line less likely than this is not followed: its chance goes to the player's first choice."""

_PEGGING_OUT = 50.0


class Player(NamedTuple):
    """One side of some lines: a value for all of them, or an array with an item for each."""

    held: Ints | int
    need: Ints | int
    boldness: Floats | float = 0.0


class Lines(NamedTuple):
    """Each array has an item for each line. The players change places after every turn."""

    pile: Ints
    held: Ints
    """What the player whose turn it is holds."""
    need: Ints
    """What that player needs to win: 0 or less once they have."""
    boldness: Floats
    other_held: Ints
    other_need: Ints
    other_boldness: Floats

    @staticmethod
    def of(pile: int, player: Player, other: Player) -> "Lines":
        """A line for each item of whichever values are arrays, or one line if none is."""
        return Lines._make(np.broadcast_arrays(np.array([pile]), *player, *other))

    def are_over(self) -> bool:
        return not (self.pile.any() or self.held.any() or self.other_held.any())

    def select(self, chosen: Ints) -> "Lines":
        return Lines._make([array.take(chosen) for array in self])

    def after(self, piles: Piles, moves: Ints) -> "Lines":
        cells = self.pile * MOVES + moves
        held = WITHOUT.take(self.held * MOVES + piles.laid.take(cells))
        # Nothing is counted once the other has won.
        need = self.need - piles.points.take(cells) * (self.other_need > 0)
        other = self.other_held, self.other_need, self.other_boldness
        return Lines(piles.after.take(cells), *other, held, need, self.boldness)

    def good_chances(self, habits: Habits) -> tuple[Choices, Floats]:
        """The player's choices, and how often a good player makes each."""
        choices, worth = self._weigh(habits)
        return choices, chances_of(worth, DOUBT + DOUBT_IF_BOLD * abs(self.boldness))

    def likely_moves(
        self, habits: Habits, chances: Floats, plain: Floats | float = 0
    ) -> tuple[Ints, Ints, Floats]:
        """Each move that might be made: its line, the move, and its share of the line's chance.

        `plain` is the chance that the player is a plain one.
        """
        choices, good = self.good_chances(habits)
        shares = (good * (1 - plain) + plain_chances(choices) * plain) * chances
        shares *= (shares >= FAINTEST) | (shares == shares.max(axis=0))
        shares *= chances / shares.sum(axis=0)
        chosen = np.flatnonzero(shares > 0)
        return chosen % len(chances), choices.laid.take(chosen), shares.take(chosen)

    def habitual_moves(self, habits: Habits) -> Ints:
        deciding = np.flatnonzero(self.held >= MOVES)
        if not len(deciding):
            return self.held  # a single card's number is its rank, and no card's is `GO`
        choices, worth = self.select(deciding)._weigh(habits)
        moves = self.held.copy()
        moves[deciding] = (choices.laid * (worth == worth.max(axis=0))).max(axis=0)
        return moves

    def play_out(self, habits: Habits) -> tuple[Ints, Ints]:
        """What this player and the other need after the play, if both follow the habits."""
        lines = self
        while not lines.are_over():
            lines = lines.after(habits.piles, lines.habitual_moves(habits))
            lines = lines.after(habits.piles, lines.habitual_moves(habits))
        return lines.need, lines.other_need

    def likely_endings(self, habits: Habits) -> tuple[Ints, Ints, Floats]:
        """As `play_out`, but with every likely move of both followed, and each ending's chance."""
        lines, chances = self, np.ones(len(self.pile)) / len(self.pile)
        while not lines.are_over():
            for _ in ("this player", "the other"):
                parents, moves, chances = lines.likely_moves(habits, chances)
                lines = lines.select(parents).after(habits.piles, moves)
        return lines.need, lines.other_need, chances

    def _weigh(self, habits: Habits) -> tuple[Choices, Floats]:
        """The player's choices, and what each is worth to a good player, in points."""
        choices = habits.piles.choices(self.pile, self.held)
        cells = habits.cells(self.pile, self.other_held, self.held, choices)
        worth = habits.worth(choices, cells) + self.boldness * habits.total(choices, cells)
        if self.need.min() <= choices.points.max():
            worth += _PEGGING_OUT * (choices.points >= self.need)
        return choices, worth
