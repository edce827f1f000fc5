"""Work that no caller waits for, and long work that must not hold up the games."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Coroutine, Iterable
from contextvars import Context
from typing import Any, TypeVar

from pegboard.server.common.errors import Refusal, log_fault
from pegboard.server.common.unavailable import StoreUnavailable

T = TypeVar("T")

Now = Callable[[], float]
"""The time, in seconds since 1970. It is passed in, so that tests need not sleep."""

_CANCEL_AGAIN_SECONDS = 1
_PAUSE_EVERY_SECONDS = 0.005


class Background:
    """Keeps tasks alive, logs their faults, and ends them when the server stops."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        return self._keep(asyncio.create_task(work, context=Context()))

    def start_for_call(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        """For work that is part of the current call. The task keeps the call's context."""
        return self._keep(asyncio.create_task(work))

    def _keep(self, task: asyncio.Task[T]) -> asyncio.Task[T]:
        self._tasks.add(task)
        task.add_done_callback(self._finished)
        return task

    def repeat(self, work: Callable[[], Awaitable[object]], every: float) -> asyncio.Task[None]:
        async def forever() -> None:
            while True:
                await asyncio.sleep(every)
                try:
                    await work()
                except Exception as error:
                    report(error)

        return self.start(forever())

    async def close(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            # A `gather` whose part has just failed raises that error, and loses the cancellation.
            await asyncio.wait(self._tasks, timeout=_CANCEL_AGAIN_SECONDS)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.remove(task)
        if not task.cancelled() and (error := task.exception()):
            report(error)


class Pause:
    """Lets a long loop give the event loop to other work every few milliseconds."""

    def __init__(self) -> None:
        self._next = time.monotonic() + _PAUSE_EVERY_SECONDS

    async def if_due(self) -> None:
        if time.monotonic() > self._next:
            await asyncio.sleep(0)
            self._next = time.monotonic() + _PAUSE_EVERY_SECONDS


async def in_small_steps(items: Iterable[T], wake: Callable[[T], None]) -> None:
    """Wake a few at a time, so that each few share a trip to the store and no move waits long."""
    for number, item in enumerate(list(items), 1):
        wake(item)
        if number % 32 == 0:
            await asyncio.sleep(0.01)


def report(error: BaseException, **about: str) -> None:
    """`about` has the ids to log with a fault."""
    # Work that an outage or a race cuts short is still due, and is done again.
    if not isinstance(error, StoreUnavailable | Refusal):
        log_fault(error, **about)
