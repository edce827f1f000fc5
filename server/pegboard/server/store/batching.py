"""Running together whatever was asked for while the last batch was away."""

import asyncio
import time
from collections.abc import Awaitable, Callable, Sequence
from contextvars import Context
from typing import Any, Generic, TypeVar

from pegboard.server.common import metrics
from pegboard.server.store.contract import StoreUnavailable

Job = TypeVar("Job")


class Batcher(Generic[Job]):
    """One round trip and one fsync then serve many moves, and a lone move never waits."""

    def __init__(self, run: Callable[[list[Job]], Awaitable[Sequence[Any]]]) -> None:
        """`run` gives each job's result or exception, in order, or raises for all of them."""
        self._run = run
        self._waiting: list[tuple[Job, asyncio.Future[Any]]] = []
        self._runner: asyncio.Task[None] | None = None
        self._closed = False

    def submit(self, job: Job) -> asyncio.Future[Any]:
        if self._closed:
            raise StoreUnavailable("The store is closed.")
        future = asyncio.get_running_loop().create_future()
        self._waiting.append((job, future))
        if self._runner is None:
            # It serves every caller, so it does not take the context of the first.
            self._runner = asyncio.create_task(self._drain(), context=Context())
        return future

    async def close(self) -> None:
        self._closed = True
        if self._runner:
            await self._runner

    async def _drain(self) -> None:
        while self._waiting:
            batch, self._waiting = self._waiting, []
            began = time.perf_counter()
            try:
                results = await self._run([job for job, _ in batch])
            except Exception as error:
                results = [error] * len(batch)
            metrics.STORE_TRIPS.observe(time.perf_counter() - began)
            metrics.STORE_COMMANDS.inc(len(batch))
            for (_, future), result in zip(batch, results, strict=True):
                if future.cancelled():
                    continue
                if isinstance(result, Exception):
                    future.set_exception(result)
                else:
                    future.set_result(result)
        self._runner = None
