"""Stopping as soon as the answer is known: a sequential probability ratio test.

Wald's test needs the chances of a won, a split and a lost pair under each hypothesis, and Elo fixes
only their mean. Fitting the rest to the games, as chess testers do, was wrong 5.9% of the time in
our simulation where 5% was stated. So each ratio here is written as a bet against one hypothesis,
staked before the pair is seen. If that hypothesis holds, the bet is at best fair, and the chance of
ever multiplying the stake by twenty is at most one in twenty (Ville's inequality), whatever the
bots. With the stake below, a long run is Wald's test.
"""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from math import log

from pegboard.arena.results.estimates import Pairs, win_rate_of

_FURTHEST = 400
_USUAL = Pairs(won=1, split=6, lost=1)
"""Added to the pairs so far, so that the first few do not set the stake."""
_MOST_AT_RISK = 0.9


class SprtVerdict(StrEnum):
    PASSED = "passed"
    FAILED = "failed"
    UNDECIDED = "undecided"


@dataclass(frozen=True)
class Sprt:
    """Is the first bot ahead of the second by `elo1`, or by no more than `elo0`?

    A bot that is ahead by `elo0` or less passes at most `error_rate` of the time, and one that is
    ahead by `elo1` or more fails at most as often. In between, it may go either way.
    """

    elo0: float = 0
    elo1: float = 10
    _: KW_ONLY
    error_rate: float = 0.05

    def __post_init__(self) -> None:
        if not -_FURTHEST <= self.elo0 < self.elo1 <= _FURTHEST:
            raise ValueError(
                f"elo0 must be below elo1, and both within ±{_FURTHEST}: "
                f"not {self.elo0:g} and {self.elo1:g}."
            )
        if not 0 < self.error_rate < 0.5:
            raise ValueError(f"The error rate is between 0 and 0.5, not {self.error_rate:g}.")


class RunningSprt:
    """A test under way."""

    def __init__(self, test: Sprt) -> None:
        self._low, self._high = win_rate_of(test.elo0), win_rate_of(test.elo1)
        self._bound = log(1 / test.error_rate)
        self._pairs = _USUAL
        self._for_passing = self._for_failing = 0.0

    def add_pair(self, wins: int) -> None:
        low, high, score = self._low, self._high, wins / 2
        stake = (high - low) / (self._pairs.variance + (high - low) ** 2)
        self._for_passing += log(1 + min(stake, _MOST_AT_RISK / low) * (score - low))
        self._for_failing += log(1 + min(stake, _MOST_AT_RISK / (1 - high)) * (high - score))
        self._pairs = self._pairs.plus(wins)

    @property
    def evidence(self) -> float:
        """It passes at 1 and fails at -1."""
        if self._for_passing > self._for_failing:
            return max(self._for_passing, 0) / self._bound
        return -max(self._for_failing, 0) / self._bound

    @property
    def verdict(self) -> SprtVerdict:
        if abs(evidence := self.evidence) < 1:
            return SprtVerdict.UNDECIDED
        return SprtVerdict.PASSED if evidence > 0 else SprtVerdict.FAILED
