"""Spacing out one address's calls, so that other people's get in between them.

A rate limit lets an address ask for ten seconds' worth of calls at once. If the server did that
work at once, every game in the process would stall.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pegboard.server.common.errors import Refusal, rate_limited

PAUSE_SECONDS = 0.25
"""Refusing costs nearly as much as answering, so a refusal is held back for this long."""

_GAP_SECONDS = 0.002
_BURST_SECONDS = 0.02
_LONGEST_WAIT = 5
_LONGEST_BACKLOG = 4
"""Less than the longest wait, so that no single call can shut out all who share its address."""
_MOST_WAITING = 1000
_READS_AT_ONCE = 4
_READ_SECONDS = 1
"""A message that takes longer to arrive no longer holds up others. Its sender may have gone."""

# Each of these counts as one more call.
_BYTES_IN_A_CALL = 32 * 1024
_CPU_SECONDS_IN_A_CALL = 0.0005


class FairQueue:
    """The calls of one address. Each charge makes the next call wait longer."""

    def __init__(self, calls_a_minute: int, now: Callable[[], float] = time.monotonic) -> None:
        self._gap = min(_GAP_SECONDS, 60 / calls_a_minute)
        self._now = now
        self._free_at = now()
        self._front = asyncio.Lock()
        self._waiting = 0
        self._reads: list[float] = []
        """When each message that is being read began."""

    @property
    def delay(self) -> float:
        """The seconds until the address may have more work done."""
        return max(self._free_at - self._now() - _BURST_SECONDS, 0)

    def charge(self, *, calls: int = 0, size: int = 0, cpu_seconds: float = 0) -> None:
        gaps = calls + size / _BYTES_IN_A_CALL + cpu_seconds / _CPU_SECONDS_IN_A_CALL
        now = self._now()
        self._free_at = min(max(self._free_at, now) + gaps * self._gap, now + _LONGEST_BACKLOG)

    async def enter(self, calls: int = 1) -> None:
        """Wait until a new call may begin. Raises `Refusal` if that would take too long."""
        if self._waiting >= _MOST_WAITING:
            await asyncio.sleep(PAUSE_SECONDS)
            raise _too_many_calls()
        self._waiting += 1
        try:
            async with asyncio.timeout(_LONGEST_WAIT):
                await self.wait()
        except TimeoutError:
            raise _too_many_calls() from None
        finally:
            self._waiting -= 1
        self.charge(calls=calls)

    async def wait(self) -> None:
        async with self._front:
            while self.delay or self._is_reading_too_many():  # noqa: ASYNC110 (charges prolong it)
                await asyncio.sleep(self.delay + _GAP_SECONDS)

    @contextmanager
    def reading(self) -> Iterator[None]:
        """For a message whose size is not known until all of it is in memory."""
        self._reads.append(began := self._now())
        try:
            yield
        finally:
            self._reads.remove(began)

    def _is_reading_too_many(self) -> bool:
        if len(self._reads) < _READS_AT_ONCE:
            return False
        return self._now() < self._reads[-_READS_AT_ONCE] + _READ_SECONDS


def _too_many_calls() -> Refusal:
    sentence = f"Too many calls have come from this address. Try again in {_LONGEST_WAIT} s."
    return rate_limited("address_calls_a_minute", _LONGEST_WAIT, sentence)
