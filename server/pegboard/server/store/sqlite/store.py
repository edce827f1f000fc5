"""The embedded store: one file, and nothing to install."""

from __future__ import annotations

import asyncio
import sqlite3
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, TypeVar

from pegboard.server.store import packing
from pegboard.server.store.batching import Batcher
from pegboard.server.store.contract import (
    EMPTY,
    HEARTBEATS,
    Copy,
    Entry,
    Head,
    Store,
    StoreUnavailable,
    Wake,
)
from pegboard.server.store.followers import Followers
from pegboard.server.store.sqlite.database import Database

T = TypeVar("T")
_Job = Callable[[], Any]
_Version = tuple[sqlite3.Connection, int]
"""It changes when another connection commits. Each connection counts for itself."""

_ENDS_AT = "name = ? AND length = ? AND last_id = ? AND packed IS NULL"
_PAGE = 1000


class SqliteStore(Store):
    """Meant for one process. A second is safe, but is noticed only at this one's next batch."""

    def __init__(self, path: Path, *, to_read: bool = False) -> None:
        self.path = path
        self._database = Database(path, to_read=to_read)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="sqlite")
        self._batcher: Batcher[_Job] = Batcher(self._run)
        self._followers = Followers()
        self._data_version = self._version_now()

    @property
    def _db(self) -> sqlite3.Connection:
        return self._database.connection

    async def append(self, log: str, head: Head, entry: Entry, due: float | None = None) -> bool:
        def job() -> bool:
            if head == EMPTY:
                moved = self._db.execute(
                    "INSERT OR IGNORE INTO logs VALUES (?, 1, ?, ?, NULL)", (log, entry.id, due)
                )
            else:
                moved = self._db.execute(
                    f"UPDATE logs SET length = length + 1, last_id = ?, due = ? WHERE {_ENDS_AT}",
                    (entry.id, due, log, *head),
                )
            if moved.rowcount:
                row = (log, head.length, *entry)
                self._db.execute("INSERT INTO entries VALUES (?, ?, ?, ?)", row)
                return True
            earlier = "SELECT 1 FROM entries WHERE log = ? AND position = ? AND id = ?"
            return bool(self._db.execute(earlier, (log, head.length, entry.id)).fetchone())

        return await self._do(job)

    async def set_due(self, log: str, head: Head, due: float | None) -> bool:
        update = f"UPDATE logs SET due = ? WHERE {_ENDS_AT}"
        return await self._do(lambda: self._db.execute(update, (due, log, *head)).rowcount == 1)

    async def read(self, log: str, start: int = 0) -> list[Entry]:
        return await self._do(lambda: self._read(log, start))

    async def pack(self, log: str, head: Head) -> bool:
        def job() -> bool:
            entries = self._read(log, 0)
            if not entries or Head(len(entries), entries[-1].id) != head:
                return False
            update = "UPDATE logs SET packed = ?, due = NULL WHERE name = ?"
            self._db.execute(update, (packing.pack(entries), log))
            self._db.execute("DELETE FROM entries WHERE log = ?", (log,))
            return True

        return await self._do(job)

    async def delete(self, log: str, head: Head | None = None) -> None:
        def job() -> None:
            where, values = (_ENDS_AT, (log, *head)) if head else ("name = ?", (log,))
            if self._db.execute(f"DELETE FROM logs WHERE {where}", values).rowcount:
                self._db.execute("DELETE FROM entries WHERE log = ?", (log,))

        await self._do(job)

    async def copy(self, log: str) -> Copy | None:
        def job() -> Copy | None:
            query = "SELECT packed, due FROM logs WHERE name = ?"
            for packed, due in self._db.execute(query, (log,)).fetchall():
                return Copy(packed or packing.pack(self._read(log, 0)), bool(packed), due)
            return None

        return await self._do(job)

    async def put(self, log: str, copy: Copy) -> None:
        def job() -> None:
            entries, packed = packing.unpack(copy.content), copy.content if copy.is_packed else None
            row = log, len(entries), entries[-1].id, None if packed else copy.due, packed
            self._db.execute("REPLACE INTO logs VALUES (?, ?, ?, ?, ?)", row)
            self._db.execute("DELETE FROM entries WHERE log = ?", (log,))
            rows = [] if packed else [(log, n, *entry) for n, entry in enumerate(entries)]
            self._db.executemany("INSERT INTO entries VALUES (?, ?, ?, ?)", rows)

        await self._do(job)

    def logs(self, prefix: str = "") -> AsyncIterator[str]:
        return self._names("logs", prefix)

    def indexes(self, prefix: str = "") -> AsyncIterator[str]:
        return self._names("members", prefix)

    async def claim(self, now: float, lease: float) -> list[str]:
        def job() -> list[str]:
            query = "SELECT name FROM logs WHERE due <= ? ORDER BY due LIMIT ?"
            names = [name for (name,) in self._db.execute(query, (now, _PAGE)).fetchall()]
            leases = [(now + lease, name) for name in names]
            self._db.executemany("UPDATE logs SET due = ? WHERE name = ?", leases)
            return names

        return await self._do(job)

    async def bring_forward(self, prefix: str, now: float) -> None:
        update = "UPDATE logs SET due = ? WHERE due > ? AND instr(name, ?) = 1"
        await self._rows(update, now, now, prefix)

    async def index_put(self, index: str, member: str, score: float | None) -> None:
        table = _table_of(index)
        if score is None:
            await self._rows(f"DELETE FROM {table} WHERE name = ? AND member = ?", index, member)
        else:
            await self._rows(f"REPLACE INTO {table} VALUES (?, ?, ?)", index, member, score)
        self._followers.wake(index)

    async def index_page(
        self, index: str, limit: int | None = None, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        member, score = after or ("", float("inf"))
        return await self._rows(
            f"""SELECT member, score FROM {_table_of(index)}
            WHERE name = ? AND (score, member) < (?, ?)
            ORDER BY score DESC, member DESC LIMIT ?""",
            *(index, score, member, -1 if limit is None else limit),
        )

    def follow(self, name: str, wake: Wake) -> Callable[[], None]:
        return self._followers.add(name, wake)

    async def probe(self) -> None:
        pass

    async def close(self) -> None:
        await self._batcher.close()
        self._thread.shutdown()
        self._database.close()

    def _read(self, log: str, start: int) -> list[Entry]:
        row = self._db.execute("SELECT packed FROM logs WHERE name = ?", (log,)).fetchone()
        if row and row[0]:
            return packing.unpack(row[0], start)
        query = "SELECT id, data FROM entries WHERE log = ? AND position >= ? ORDER BY position"
        return [Entry(*row) for row in self._db.execute(query, (log, start))]

    async def _names(self, table: str, prefix: str) -> AsyncIterator[str]:
        query = "SELECT DISTINCT name FROM {} WHERE name {} ? ORDER BY name LIMIT ?"
        comparison, name = ">=", prefix
        while rows := await self._rows(query.format(table, comparison), name, _PAGE):
            for (name,) in rows:
                if not name.startswith(prefix):
                    return
                yield name
            comparison = ">"

    async def _rows(self, query: str, *values: object) -> list[Any]:
        return await self._do(lambda: self._db.execute(query, values).fetchall())

    def _do(self, job: Callable[[], T]) -> asyncio.Future[T]:
        return self._batcher.submit(job)

    async def _run(self, jobs: list[_Job]) -> list[Any]:
        loop = asyncio.get_running_loop()
        results, version = await loop.run_in_executor(self._thread, self._transact, jobs)
        if version != self._data_version:  # another process has written
            self._data_version = version
            self._followers.wake_all()
        return results

    def _transact(self, jobs: list[_Job]) -> tuple[list[Any], _Version]:
        """A fault in one job, such as a damaged log, must not fail the rest of its batch."""
        try:
            outcome = self._database.transact(
                lambda: ([job() for job in jobs], self._version_now())
            )
        except StoreUnavailable:
            raise
        except Exception as error:  # all were rolled back, so run each by itself
            results = [error] if len(jobs) == 1 else [self._transact([job])[0][0] for job in jobs]
            return results, self._data_version
        self._database.checkpoint_if_due()
        return outcome

    def _version_now(self) -> _Version:
        return self._db, self._db.execute("PRAGMA data_version").fetchone()[0]


def _table_of(index: str) -> str:
    return "heartbeats" if index == HEARTBEATS else "members"
