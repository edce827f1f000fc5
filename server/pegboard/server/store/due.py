"""*Due* is the one mechanism for all that must happen without a caller.

A log is due at the earliest of its deadline and its unfinished work. Whichever process claims it
does that work, so a chore must be safe to do twice.
"""

import asyncio
from collections.abc import Callable, Coroutine, Mapping
from typing import Any

from pegboard.server.common import metrics
from pegboard.server.common.background import Background, Now
from pegboard.server.store import Store

POLL_SECONDS = 0.25
LEASE_SECONDS = 2
"""How long a process has for a chore before another may take it over."""

_NAMED_BY_ID = ("match", "tournament", "player")  # other logs are named by a code, which is secret

Job = Callable[[str], Coroutine[Any, Any, None]]


class DueJobs:
    def __init__(
        self, store: Store, now: Now, background: Background, by_kind: Mapping[str, Job]
    ) -> None:
        """The chore of a log named `kind/id` is `by_kind[kind](id)`."""
        self._store = store
        self._now = now
        self._background = background
        self._by_kind = by_kind
        self._running: dict[str, asyncio.Task[None]] = {}

    async def start_due(self) -> list[asyncio.Task[None]]:
        """Start each chore that is due. Returns all that are now running."""
        due = await self._store.claim(self._now(), LEASE_SECONDS)
        # Only now: a chore that ended during the claim would otherwise wait out its new lease.
        self._running = {log: task for log, task in self._running.items() if not task.done()}
        for log in due:
            kind, _, name = log.partition("/")
            if log not in self._running and kind in self._by_kind:
                metrics.CHORES.add(kind)
                about = {kind: name} if kind in _NAMED_BY_ID else {}
                self._running[log] = self._background.start(self._by_kind[kind](name), **about)
        return list(self._running.values())
