"""Ratings fitted to all of a ladder's games at once, by Bradley and Terry's model."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from math import log, sqrt

import numpy as np

from pegboard.server.ladders.ladder import Ladder
from pegboard.server.ratings.house import HOUSE_RATINGS

SLOPE = log(10) / 400
_USUAL, _DOUBT = 1400, 400
"""What is supposed of any version before it has played. It keeps a clean sweep finite."""


@dataclass
class Fit:
    ratings: Mapping[str, float] = field(default_factory=HOUSE_RATINGS.copy)
    """Of the house bots, and the versions that have played."""
    variances: Mapping[str, float] = field(default_factory=dict)
    covariances: Mapping[tuple[str, str], float] = field(default_factory=dict)
    """Between current versions."""
    worth: float = 1
    """How many plain games each game counts for."""

    def margin(self, side: str) -> float:
        return 1.96 * sqrt(self.variances.get(side, 0))

    def variance_of_lead(self, one: str, other: str) -> float:
        apart = self.variances.get(one, 0) + self.variances.get(other, 0)
        return apart - 2 * self.covariances.get((one, other), 0)


class Games:
    """A copy of a ladder's results, which another thread can fit while the ladder goes on."""

    def __init__(self, ladder: Ladder) -> None:
        self._sides = [
            *HOUSE_RATINGS,
            *[side for side in ladder.games if side not in HOUSE_RATINGS],
        ]
        self._places = places = {side: place for place, side in enumerate(self._sides)}
        self._current = [each.id for each in ladder.current().values() if each.id in places]
        self._worth = min(max(ladder.plain_variance / ladder.adjusted_variance, 1), 6)
        self._rows = [
            (places[one], places[other], meeting.games, meeting.adjusted_wins)
            for (one, other), meeting in ladder.meetings.items()
        ]

    def fit(self, earlier: Fit) -> Fit:
        """By Newton's method, from the earlier ratings."""
        if not self._rows:
            return Fit()
        first, second, games, wins = np.array(self._rows).T
        first, second, size = first.astype(int), second.astype(int), len(self._sides)
        free = slice(len(HOUSE_RATINGS), None)
        ratings = np.array([earlier.ratings.get(side, _USUAL) for side in self._sides], float)
        for _ in range(50):
            chance = 1 / (1 + np.exp(SLOPE * (ratings[second] - ratings[first])))
            surprise = self._worth * SLOPE * (wins - games * chance)
            weight = self._worth * SLOPE**2 * games * chance * (1 - chance)
            slope = np.bincount(first, surprise, size) - np.bincount(second, surprise, size)
            information = np.zeros((size, size))
            information[first, second] = information[second, first] = -weight
            np.fill_diagonal(information, _DOUBT**-2 - information.sum(axis=1))
            covariance = np.linalg.inv(information[free, free])
            step = covariance @ (slope + (_USUAL - ratings) / _DOUBT**2)[free]
            ratings[free] += step * min(1, 150 / max(abs(step).max(), 1))
            if abs(step).max() < 0.1:
                break
        return Fit(
            dict(zip(self._sides, ratings.tolist(), strict=True)),
            dict(zip(self._sides[free], covariance.diagonal().tolist(), strict=True)),
            dict(self._between_current(covariance)),
            self._worth,
        )

    def _between_current(self, covariance: np.ndarray) -> Iterable[tuple[tuple[str, str], float]]:
        places = [self._places[side] - len(HOUSE_RATINGS) for side in self._current]
        for one, row in zip(
            self._current, covariance[np.ix_(places, places)].tolist(), strict=True
        ):
            yield from zip([(one, other) for other in self._current], row, strict=True)
