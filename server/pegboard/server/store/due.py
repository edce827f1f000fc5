"""Due jobs are the one way that anything happens without a caller.

A log is due at the earliest of its deadline and its unfinished work. The process that left the
work starts on it at once. If that process dies, another claims the log, so a job must be safe to
do twice.
"""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial

from pegboard.server.common import metrics
from pegboard.server.common.background import Background, Now, report
from pegboard.server.store import Store
from pegboard.server.store.kinds import Kind

POLL_SECONDS = 0.25
LEASE_SECONDS = 2
"""How long a process has for a job before another may take it over."""

Job = Callable[[], Awaitable[object]]


class DueJobs:
    def __init__(self, store: Store, now: Now, background: Background) -> None:
        self._store = store
        self._now = now
        self._background = background
        self._by_kind: dict[str, tuple[Kind, Callable[[str], Awaitable[object]]]] = {}
        self._running: dict[str, asyncio.Task[None]] = {}
        self._next: dict[str, Job] = {}

    def add(self, kind: Kind, job: Callable[[str], Awaitable[object]]) -> None:
        """Whenever a log of this kind is found due, `job` is given its id."""
        self._by_kind[kind.name] = kind, job

    def add_expiry(self, kind: Kind) -> None:
        """A log of this kind is deleted when it is due."""
        self.add(kind, lambda id_: self._store.delete(kind.of(id_)))

    def start(self, kind: Kind, id_: str, job: Job | None = None) -> None:
        """Run the log's job, or the one given, now. If one is running, this one follows it."""
        log = kind.of(id_)
        self._next[log] = job or partial(self._by_kind[kind.name][1], id_)
        if log not in self._running:
            about = {} if kind.id_is_secret else {kind.name: id_}
            self._running[log] = self._background.start(self._run(log, about))

    async def start_due(self) -> list[asyncio.Task[None]]:
        """Start the job of each log that is due. Returns all that are now running."""
        for log in await self._store.claim(self._now(), LEASE_SECONDS):
            name, _, id_ = log.partition("/")
            if log not in self._running and name in self._by_kind:
                metrics.DUE_JOBS.labels(name).inc()
                self.start(self._by_kind[name][0], id_)
        return list(self._running.values())

    async def _run(self, log: str, about: dict[str, str]) -> None:
        try:
            while job := self._next.pop(log, None):
                try:
                    await job()
                except Exception as error:  # the log is still due, and is found again
                    report(error, **about)
        finally:
            del self._running[log]
