"""A mean with the luck taken out, by a control variate."""

from dataclasses import dataclass
from math import sqrt

from pegboard.arena.results.estimates import Z

SPREAD_OF_A_WIN = 60
"""Spread is scaled by this to stand in for a win rate: a point is worth about one game in 60."""

_PRIOR_WEIGHT, _PRIOR_LUCK = 0.8, 0.3
"""The first pairs are adjusted as if this weight had been fitted to this much squared luck."""
_SPARE_VARIANCE = 0.5
"""As of one pair won and one lost, so that a run of like results is not taken for certainty."""


@dataclass
class AdjustedMean:
    """Of scores from about 0 to 1, one for each pair of games.

    The luck's weight is fitted to the earlier pairs alone. So it is fixed before the cards that it
    multiplies are dealt, and the mean stays unbiased. Where luck decides little, it falls to 0.
    """

    count: int = 0
    _total: float = 0
    _squares: float = 0
    _scores: float = 0
    _luck_by_score: float = _PRIOR_WEIGHT * _PRIOR_LUCK
    _luck_squares: float = _PRIOR_LUCK

    def add(self, score: float, luck: float) -> float:
        """Returns the adjusted score."""
        adjusted = score - luck * min(max(self._luck_by_score / self._luck_squares, 0), 1.2)
        self.count += 1
        self._total += adjusted
        self._squares += adjusted**2
        self._scores += score
        self._luck_by_score += luck * (score - (self._scores + 0.5) / (self.count + 1))
        self._luck_squares += luck**2
        return adjusted

    @property
    def mean(self) -> float:
        return self._total / self.count if self.count else 0.5

    @property
    def interval(self) -> tuple[float, float]:
        deviations = self._squares - self.count * self.mean**2
        error = Z * sqrt(deviations + _SPARE_VARIANCE) / max(self.count - 0.5, 0.5)
        return self.mean - error, self.mean + error
