"""Keeping one caller from taking more than their share of this process."""

import asyncio
import math
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pegboard.server.common import metrics
from pegboard.server.common.errors import Reason, Refusal, limit_reached
from pegboard.server.common.policy import Limits
from pegboard.server.limits.fair_queue import FairQueue

_PERIODS = {"minute": 60, "hour": 3600}
_BURST_SECONDS = {"minute": 10, "hour": 3600}
"""How much of an allowance can be saved up, and spent at once."""
_PAUSE_SECONDS = 0.25
_BYTES_IN_A_CALL = 4096


class Limiter:
    """A limit is named as in `Limits`. `who` is an address or a player's id, as that name says."""

    def __init__(self, limits: Limits, now: Callable[[], float] = time.monotonic) -> None:
        self._limits = limits
        self._now = now
        self.turns = FairQueue(limits.address_calls_a_minute, now)
        self._paid_up_at: dict[tuple[str, str], float] = {}
        """When each allowance will be whole again. One that is whole has no entry."""
        self._streams: Counter[tuple[str, str]] = Counter()

    async def spend(self, limit: str, who: str, size: int = 0) -> None:
        """One call, or more for a large one. Raises `Refusal`."""
        if wait := self._wait(limit, who):
            # Refusing costs nearly as much as answering, so a flood must not get it at full speed.
            await asyncio.sleep(_PAUSE_SECONDS)
            whose, what, *_ = limit.replace("sign_ups", "sign-ups").split("_")
            seconds = math.ceil(wait)
            raise Refusal(
                Reason.RATE_LIMITED,
                f"Too many {what} have come from this {whose}. Try again in {seconds} s.",
                limit=limit.replace("_", "-"),
                retry_seconds=seconds,
            )
        self._charge(limit, who, 1 + size // _BYTES_IN_A_CALL)

    async def pace(self, limit: str, who: str, count: int) -> None:
        """A stream is not refused. It is read more slowly."""
        self._charge(limit, who, count)
        if wait := self._wait(limit, who):
            metrics.LIMITS_HIT.add(limit.replace("_", "-"))
            await asyncio.sleep(wait)

    @contextmanager
    def stream(self, limit: str, who: str) -> Iterator[None]:
        key, most = (limit, who), getattr(self._limits, limit)
        if self._streams[key] >= most:
            whose = limit.partition("_")[0]
            raise limit_reached(limit, most, f"This {whose} has {most} streams open. Close one.")
        self._streams[key] += 1
        try:
            yield
        finally:
            self._streams[key] -= 1
            if not self._streams[key]:
                del self._streams[key]

    async def forget(self) -> None:
        self.turns.forget()
        now = self._now()
        self._paid_up_at = {key: at for key, at in self._paid_up_at.items() if at > now}

    def _each(self, limit: str) -> float:
        """The seconds that it takes to earn one."""
        most: int = getattr(self._limits, limit)
        return _PERIODS[limit.rpartition("_")[2]] / most

    def _wait(self, limit: str, who: str) -> float:
        each = self._each(limit)
        owed = max(self._paid_up_at.get((limit, who), 0) - self._now(), 0)
        burst = max(_BURST_SECONDS[limit.rpartition("_")[2]], each)
        return max(round(owed + each - burst, 6), 0)

    def _charge(self, limit: str, who: str, count: int) -> None:
        start = max(self._paid_up_at.get((limit, who), 0), self._now())
        self._paid_up_at[limit, who] = start + count * self._each(limit)
