"""One match in this process's memory. It is only a cache: the store decides every race."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress

from pegboard.engine import Match, Seat
from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.limits import cpu
from pegboard.server.matches import telemetry
from pegboard.server.matches.lists import Listing, listing_of, log_of
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state.history import Change, History
from pegboard.server.matches.state.summary import Summary
from pegboard.server.store import EMPTY, Entry, Store, StoreUnavailable, new_entry
from pegboard.server.store.due import LEASE_SECONDS

RETRY_SECONDS = 0.25
_REPLAYED_AT_ONCE = 200

Decide = Callable[[History, float], Change | None]
Watcher = Callable[["MatchLog"], None]


class MatchLog:
    def __init__(
        self, match_id: str, store: Store, now: Now, background: Background, on_due_jobs: Watcher
    ) -> None:
        """`on_due_jobs` hears when a change leaves work that no caller will do."""
        self.id = match_id
        self._log = log_of(match_id)
        self._store = store
        self._now = now
        self._background = background
        self._on_due_jobs = on_due_jobs
        self._history: History | None = None
        self._lock = asyncio.Lock()
        self._listed: Summary | None = None
        """The match as this process last put it in the lists."""
        self._watchers: list[Watcher] = []
        self._unfollow: Callable[[], None] | None = None
        self._is_refreshing = False

    @property
    def history(self) -> History:
        """As last read or written here. Another process may have added to it since."""
        if self._history is None:
            raise no_such_match(self.id)
        return self._history

    @property
    def exists(self) -> bool:
        return self._history is not None

    async def create(self, invitation: MatchEntry) -> None:
        """Begin the log with this entry, unless it has begun already."""
        async with self._lock:
            entry = new_entry(invitation.SerializeToString())
            if not await self._store.append(self._log, EMPTY, entry, self._now() + LEASE_SECONDS):
                await self._catch_up()
                await self._relist(self.history.summary)
                return
            self._history = History(self.id, entry)
            with suppress(StoreUnavailable):
                await self._relist(self._history.summary)
            self._on_due_jobs(self)

    async def change(self, decide: Decide) -> Change | None:
        """Store what `decide` proposes. Before it may refuse, it sees the store's latest."""
        async with self._lock:
            is_current = False
            while True:
                try:
                    change = decide(self.history, self._now())
                except Exception:
                    if is_current or not await self._catch_up():
                        raise
                else:
                    if change is None or await self._commit(change):
                        return change
                    if not await self._catch_up():
                        raise StoreUnavailable(f"{self._log} took no entry, and has no new one.")
                is_current = True

    async def catch_up(self) -> None:
        async with self._lock:
            await self._catch_up()

    async def tidy(self) -> None:
        """Bring the lists and the due time up to date with the log."""
        async with self._lock:
            history = self.history
            await self._relist(history.summary)
            has_due_jobs = self._has_due_jobs(history.match, history.summary)
            due = self._due(history.match, has_due_jobs=has_due_jobs)
            await self._store.set_due(self._log, history.head, due)

    async def pack(self) -> None:
        await self._store.pack(self._log, self.history.head)

    def watch(self, watcher: Watcher) -> None:
        """Call `watcher` after each change, whichever process makes it."""
        self._watchers.append(watcher)
        self._unfollow = self._unfollow or self._store.follow(self._log, self.refresh)

    def unwatch(self, watcher: Watcher) -> None:
        self._watchers.remove(watcher)
        if self._unfollow and not self._watchers:
            self._unfollow()
            self._unfollow = None

    def refresh(self) -> None:
        """Catch up soon, if anyone is watching."""
        if self._watchers and not self._is_refreshing:
            self._is_refreshing = True
            self._background.start(self._refresh(), match=self.id)

    async def _refresh(self) -> None:
        try:
            async with self._lock:
                self._is_refreshing = False  # a wake-up from now on may be for a later entry
                await self._catch_up()
        except StoreUnavailable:
            await asyncio.sleep(RETRY_SECONDS)
            self.refresh()

    async def _commit(self, change: Change) -> bool:
        history, has_due_jobs = self.history, self._has_due_jobs(change.match, change.summary)
        due = self._due(change.match, has_due_jobs=has_due_jobs)
        try:
            if not await self._store.append(self._log, history.head, change.step.entry, due):
                return False
        except StoreUnavailable:
            self.refresh()  # it may have been stored all the same
            raise
        if has_due_jobs:
            # First, so that whoever hears that a match has ended finds it in their history.
            with suppress(StoreUnavailable):
                await self._relist(change.summary)
        telemetry.note(history, change)
        history.add(change)
        self._announce()
        if has_due_jobs:
            self._on_due_jobs(self)
        return True

    async def _catch_up(self) -> bool:
        """Returns whether anything was new."""
        history = self._history
        if history:
            entries = await self._store.read(self._log, history.head.length - 1)
            if entries and entries[0].id == history.head.id:
                await _replay(history, entries[1:])
                if entries[1:]:
                    self._announce()
                return bool(entries[1:])

        # Either it has not been read yet, or a failover has lost entries that were read.
        entries = await self._store.read(self._log)
        reread = History(self.id, entries[0]) if entries else None
        if reread:
            await _replay(reread, entries[1:])
        self._history, self._listed = reread, None
        self._announce()
        return reread is not history

    async def _relist(self, summary: Summary) -> None:
        if summary is self._listed:
            return
        listed: Listing = listing_of(self._listed) if self._listed else {}
        await asyncio.gather(
            *[
                self._store.index_put(index, self.id, score)
                for index, score in listing_of(summary).items()
                if index not in listed or listed[index] != score
            ]
        )
        self._listed = summary

    def _due(self, match: Match, *, has_due_jobs: bool) -> float | None:
        deadline = match.next_deadline()
        if has_due_jobs:
            soon = self._now() + LEASE_SECONDS
            return min(soon, deadline[0]) if deadline else soon
        return deadline[0] if deadline else None

    def _has_due_jobs(self, match: Match, summary: Summary) -> bool:
        if summary is not self._listed or summary.result:
            return True
        return house_to_move(match, summary) is not None

    def _announce(self) -> None:
        for watcher in list(self._watchers):
            watcher(self)


def house_to_move(match: Match, summary: Summary) -> Seat | None:
    for seat in summary.house_seats:
        if match.prompts[seat] is not None:
            return seat
    return None


def no_such_match(match_id: str) -> Refusal:
    return Refusal(
        Reason.MATCH_NOT_FOUND, f"There is no match {quote(match_id)} here.", match_id=match_id
    )


async def _replay(history: History, entries: list[Entry]) -> None:
    for start in range(0, len(entries), _REPLAYED_AT_ONCE):
        if start:
            await asyncio.sleep(0)  # a long match must not hold up the others
        with cpu.measured():
            for entry in entries[start : start + _REPLAYED_AT_ONCE]:
                history.replay(entry)
