"""What a run's games say about the true win rate.

The unit is the pair of games, because two games with the same cards are not independent. A pair is
won, split or lost, like a matched pair in a trial, so the interval is Tango's score interval for
those. Unlike mean ± 1.96 standard errors, it holds for few games, and when every pair is split.
"""

from collections.abc import Mapping, Sequence
from math import log, log10, sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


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

    def log_likelihood(self, win_rate: float) -> float:
        """Under the chances that fit these counts best, among those with that win rate."""
        chances = zip(self, self._fit(win_rate), strict=True)
        return sum(count * log(chance) for count, chance in chances if count)

    def _fit(self, win_rate: float) -> tuple[float, float, float]:
        pairs, lead = sum(self), 2 * win_rate - 1
        # Where the likelihood's slope is zero, the chance of a lost pair solves a quadratic.
        b = (2 * pairs - self.won + self.lost) * lead - self.won - self.lost
        c = -self.lost * lead * (1 - lead)
        lost = (sqrt(max(b * b - 8 * pairs * c, 0)) - b) / (4 * pairs)
        return lost + lead, 1 - 2 * lost - lead, lost

    def _limit(self, outside: float) -> float:
        inside = self.win_rate
        for _ in range(40):
            middle = (inside + outside) / 2
            won, _split, lost = self._fit(middle)
            variance = (won + lost - (won - lost) ** 2) / 4 / sum(self)
            if (middle - self.win_rate) ** 2 <= _Z**2 * variance:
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

    Each entrant is given one drawn game against the average, so that a clean sweep is finite.
    """
    met = {
        one: [(o, n) for o in entrants if (n := wins.get((one, o), 0) + wins.get((o, one), 0))]
        for one in entrants
    }
    won = {one: 0.5 + sum(wins.get((one, other), 0) for other in entrants) for one in entrants}
    elo = dict.fromkeys(entrants, 0.0)
    for _ in range(1000):
        moved = 0.0
        for one in entrants:
            average = sum(elo.values()) / len(elo)
            games = [(1, average), *[(n, elo[other]) for other, n in met[one]]]
            chances = [(n, win_rate_of(elo[one] - theirs)) for n, theirs in games]
            slope = sum(n * p * (1 - p) for n, p in chances) * log(10) / 400
            step = max(-100, min(100, (won[one] - sum(n * p for n, p in chances)) / slope))
            elo[one] += step
            moved = max(moved, abs(step))
        if moved < 1e-3:
            break
    average = sum(elo.values()) / len(elo)
    return {one: rating - average for one, rating in elo.items()}
