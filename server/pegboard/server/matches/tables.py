"""The matches in this process's memory."""

from collections.abc import Callable

from pegboard.server.common.ids import is_id
from pegboard.server.matches.match_log import MatchLog, no_such_match
from pegboard.server.matches.streams.updates import write_ahead
from pegboard.server.matches.sweeping import sweep
from pegboard.server.store import Head
from pegboard.server.store.cache import Cache

SWEEP_SECONDS = 10
_KEPT_UNUSED = 256
_ENTRIES_KEPT_UNUSED = 40_000
"""Some 40 MB, apart from any events that were written ahead. A match of 100 games has 10,000."""
_LONG = 1000


class Tables:
    def __init__(self, make: Callable[[str], MatchLog]) -> None:
        self._make = make
        self._cache: Cache[MatchLog] = Cache(_KEPT_UNUSED)

    def get(self, match_id: str) -> MatchLog:
        """A table that may be behind the store, or not read yet. That is enough for a change."""
        table = self._cache.in_use.get(match_id)
        if table is None:
            if not is_id(match_id):
                raise no_such_match(match_id)
            table = self._cache.in_use[match_id] = self._make(match_id)
        self._cache.keep(match_id, table)
        return table

    async def read(self, match_id: str) -> MatchLog:
        """A match that exists, as the store has it now."""
        table = self.get(match_id)
        await table.catch_up()
        if not table.exists:
            raise no_such_match(match_id)
        if _entries_in(table) > _LONG:
            self._trim()
        return table

    async def read_to_show(self, match_id: str, seen: Head | None) -> MatchLog:
        """The same, for a viewer who is about to be sent every event since `seen`."""
        table = await self.read(match_id)
        await write_ahead(table.history, seen)
        return table

    async def sweep(self) -> None:
        self._trim()
        await sweep(self._cache.in_use.values(), MatchLog.refresh)

    def _trim(self) -> None:
        self._cache.trim(_entries_in, _ENTRIES_KEPT_UNUSED)


def _entries_in(table: MatchLog) -> int:
    """Only an ended match counts. A client with no stream would have a live one replayed often."""
    return table.history.head.length if table.exists and table.history.match.result else 0
