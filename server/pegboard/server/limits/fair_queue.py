"""Spacing out one address's calls, so that other people's get in between them.

An allowance says how much an address may ask for, and it may ask for ten seconds' worth at once.
Done at once, that work would stall every game in the process.
"""

import asyncio
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from pegboard.server.common.errors import Reason, Refusal

_TURN_SECONDS = 0.002
_AT_ONCE_SECONDS = 0.02
_CALLS_IN_HAND = 4
"""What a call cost is known only afterwards, so no more than these may be under way."""
_HOLD_SECONDS = 0.025
"""A slower call gives up its place, so that a hall gets 160 a second however slow the store is."""
_READ_SECONDS = 1
"""A message that is still coming in holds up the next for this long. Its sender may have gone."""
_LONGEST_WAIT = 5
_LONGEST_DEBT = 4
_MOST_WAITING = 1000
_PAUSE_SECONDS = 0.25

# What is about as much work as one plain call.
_BYTES_IN_A_TURN = 32 * 1024
_ITEMS_IN_A_TURN = 2
_WORK_SECONDS_IN_A_TURN = 0.0005
_TURNS_IN_A_STREAM = 3


@dataclass(slots=True)
class _Line:
    free_at: float
    places: asyncio.Semaphore
    waiting: int = 0
    resting: int = 0
    reads: list[float] = field(default_factory=list)
    """When each message that is being read began."""
    front: asyncio.Lock = field(default_factory=asyncio.Lock)


class FairQueue:
    """An address of None is a program on this machine, which never waits."""

    def __init__(self, calls_a_minute: int, now: Callable[[], float] = time.monotonic) -> None:
        self._turn = min(_TURN_SECONDS, 60 / calls_a_minute)
        self._places = round(_CALLS_IN_HAND * _TURN_SECONDS / self._turn)
        self._now = now
        self._lines: dict[str, _Line] = {}

    async def take(self, address: str | None, *, is_stream: bool = False) -> None:
        """For the call that this task is answering. Raises `Refusal` if the wait is too long."""
        if address is None:
            return
        line = self._line(address)
        await self._queue(line)
        self._push_back(line, _TURNS_IN_A_STREAM if is_stream else 1)
        if is_stream:
            line.places.release()
        else:
            _release_when_answered(line.places)

    @contextmanager
    def reading(self, address: str | None) -> Iterator[None]:
        """For a message whose size is not known until all of it is in memory."""
        reads = [] if address is None else self._line(address).reads
        reads.append(began := self._now())
        try:
            yield
        finally:
            reads.remove(began)

    def charge(
        self, address: str | None, *, size: int = 0, items: int = 0, seconds: float = 0
    ) -> None:
        """For what made a call more work than most. Its address's next calls wait the longer."""
        if address is not None:
            turns = size / _BYTES_IN_A_TURN + items / _ITEMS_IN_A_TURN
            self._push_back(self._line(address), turns + seconds / _WORK_SECONDS_IN_A_TURN)

    async def wait_out(self, address: str | None) -> None:
        """For a call that has had its turn, and has more to do. It goes before any new one."""
        await asyncio.sleep(0)
        if address is None:
            return
        line = self._line(address)
        line.resting += 1
        try:
            while (wait := self._wait(line)) > 0:  # noqa: ASYNC110 (a charge prolongs it)
                await asyncio.sleep(wait + _TURN_SECONDS)
        finally:
            line.resting -= 1

    def forget(self) -> None:
        now = self._now()
        self._lines = {
            address: line
            for address, line in self._lines.items()
            if line.waiting or line.resting or line.reads or line.free_at > now
        }

    async def _queue(self, line: _Line) -> None:
        if line.waiting >= _MOST_WAITING:
            await asyncio.sleep(_PAUSE_SECONDS)  # or a flood would spin on the refusal
            raise _too_many()
        line.waiting += 1
        try:
            async with asyncio.timeout(_LONGEST_WAIT), line.front:
                await line.places.acquire()
                try:
                    while (wait := self._wait(line)) > 0 or self._is_busy(line):  # noqa: ASYNC110 (as above)
                        await asyncio.sleep(max(wait, 0) + _TURN_SECONDS)
                except asyncio.CancelledError:
                    line.places.release()
                    raise
        except TimeoutError:
            raise _too_many() from None
        finally:
            line.waiting -= 1

    def _line(self, address: str) -> _Line:
        if address not in self._lines:
            self._lines[address] = _Line(self._now(), asyncio.Semaphore(self._places))
        return self._lines[address]

    def _wait(self, line: _Line) -> float:
        return line.free_at - self._now() - _AT_ONCE_SECONDS

    def _is_busy(self, line: _Line) -> bool:
        latest = line.reads[-self._places :]
        is_reading = len(latest) == self._places and self._now() < latest[0] + _READ_SECONDS
        return is_reading or line.resting > 0

    def _push_back(self, line: _Line, turns: float) -> None:
        # One call must not shut out all who share its address for longer than they are told.
        now = self._now()
        line.free_at = min(max(line.free_at, now) + turns * self._turn, now + _LONGEST_DEBT)


def _release_when_answered(places: asyncio.Semaphore) -> None:
    task, loop = asyncio.current_task(), asyncio.get_running_loop()
    assert task
    over: asyncio.Future[None] = loop.create_future()
    timer = loop.call_later(_HOLD_SECONDS, over.cancel)
    task.add_done_callback(lambda _: over.cancel())
    over.add_done_callback(lambda _: timer.cancel())
    over.add_done_callback(lambda _: places.release())


def _too_many() -> Refusal:
    return Refusal(
        Reason.RATE_LIMITED,
        f"Too many calls have come from this address. Try again in {_LONGEST_WAIT} s.",
        limit="address-calls-a-minute",
        retry_seconds=_LONGEST_WAIT,
    )
