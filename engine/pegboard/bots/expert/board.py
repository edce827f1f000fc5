"""Board position: what the points of this deal are worth by the end of the game.

Moves are compared by their *payoff*. Where a skunk counts as any other win, that is the chance of
winning. Where it pays more, the chance of a skunk adds to the payoff and the chance of being
skunked takes from it. Either way the two players' payoffs add up to 1.
"""

from functools import cache
from typing import NamedTuple, TypeVar

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, shifts
from pegboard.bots.expert.tables import DEALER, LONG_GAME, PLAY_SIZE, PONE, SHOW_SIZE, shipped
from pegboard.engine import GameResult, Seat, Skunk, View
from pegboard.engine.results import SKUNK_SPREAD, WIN_POINTS

POINT = 1e-7
"""What a point adds to a move's payoff when moves are ranked, to play a decided game out well."""

MOST_PEGGED = 31
_MOST_IN_A_DEAL = 130

Payoff = TypeVar("Payoff", float, Floats)


def game_points(payoff: Payoff) -> Payoff:
    """The game points that a player can expect, less the opponent's."""
    return WIN_POINTS * (2 * payoff - 1)


class Position(NamedTuple):
    """One player's place on the board. What both need is all that counts, whatever the target."""

    need: int
    opponent_need: int
    is_dealer: bool
    skunk_points: int = WIN_POINTS

    @staticmethod
    def of(view: View) -> "Position":
        target, skunk_points = view.rules.target, view.rules.skunk_points
        needs = target - view.my_score, target - view.opponent_score
        return Position(*needs, view.is_dealer, skunk_points)

    @property
    def role(self) -> int:
        return DEALER if self.is_dealer else PONE

    @property
    def opponent(self) -> "Position":
        return Position(self.opponent_need, self.need, not self.is_dealer, self.skunk_points)

    @property
    def for_the_win(self) -> "Position":
        """The same place with nothing extra for a skunk, so that a payoff is a winning chance."""
        return self._replace(skunk_points=WIN_POINTS)

    @property
    def skunk_payoff(self) -> float:
        return _skunk_payoff(self.skunk_points)

    def before_the_deal(self) -> float:
        mine, theirs = LONG_GAME - self.need, LONG_GAME - self.opponent_need
        dealers = _before_the_deal(self.skunk_points)
        return float(dealers[mine, theirs] if self.is_dealer else 1 - dealers[theirs, mine])

    def at_the_end(self, result: GameResult, seat: Seat) -> float:
        winners = 1.0 + self.skunk_payoff * (result.skunk is not Skunk.NONE)
        return winners if result.winner is seat else 1 - winners

    def after_the_show(self) -> Floats:
        """The payoff by the points that each gains, if nobody pegs out in the play.

        It leaves out the skunks that pone wins by counting out. The dealer's hand is not counted
        then, so they depend on how many of the dealer's points were pegged.
        """
        mine, theirs = LONG_GAME - self.need, LONG_GAME - self.opponent_need
        return _after_the_show(self.is_dealer, self.skunk_points)[mine:, theirs:]

    def dead_heat(self) -> float:
        """How often the player is first, when each would peg out in the play."""
        mine, theirs = min(self.need, PLAY_SIZE), min(self.opponent_need, PLAY_SIZE)
        heats = shipped().dead_heats
        return float(heats[mine, theirs] if self.is_dealer else 1 - heats[theirs, mine])


class Payoffs:
    """A player's payoff for each way that the rest of a deal can go.

    `my_extra` and `their_extra` are the distributions of the points in the show that are not known.
    """

    def __init__(self, position: Position, my_extra: Floats, their_extra: Floats) -> None:
        self._position = position
        mine, theirs = (shifts(each, MOST_PEGGED + SHOW_SIZE) for each in (my_extra, their_extra))
        self._by_points = (
            mine @ position.after_the_show()[: mine.shape[1], : theirs.shape[1]] @ theirs.T
        )
        self._pone_counts_out = (
            theirs[:, position.opponent_need :] if position.is_dealer else mine[:, position.need :]
        ).sum(axis=1)

    def after(
        self, pegged: Ints, conceded: Ints, my_show: Ints | int = 0, their_show: Ints | int = 0
    ) -> Floats:
        """By what each pegs in the play and is known to have in the show. The arrays broadcast."""
        position, mine, theirs = self._position, pegged + my_show, conceded + their_show
        need, their_need = position.need - pegged, position.opponent_need - conceded
        payoffs: Floats = self._by_points[mine, theirs]
        skunk: Floats | float = 0
        skunked: Floats | float = 0
        if position.skunk_payoff:
            skunk = np.where(their_need >= SKUNK_SPREAD, position.skunk_payoff, 0)
            skunked = np.where(need >= SKUNK_SPREAD, -position.skunk_payoff, 0)
            if position.is_dealer:
                payoffs = payoffs + skunked * self._pone_counts_out[theirs]
            else:
                payoffs = payoffs + skunk * self._pone_counts_out[mine]
        if need.min() > 0 and their_need.min() > 0:
            return payoffs
        is_out, they_are_out = need <= 0, their_need <= 0
        if_out = np.where(they_are_out, position.dead_heat(), 1 + skunk)
        return np.where(is_out | they_are_out, np.where(is_out, if_out, skunked), payoffs)


def _skunk_payoff(skunk_points: int) -> float:
    return (skunk_points - WIN_POINTS) / (2 * WIN_POINTS)


@cache
def _before_the_deal(skunk_points: int) -> Floats:
    return shipped().dealer_wins + _skunk_payoff(skunk_points) * shipped().dealer_skunks


@cache
def _after_the_show(is_dealer: bool, skunk_points: int) -> Floats:
    if is_dealer:
        return np.ascontiguousarray(1 - _after_the_show(False, skunk_points).T)
    pones = np.zeros((LONG_GAME + _MOST_IN_A_DEAL,) * 2)
    pones[:LONG_GAME, :LONG_GAME] = _before_the_deal(skunk_points)  # pone deals next
    pones[: LONG_GAME - SKUNK_SPREAD + 1, LONG_GAME:] = -_skunk_payoff(skunk_points)
    pones[LONG_GAME:] = 1  # pone counts first, so it is no matter what the dealer holds
    return pones
