"""One log of the store, and the state that its entries add up to.

The state in memory is only a cache. The store decides every race: it takes an entry only if the
log still ends where this process thinks that it does.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextvars import Context
from typing import Any, ClassVar, Generic, Self, TypeVar

from google.protobuf.message import Message

from pegboard.server.common.background import Now, Pause
from pegboard.server.common.errors import log_fault
from pegboard.server.store import EMPTY, Entry, Head, Store, StoreUnavailable, new_entry
from pegboard.server.store.due import LEASE_SECONDS
from pegboard.server.store.kinds import Kind

State = TypeVar("State")
Change = TypeVar("Change")

RETRY_SECONDS = 0.25


class Log(ABC, Generic[State, Change]):
    """A kind of log is a subclass, which says how entries fold and how a change is stored."""

    kind: ClassVar[Kind]

    def __init__(self, id_: str, store: Store, now: Now) -> None:
        self.id = id_
        self.name = self.kind.of(id_)
        self.head = EMPTY
        self.skipped = 0
        """How many entries at the start the fold leaves out, for a kind that can do without."""
        self._store = store
        self._now = now
        self._state: State | None = None
        self._lock = asyncio.Lock()
        self._watchers: list[Callable[[Any], None]] = []
        self._unfollow: Callable[[], None] | None = None
        self._refreshing: asyncio.Task[None] | None = None
        self._is_behind = False

    @abstractmethod
    def fold(self, state: State | None, entry: Entry) -> State:
        """The state after an entry. It may be the same object, changed. The first gets None."""

    @abstractmethod
    def when_empty(self) -> State:
        """The state of a log with no entries. Most kinds raise their "not found" here."""

    def entry_for(self, change: Change) -> Entry:
        """By default a change is the protobuf message that is to be stored."""
        assert isinstance(change, Message)
        return new_entry(change.SerializeToString())

    def due_after(self, change: Change) -> float | None:
        """By default the log is due soon, in case this process dies before the work is done."""
        return self._now() + LEASE_SECONDS

    async def apply(self, change: Change, entry: Entry) -> State:
        """The state after a change that has just been stored."""
        return self.fold(self._state, entry)

    @property
    def weight(self) -> int:
        """What it counts for against the size of a cache, in entries."""
        return max(self.head.length - self.skipped, 0)

    @property
    def exists(self) -> bool:
        return self._state is not None

    @property
    def state(self) -> State:
        """As last read or written here. Another process may have added to the log since."""
        return self.when_empty() if self._state is None else self._state

    async def read(self) -> State:
        await self.catch_up()
        return self.state

    async def catch_up(self) -> None:
        async with self._lock:
            await self._catch_up()

    async def create(self, first: Message, *, leaves_work: bool = True) -> bool:
        """Begin the log with this entry. If it has begun already, read it and return False."""
        entry = new_entry(first.SerializeToString())
        due = self._now() + LEASE_SECONDS if leaves_work else None
        async with self._lock:
            if await self._store.append(self.name, EMPTY, entry, due):
                self._state, self.head = self.fold(None, entry), EMPTY.after(entry)
                return True
            await self._catch_up()
            return False

    async def change(self, decide: Callable[[State, float], Change | None]) -> Change | None:
        """Store what `decide` makes of the state and the time. It may be asked more than once.

        It first sees the state in memory, so that a change takes one trip to the store. If it
        raises or returns None, that stands only once it has seen the store's latest.
        """
        async with self._lock:
            is_current = False
            while True:
                try:
                    change = decide(self.state, self._now())
                except Exception:
                    if is_current or not await self._catch_up():
                        raise
                else:
                    if change is None:
                        if is_current or not await self._catch_up():
                            return None
                    elif await self._append(change):
                        return change
                    elif not await self._catch_up():
                        raise StoreUnavailable(f"{self.name} took no entry, and has no new one.")
                is_current = True

    async def set_due(self, head: Head, due: float | None) -> bool:
        """False if the log no longer ends at `head`."""
        return await self._store.set_due(self.name, head, due)

    def watch(self, watcher: Callable[[Self], None]) -> None:
        """Call `watcher` after each change, whichever process makes it."""
        self._watchers.append(watcher)
        self._unfollow = self._unfollow or self._store.follow(self.name, self.refresh)

    def unwatch(self, watcher: Callable[[Self], None]) -> None:
        self._watchers.remove(watcher)
        if self._unfollow and not self._watchers:
            self._unfollow()
            if self._refreshing:
                self._refreshing.cancel()
            self._unfollow = self._refreshing = None

    def refresh(self) -> None:
        """Catch up soon, if anyone is watching."""
        self._is_behind = True
        if self._watchers and not self._refreshing:
            self._refreshing = asyncio.create_task(self._refresh(), context=Context())

    async def _refresh(self) -> None:
        while self._is_behind:
            self._is_behind = False
            try:
                await self.catch_up()
            except StoreUnavailable:
                await asyncio.sleep(RETRY_SECONDS)
                self._is_behind = True
            except Exception as error:
                log_fault(error, **{self.kind.name: self.id})
        self._refreshing = None

    async def _append(self, change: Change) -> bool:
        entry = self.entry_for(change)
        try:
            if not await self._store.append(self.name, self.head, entry, self.due_after(change)):
                return False
        except StoreUnavailable:
            self.refresh()  # the entry may have been stored all the same
            raise
        try:
            self._state, self.head = await self.apply(change, entry), self.head.after(entry)
        except Exception:
            self._forget()
            raise
        self._tell_watchers()
        return True

    async def _catch_up(self) -> bool:
        """Returns whether anything was new."""
        head = self.head
        entries = await self._store.read(self.name, head.length - 1) if self.exists else []
        if entries and entries[0].id == head.id:
            await self._fold_on(entries[1:])
        else:  # the log has not been read yet, or the store has lost entries that were read
            await self._read_again()
        if self.head != head:
            self._tell_watchers()
        return self.head != head

    async def _fold_on(self, entries: list[Entry]) -> None:
        pause = Pause()
        try:
            for entry in entries:
                self._state, self.head = self.fold(self._state, entry), self.head.after(entry)
                await pause.if_due()
        except Exception:
            self._forget()
            raise

    async def _read_again(self) -> None:
        """The old state stays in place until the new one is whole."""
        entries = await self._store.read(self.name, self.skipped)
        if self.skipped and not entries:
            self.skipped = 0
            entries = await self._store.read(self.name)
        state, pause = None, Pause()
        for entry in entries:
            state = self.fold(state, entry)
            await pause.if_due()
        self._state = state
        self.head = Head(self.skipped + len(entries), entries[-1].id) if entries else EMPTY

    def _forget(self) -> None:
        """Also after a fold has failed, since it may have left the state half changed."""
        self._state, self.head = None, EMPTY

    def _tell_watchers(self) -> None:
        for watcher in list(self._watchers):
            watcher(self)
