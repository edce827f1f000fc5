"""What every store promises. One suite of tests holds both stores to it."""

from abc import ABC, abstractmethod
from collections.abc import AsyncIterator, Callable
from random import Random
from typing import NamedTuple, Self

from pegboard.server.common.unavailable import StoreUnavailable as StoreUnavailable

FORMAT = 2
"""The version of everything stored: the keys or tables, and the entries in them.

Opening an older store for writing marks it with this version, so that older releases refuse it."""

HEARTBEATS = "heartbeats"
"""The index of running servers. It is small, and is written even when nobody plays."""

SECONDS_TO_SEE_A_HEARTBEAT = 2

ID_SIZE = 6
_IDS = Random()  # they must differ, but are no secret, so they need no call to the system


class StoreEmptied(StoreUnavailable):
    """The store has lost all that it had. Nothing is read from it or written to it any more."""


class StoreError(Exception):
    """The store cannot be used at all. The message says what to do."""


class Entry(NamedTuple):
    id: bytes
    """Random. After a failover two histories can be equally long, so a length would not do."""
    data: bytes


def new_entry(data: bytes) -> Entry:
    return Entry(_IDS.randbytes(ID_SIZE), data)


class Head(NamedTuple):
    """Where a log ends: how many entries it has, and the id of the last."""

    length: int
    id: bytes

    def after(self, entry: Entry) -> "Head":
        return Head(self.length + 1, entry.id)


EMPTY = Head(0, b"")


class Copy(NamedTuple):
    """A whole log at one instant, in a form that any store takes."""

    content: bytes
    """Its entries, as `packing` writes them."""
    is_packed: bool
    due: float | None


Wake = Callable[[], None]


class Store(ABC):
    """Each write is atomic, durable once it returns, and safe to repeat. Times are in seconds.

    No method returns anything, written or read, that a failover to a replica could take back.
    Any method may raise `StoreUnavailable`.
    """

    address: str
    """What `open_store` was given. It may hold a password."""

    @abstractmethod
    async def append(self, log: str, head: Head, entry: Entry, due: float | None = None) -> bool:
        """If the log ends at `head`, add the entry and set when the log is next due.

        True also if this very entry was added before, until the log is packed: then always False.
        """

    @abstractmethod
    async def set_due(self, log: str, head: Head, due: float | None) -> bool:
        """If the log ends at `head`, and is not packed, change when it is next due."""

    @abstractmethod
    async def read(self, log: str, start: int = 0) -> list[Entry]:
        """The entries after the first `start`. A log that does not exist has none."""

    @abstractmethod
    async def pack(self, log: str, head: Head) -> bool:
        """If the log ends at `head`, store it compactly and for good. It is never due again."""

    @abstractmethod
    async def delete(self, log: str, head: Head | None = None) -> None:
        """Delete the log and its due time. With a `head`, only if it is unpacked and ends there."""

    @abstractmethod
    async def copy(self, log: str) -> Copy | None:
        """None if there is no such log."""

    @abstractmethod
    async def put(self, log: str, copy: Copy) -> None:
        """Make the log as the copy has it, whatever it was. It wakes nobody."""

    @abstractmethod
    def logs(self, prefix: str = "") -> AsyncIterator[str]:
        """The name of every log, in no order, and perhaps more than once.

        One that is made or deleted meanwhile may or may not be among them.
        """

    @abstractmethod
    def indexes(self, prefix: str = "") -> AsyncIterator[str]:
        """Likewise, the name of every index that has a member."""

    @abstractmethod
    async def claim(self, now: float, lease: float) -> list[str]:
        """Some of the logs due by `now`. Each is due again after `lease`, unless it is changed.

        While one part of a store is down, this goes on giving the logs of the others. A log
        that this process has not read or written since it got its due time may come 16 s late.
        """

    @abstractmethod
    async def bring_forward(self, prefix: str, now: float) -> None:
        """Every log with this prefix that is due later becomes due `now`."""

    @abstractmethod
    async def index_put(self, index: str, member: str, score: float | None) -> None:
        """Give a member its score, or with None take it out."""

    @abstractmethod
    async def index_page(
        self, index: str, limit: int | None = None, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        """Members and scores, highest first, and in reverse order of name where scores tie."""

    @abstractmethod
    def follow(self, name: str, wake: Wake) -> Callable[[], None]:
        """Call `wake` when another process appends to this log, or anyone changes this index.

        Returns the function that stops it. A change between this call and the following taking
        effect brings a wake-up too. Wake-ups may be needless, and in a fault they may be lost,
        so a follower also reads from time to time.
        """

    async def wake_followers(self, index: str) -> None:
        """Wake an index's followers in every process, by adding a member and removing it."""
        await self.index_put(index, "wake", 0)
        await self.index_put(index, "wake", None)

    @abstractmethod
    async def probe(self) -> None:
        """Raise `StoreUnavailable` if any part cannot write, confirm or deliver wake-ups."""

    @abstractmethod
    async def close(self) -> None: ...

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.close()


def check_format(found: int, where: str) -> None:
    if found > FORMAT:
        raise StoreError(
            f"{where} holds data in format {found}, from a newer Pegboard. "
            f"This one reads format {FORMAT}: upgrade it, or give it another --store."
        )


def older_server_runs(where: str) -> StoreError:
    """Each store looks for one's heartbeats before it marks itself with a newer format."""
    return StoreError(
        f"An older Pegboard is still running on {where}, so it cannot be upgraded. "
        "Stop every server that uses it, take a backup, and try again."
    )
