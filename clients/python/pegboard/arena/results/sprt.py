"""Stopping as soon as the answer is known: a sequential probability ratio test.

Wald's test needs the distribution of a pair's score under each hypothesis, and Elo fixes only its
mean. Fitting the rest to the games, as chess testers do, was wrong 5.9% of the time in
our simulation where 5% was stated. So each ratio here is written as a bet against one hypothesis,
staked before the pair is seen. If that hypothesis holds, the bet is at best fair, and the chance of
ever multiplying the stake by twenty is at most one in twenty (Ville's inequality), whatever the
bots. With the stake below, a long run is Wald's test.
"""

from dataclasses import KW_ONLY, dataclass
from enum import StrEnum
from math import log

from pegboard.arena.results.estimates import win_rate_of

_FURTHEST = 400
_USUAL_PAIRS, _USUAL_VARIANCE = 8, 0.04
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
    by_spread: bool = False
    """Judge by the final scores, a proxy for winning that needs fewer games."""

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
        self._pairs, self._squares = _USUAL_PAIRS, _USUAL_PAIRS * _USUAL_VARIANCE
        self._worst, self._best = 0.0, 1.0  # an adjusted score can lie a little outside these
        self._for_passing = self._for_failing = 0.0

    def add_pair(self, score: float | None) -> None:
        """None if the baseline forfeited. That tells nothing, so both bets are lost."""
        low, high = self._low, self._high
        stake = (high - low) / (self._squares / self._pairs + (high - low) ** 2)
        on_passing = min(stake, _MOST_AT_RISK / (low - self._worst))
        on_failing = min(stake, _MOST_AT_RISK / (self._best - high))
        least, most = (0.0, 1.0) if score is None else (score, score)
        self._for_passing += log(max(1 + on_passing * (least - low), 0.01))
        self._for_failing += log(max(1 + on_failing * (high - most), 0.01))
        if score is not None:
            self._pairs += 1
            self._squares += (score - (low + high) / 2) ** 2
            self._worst, self._best = min(self._worst, score), max(self._best, score)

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
