"""The logs of one kind in this process's memory. A long one is slow to fold again."""

from collections import OrderedDict
from collections.abc import Callable
from typing import Any, Generic, TypeVar
from weakref import WeakValueDictionary

from pegboard.server.common.background import in_small_steps
from pegboard.server.store.log import Log

L = TypeVar("L", bound=Log[Any, Any])

SWEEP_SECONDS = 10


class LogCache(Generic[L]):
    """Each id has one `Log` for as long as anything uses it. The latest are kept for longer."""

    def __init__(
        self, make: Callable[[str], L], *, most_logs: int, most_weight: int = 50_000
    ) -> None:
        self._make = make
        self._most_logs = most_logs
        self._most_weight = most_weight
        self._in_use: WeakValueDictionary[str, L] = WeakValueDictionary()
        self._recent: OrderedDict[str, L] = OrderedDict()
        self._weight_read = 0

    def __len__(self) -> int:
        return len(self._in_use)

    def get(self, id_: str) -> L:
        """It may be behind the store, or not read yet. That is enough for a change."""
        log = self._in_use.get(id_)
        if log is None:
            log = self._in_use[id_] = self._make(id_)
        self._recent[id_] = log
        self._recent.move_to_end(id_)
        if len(self._recent) > self._most_logs:
            self._recent.popitem(last=False)
        return log

    async def read(self, id_: str) -> L:
        """A log that exists, as the store has it now."""
        log = self.get(id_)
        weight = log.weight
        try:
            await log.read()
        finally:
            if not log.exists:  # asking for made-up ids must not push real logs out
                self._recent.pop(id_, None)
        self._weight_read += max(log.weight - weight, 0)
        if self._weight_read > self._most_weight / 10:
            self._trim()
        return log

    async def sweep(self) -> None:
        """Wake-ups can be lost, so logs that are watched are also read from time to time."""
        self._trim()
        await in_small_steps(self._in_use.values(), Log.refresh)

    def _trim(self) -> None:
        room, self._weight_read = self._most_weight, 0
        for id_, log in reversed(list(self._recent.items())):
            if log.weight > room:
                del self._recent[id_]
            else:
                room -= log.weight
