"""Stopping as soon as the answer is known: a sequential probability ratio test."""

from dataclasses import dataclass
from enum import StrEnum
from math import log

from pegboard.arena.estimates import Pairs, win_rate_of

_FURTHEST = 400


class Verdict(StrEnum):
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
    error_rate: float = 0.05

    def __post_init__(self) -> None:
        if not -_FURTHEST <= self.elo0 < self.elo1 <= _FURTHEST:
            raise ValueError(
                f"elo0 must be below elo1, and both within ±{_FURTHEST}: "
                f"not {self.elo0:g} and {self.elo1:g}."
            )
        if not 0 < self.error_rate < 0.5:
            raise ValueError(f"The error rate is between 0 and 0.5, not {self.error_rate:g}.")

    @property
    def bound(self) -> float:
        """The evidence that decides it, either way."""
        # Wald's log((1 - e) / e) gives about that error rate. This is his bound for "at most".
        return log(1 / self.error_rate)

    def evidence(self, pairs: Pairs) -> float:
        """The log of the likelihood ratio, in favour of passing."""
        if not any(pairs):
            return 0
        better, worse = win_rate_of(self.elo1), win_rate_of(self.elo0)
        return pairs.log_likelihood(better) - pairs.log_likelihood(worse)

    def verdict(self, pairs: Pairs) -> Verdict:
        evidence = self.evidence(pairs)
        if abs(evidence) < self.bound:
            return Verdict.UNDECIDED
        return Verdict.PASSED if evidence > 0 else Verdict.FAILED
