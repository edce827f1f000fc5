"""Reading the matches that a list names."""

import asyncio
from collections import OrderedDict
from weakref import WeakValueDictionary

from pegboard.server import effort
from pegboard.server.matches.lists import listing_of, log_of
from pegboard.server.matches.summary import Summary
from pegboard.server.paging import PageRequest, read_page
from pegboard.server.store import Head, Store

_READS_AT_ONCE = 4
"""Every game waits while they are unpacked, and a match of 100 games has 10,000 entries."""
_LONG = 500
_LONG_ONES_KEPT = 500


class ListReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._long: OrderedDict[str, tuple[Head, Summary]] = OrderedDict()
        """How far each has been folded, so that the next look reads only what is new."""
        self._reading: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        """Lists that come together take turns at a match, so that only the first reads it all."""

    async def page(self, index: str, request: PageRequest) -> tuple[list[Summary], str]:
        """Its matches, and the token of the next page."""
        rows, next_token = await read_page(self._store, index, request)
        found: list[Summary] = []
        for start in range(0, len(rows), _READS_AT_ONCE):
            some = [self.row(index, *row) for row in rows[start : start + _READS_AT_ONCE]]
            found += filter(None, await asyncio.gather(*some))
        return found, next_token

    async def row(self, index: str, match_id: str, score: float) -> Summary | None:
        """If the match does not belong in that index, it is taken out."""
        _, summary = self._long.get(match_id, (None, None))
        # Only an ending that the index bears out is final: a failover can take back any other.
        if not (summary and summary.result and listing_of(summary).get(index) == score):
            await effort.rest()
            async with self._reading.setdefault(match_id, asyncio.Lock()):
                summary = await self._read(match_id)
        if summary and listing_of(summary).get(index) is not None:
            return summary
        # A slow process can put a match back after a faster one took it out for good.
        await self._store.index_put(index, match_id, None)
        return None

    async def _read(self, match_id: str) -> Summary | None:
        head, summary = self._long.get(match_id, (None, None))
        start = head.length - 1 if head else 0
        entries = await self._store.read(log_of(match_id), start)
        if head and not (entries and entries[0].id == head.id):  # it was lost, or deleted
            self._long.pop(match_id, None)
            return await self._read(match_id)
        if not entries:
            return None
        with effort.measured():
            summary = summary.after_all(entries[1:]) if summary else Summary.of(match_id, entries)
        if (length := start + len(entries)) > _LONG:
            self._long[match_id] = Head(length, entries[-1].id), summary
            self._long.move_to_end(match_id)
            if len(self._long) > _LONG_ONES_KEPT:
                self._long.popitem(last=False)
        return summary
