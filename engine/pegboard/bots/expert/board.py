"""Board position: what the points of this deal are worth in winning chances."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats
from pegboard.bots.expert.tables import DEALER, LONG_GAME, PONE, shipped
from pegboard.engine import View

_MOST_IN_A_DEAL = 100

POINT = 1e-7
"""What a point adds to a move's chance when moves are ranked, to play a decided game out well."""


class Position(NamedTuple):
    """One player's place on the board. What both need is all that counts, whatever the target."""

    need: int
    opponent_need: int
    is_dealer: bool

    @staticmethod
    def of(view: View) -> "Position":
        target = view.rules.target
        return Position(target - view.my_score, target - view.opponent_score, view.is_dealer)

    @property
    def role(self) -> int:
        return DEALER if self.is_dealer else PONE

    def before_the_deal(self) -> float:
        """The player's chance of winning."""
        mine, theirs = LONG_GAME - self.need, LONG_GAME - self.opponent_need
        wins = shipped().dealer_wins
        return float(wins[mine, theirs] if self.is_dealer else 1 - wins[theirs, mine])

    def after_the_show(self) -> Floats:
        """The player's chance by the points that each gains, if nobody pegs out in the play."""
        mine, theirs = LONG_GAME - self.need, LONG_GAME - self.opponent_need
        return _after_the_show(self.is_dealer)[mine:, theirs:]


@cache
def _after_the_show(is_dealer: bool) -> Floats:
    if is_dealer:
        return np.ascontiguousarray(1 - _after_the_show(False).T)
    pone_wins = np.zeros((LONG_GAME + _MOST_IN_A_DEAL,) * 2)
    pone_wins[:LONG_GAME, :LONG_GAME] = shipped().dealer_wins  # pone deals next
    pone_wins[LONG_GAME:] = 1  # pone counts first, so it is no matter what the dealer holds
    return pone_wins
