"""Work that no caller waits for."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any, TypeVar

import structlog

from pegboard.server.errors import Refusal
from pegboard.server.store import StoreUnavailable

log = structlog.get_logger()

T = TypeVar("T")

Now = Callable[[], float]
"""The time, in seconds since 1970. It is passed in, so that tests need not sleep."""


class Background:
    """Keeps tasks alive, logs their faults, and ends them when the server stops."""

    def __init__(self) -> None:
        self._tasks: set[asyncio.Task[Any]] = set()

    def start(self, work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
        task = asyncio.create_task(work)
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
                    _report(error)

        return self.start(forever())

    async def close(self) -> None:
        while self._tasks:
            for task in self._tasks:
                task.cancel()
            await asyncio.wait(self._tasks)

    def _finished(self, task: asyncio.Task[Any]) -> None:
        self._tasks.discard(task)
        if not task.cancelled() and (error := task.exception()):
            _report(error)


def _report(error: BaseException) -> None:
    # Work that an outage or a race cuts short is still due, and is done again.
    if not isinstance(error, StoreUnavailable | Refusal):
        log.error("fault", exc_info=error)
