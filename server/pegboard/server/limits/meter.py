"""Measuring a call's CPU time, without the help of the code that answers it.

A coroutine runs in steps, from one suspension to the next. A meter times each step of its call,
and of the tasks that the call starts. A task that is given a `Context` of its own is left out.
"""

import asyncio
from collections.abc import Callable, Coroutine, Generator
from contextvars import ContextVar
from time import thread_time
from typing import Any, TypeVar

from pegboard.server.limits.fair_queue import FairQueue

T = TypeVar("T")

# Ordinary play is not charged, because the rate limits already bound it.
_FREE_FOR_A_MESSAGE = 0.001
_FREE_FOR_AN_ACTION = 0.00025
_LONG_CALL_SECONDS = 0.02
_LONGEST_PAUSE = 0.25
"""A call that is paused may hold a lock that other calls need."""

_current: ContextVar["Meter | None"] = ContextVar("meter", default=None)


class Meter:
    """One call's CPU time. Whatever it uses beyond its free time is charged to its queue."""

    def __init__(self, queue: FairQueue) -> None:
        self.queue = queue
        self._free = _FREE_FOR_A_MESSAGE
        """Below zero, it is what the call has been charged since its last message."""

    async def run(self, call: Coroutine[Any, Any, T]) -> T:
        """Time the call, and every task that this one starts from now on."""
        _current.set(self)
        result: T = await _Timed(call, self)
        return result

    async def next_message(self, *, actions: int = 0) -> None:
        """Between the messages of a stream. If the last one was charged, the stream waits."""
        if self._free < 0:
            await self.queue.wait()
        self._free = max(self._free, actions * _FREE_FOR_AN_ACTION or _FREE_FOR_A_MESSAGE)

    def add(self, seconds: float) -> None:
        self._free -= seconds
        if self._free < 0:
            self.queue.charge(cpu_seconds=min(seconds, -self._free))

    def pause(self) -> float:
        """How long the call is to wait, now that it offers to let other work run."""
        return min(self.queue.delay, _LONGEST_PAUSE) if self._free < -_LONG_CALL_SECONDS else 0


def meter_new_tasks() -> None:
    """From now on, in this event loop, a task is timed if the call that starts it is."""
    asyncio.get_running_loop().set_task_factory(_new_task)


def _new_task(loop: asyncio.AbstractEventLoop, work: Any, **options: Any) -> asyncio.Task[Any]:
    context = options.get("context")
    meter = _current.get() if context is None else context.get(_current)
    return asyncio.Task(_Timed(work, meter) if meter else work, loop=loop, **options)


class _Timed(Coroutine[Any, Any, Any], Generator[Any, Any, Any]):
    def __init__(self, work: Coroutine[Any, Any, Any], meter: Meter) -> None:
        self._work = work
        self._meter = meter

    def __await__(self) -> Generator[Any, Any, Any]:
        return self

    def send(self, value: Any) -> Any:
        return self._step(self._work.send, value)

    def throw(self, *error: Any) -> Any:
        return self._step(self._work.throw, *error)

    def close(self) -> None:
        self._work.close()

    def _step(self, step: Callable[..., Any], *arguments: Any) -> Any:
        began = thread_time()
        try:
            awaited = step(*arguments)
        finally:
            self._meter.add(thread_time() - began)
            del arguments  # an error's traceback has this frame, and would be kept in a cycle
        # Long work yields None, by `asyncio.sleep(0)`. The task is given a real sleep in its place.
        if awaited is None and (seconds := self._meter.pause()):
            return next(asyncio.create_task(asyncio.sleep(seconds)).__await__())
        return awaited
