"""How much each address and each player may ask of this process."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from weakref import WeakValueDictionary

from pegboard.server.common import metrics
from pegboard.server.common.errors import limit_reached, rate_limited
from pegboard.server.common.policy import Limits
from pegboard.server.limits.fair_queue import PAUSE_SECONDS, FairQueue

_PERIODS = {"minute": 60, "hour": 3600}
_BURST_SECONDS = {"minute": 10, "hour": 3600}
"""How much of an allowance can be saved up and spent at once."""
_BYTES_IN_A_CALL = 4096
_WAITING_FOR_COACH, _WAITING_FROM_ONE_ADDRESS = 16, 12


class Limiter:
    """A limit is named as in `Limits`. `who` is an address or a player's id, as that name says."""

    def __init__(self, limits: Limits, now: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._now = now
        self._full_at: dict[tuple[str, str], float] = {}
        """When each allowance will be full again. One that is full has no entry."""
        self._open: Counter[Hashable] = Counter()
        self._queues: dict[tuple[str, bool], FairQueue] = {}

    def queue(self, address: str, *, is_bulk: bool = False) -> FairQueue:
        """Bulk has its own queue, so that an export cannot delay moves from the same address."""
        if (key := (address, is_bulk)) not in self._queues:
            self._queues[key] = FairQueue(self._limits.address_calls_a_minute, self._now)
        return self._queues[key]

    async def spend(self, limit: str, who: str, size: int = 0) -> None:
        """Count one call, or more for a large one. Raises `Refusal`."""
        if seconds := math.ceil(self._wait(limit, who)):
            await asyncio.sleep(PAUSE_SECONDS)
            whose, what, *_ = limit.replace("sign_ups", "sign-ups").split("_")
            sentence = f"Too many {what} have come from this {whose}. Try again in {seconds} s."
            raise rate_limited(limit, seconds, sentence)
        self._charge(limit, who, 1 + size // _BYTES_IN_A_CALL)

    async def pace(self, limit: str, who: str, count: int) -> None:
        """Count a stream's actions. Past the limit it is read more slowly, and not refused."""
        self._charge(limit, who, count)
        if wait := self._wait(limit, who):
            metrics.LIMITS_HIT.labels(limit.replace("_", "-")).inc()
            await asyncio.sleep(wait)

    @contextmanager
    def stream(self, limit: str, who: str) -> Iterator[None]:
        if self._open[limit, who] >= (most := getattr(self._limits, limit)):
            whose = limit.partition("_")[0]
            raise limit_reached(limit, most, f"This {whose} has {most} streams open. Close one.")
        with self._counting((limit, who)):
            yield

    @contextmanager
    def waiting_for_coach(self, address: str | None) -> Iterator[None]:
        """A program on this machine has no address, and may take every place."""
        has_its_share = address and self._open["coach", address] >= _WAITING_FROM_ONE_ADDRESS
        if has_its_share or self._open["coach"] >= _WAITING_FOR_COACH:
            sentence = "The coach has too many questions waiting. Try again in a few seconds."
            raise rate_limited("waiting_analyses", 5, sentence)
        with self._counting("coach"), self._counting(("coach", address)):
            yield

    async def forget(self) -> None:
        """Drop the allowances that are full, and the queues that are idle and that no call has."""
        now = self._now()
        self._full_at = {key: at for key, at in self._full_at.items() if at > now}
        in_use = WeakValueDictionary[tuple[str, bool], FairQueue](self._queues)
        self._queues = {key: queue for key, queue in self._queues.items() if queue.delay}
        self._queues.update(in_use)

    @contextmanager
    def _counting(self, key: Hashable) -> Iterator[None]:
        self._open[key] += 1
        try:
            yield
        finally:
            self._open[key] -= 1
            if not self._open[key]:
                del self._open[key]

    def _seconds_to_earn_one(self, limit: str) -> float:
        most: int = getattr(self._limits, limit)
        return _PERIODS[limit.rpartition("_")[2]] / most

    def _wait(self, limit: str, who: str) -> float:
        each = self._seconds_to_earn_one(limit)
        owed = max(self._full_at.get((limit, who), 0) - self._now(), 0)
        burst = max(_BURST_SECONDS[limit.rpartition("_")[2]], each)
        return max(round(owed + each - burst, 6), 0)

    def _charge(self, limit: str, who: str, count: int) -> None:
        start = max(self._full_at.get((limit, who), 0), self._now())
        self._full_at[limit, who] = start + count * self._seconds_to_earn_one(limit)
