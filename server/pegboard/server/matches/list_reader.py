"""Reading the matches that a list names."""

import asyncio
from dataclasses import dataclass, field

from pegboard.server.limits import cpu
from pegboard.server.matches.lists import listing_of, log_of
from pegboard.server.matches.state.summary import Summary
from pegboard.server.store import EMPTY, Head, Store
from pegboard.server.store.cache import Cache
from pegboard.server.store.paging import PageRequest, read_page

_READS_AT_ONCE = 4
"""Every game waits while they are unpacked, and a match of 100 games has 10,000 entries."""
_LONG = 500
_LONG_ONES_KEPT = 500


@dataclass
class _Fold:
    """How far a match has been read, so that the next look reads only what is new."""

    head: Head = EMPTY
    summary: Summary | None = None
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    """Lists that come together take turns at a match, so that only the first reads it all."""


class ListReader:
    def __init__(self, store: Store) -> None:
        self._store = store
        self._folds: Cache[_Fold] = Cache(_LONG_ONES_KEPT)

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
        fold = self._folds.in_use.setdefault(match_id, _Fold())
        summary = fold.summary
        # Only an ending that the index bears out is final: a failover can take back any other.
        if not (summary and summary.result and listing_of(summary).get(index) == score):
            await cpu.rest()
            async with fold.lock:
                summary = await self._read_on(match_id, fold)
        if summary and listing_of(summary).get(index) is not None:
            return summary
        # A slow process can put a match back after a faster one took it out for good.
        await self._store.index_put(index, match_id, None)
        return None

    async def _read_on(self, match_id: str, fold: _Fold) -> Summary | None:
        start = max(fold.head.length - 1, 0)
        entries = await self._store.read(log_of(match_id), start)
        if fold.summary and not (entries and entries[0].id == fold.head.id):  # lost, or deleted
            fold.head, fold.summary = EMPTY, None
            return await self._read_on(match_id, fold)
        if not entries:
            return None
        with cpu.measured():
            known = fold.summary
            fold.summary = known.after_all(entries[1:]) if known else Summary.of(match_id, entries)
        fold.head = Head(start + len(entries), entries[-1].id)
        if fold.head.length > _LONG:
            self._folds.keep(match_id, fold)
        return fold.summary
