"""Reading the matches that a list names."""

import asyncio

from pegboard.server.common.background import Now
from pegboard.server.common.ids import is_id
from pegboard.server.matches.kinds import MATCH
from pegboard.server.matches.lists import listing_of
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.match_log import no_such_match
from pegboard.server.matches.state.summary import Summary
from pegboard.server.store import Entry, Store
from pegboard.server.store.cache import LogCache
from pegboard.server.store.log import Log
from pegboard.server.store.paging import PageRequest, read_page

_READS_AT_ONCE = 4
"""Every game waits while they are unpacked, and a match of 100 games has 10,000 entries."""


class SummaryLog(Log[Summary, MatchEntry]):
    """A match's log, read without replaying its moves."""

    kind = MATCH

    def fold(self, summary: Summary | None, entry: Entry) -> Summary:
        if summary is None:
            return Summary.of(self.id, [entry])
        return summary.after(MatchEntry.FromString(entry.data))

    @property
    def weight(self) -> int:
        return 0  # a summary is small, however long its match

    def when_empty(self) -> Summary:
        raise no_such_match(self.id)


class ListReader:
    def __init__(self, store: Store, now: Now) -> None:
        self._store = store
        self._logs = LogCache(lambda id_: SummaryLog(id_, store, now), most_logs=1000)

    async def page(self, index: str, request: PageRequest) -> tuple[list[Summary], str]:
        """Its matches, and the token of the next page."""
        rows, next_token = await read_page(self._store, index, request)
        found: list[Summary] = []
        for start in range(0, len(rows), _READS_AT_ONCE):
            some = [self.row(index, *row) for row in rows[start : start + _READS_AT_ONCE]]
            found += filter(None, await asyncio.gather(*some))
        return found, next_token

    async def summary(self, match_id: str) -> Summary:
        if not is_id(match_id):
            raise no_such_match(match_id)
        return (await self._logs.read(match_id)).state

    async def row(self, index: str, match_id: str, score: float) -> Summary | None:
        """If the match does not belong in that index, it is taken out."""
        log = self._logs.get(match_id)
        # A match that has ended cannot change, so it is read again only if the index disagrees.
        if not (log.exists and log.state.result and listing_of(log.state).get(index) == score):
            await log.catch_up()
        if log.exists and listing_of(log.state).get(index) is not None:
            return log.state
        # A slow process can put a match back after a faster one took it out for good.
        await self._store.index_put(index, match_id, None)
        return None
