"""What a run's games say about the true win rate.

The unit is the pair of games, because two games with the same cards are not independent. A pair is
won, split or lost, like a matched pair in a trial, so the interval is Tango's score interval for
those. Unlike mean ± 1.96 standard errors, it holds for few games, and when every pair is split.
"""

from collections.abc import Mapping, Sequence
from math import log, log10, sqrt
from statistics import NormalDist
from typing import NamedTuple

Z = NormalDist().inv_cdf(0.975)


class Pairs(NamedTuple):
    """How many pairs of games a bot won both of, split, and lost both of."""

    won: int = 0
    split: int = 0
    lost: int = 0

    def plus(self, wins: int) -> "Pairs":
        return Pairs(self.won + (wins == 2), self.split + (wins == 1), self.lost + (wins == 0))

    @property
    def win_rate(self) -> float:
        return (self.won + self.split / 2) / sum(self)

    def interval(self) -> tuple[float, float]:
        """The win rates that a test at 5% would not reject."""
        return (self._limit(0), self._limit(1)) if any(self) else (0, 1)

    def _variance_at(self, win_rate: float) -> float:
        """Under the chances that fit these counts best, among those with that win rate."""
        pairs, lead = sum(self), 2 * win_rate - 1
        # Where the likelihood's slope is zero, the chance of a lost pair solves a quadratic.
        b = (2 * pairs - self.won + self.lost) * lead - self.won - self.lost
        c = -self.lost * lead * (1 - lead)
        lost = (sqrt(max(b * b - 8 * pairs * c, 0)) - b) / (4 * pairs)
        return (2 * lost + lead - lead**2) / 4

    def _limit(self, outside: float) -> float:
        inside = self.win_rate
        for _ in range(40):
            middle = (inside + outside) / 2
            if (middle - self.win_rate) ** 2 <= Z**2 * self._variance_at(middle) / sum(self):
                inside = middle
            else:
                outside = middle
        return inside


def elo_of(win_rate: float) -> float | None:
    """The lead in Elo that gives that win rate. None stands for an infinite one."""
    return 400 * log10(win_rate / (1 - win_rate)) if 0 < win_rate < 1 else None


def win_rate_of(elo: float) -> float:
    return 1 / (1 + 10 ** (-elo / 400))


def ratings(entrants: Sequence[int], wins: Mapping[tuple[int, int], int]) -> dict[int, float]:
    """Elo that fits every pairing at once (Bradley and Terry's model), averaging 0.

    Each pairing is given a sliver of a drawn game, so that a clean sweep is finite.
    """
    sliver = 0.5 / (len(entrants) - 1)
    met = {
        one: [
            (other, wins.get((one, other), 0) + sliver, wins.get((other, one), 0) + sliver)
            for other in entrants
            if (one, other) in wins or (other, one) in wins
        ]
        for one in entrants
    }
    elo = dict.fromkeys(entrants, 0.0)
    for _ in range(1000):
        moved = 0.0
        for one in filter(met.get, entrants):
            surprise = slope = 0.0
            for other, won, lost in met[one]:
                chance = win_rate_of(elo[one] - elo[other])
                surprise += won - (won + lost) * chance
                slope += (won + lost) * chance * (1 - chance) * log(10) / 400
            step = max(-100, min(100, surprise / slope))  # Newton's, kept from overshooting
            elo[one] += step
            moved = max(moved, abs(step))
        if moved < 1e-6:
            break
    average = sum(elo.values()) / len(elo)
    return {one: rating - average for one, rating in elo.items()}
