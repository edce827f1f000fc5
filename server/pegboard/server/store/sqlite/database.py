"""The open SQLite file: transactions, checkpoints, and what to do if the file is taken away.

SQLite commits to a write-ahead log (the WAL) beside the file, and a checkpoint copies those commits
into the file. Before 3.51.3, a checkpoint that starts during another process's commit can corrupt
the file. So automatic checkpoints are off, and each of ours runs while a second connection holds
the write lock. The one that SQLite makes on closing has the whole file locked, and is safe.
"""

import os
import sqlite3
import tempfile
import time
from collections.abc import Callable
from contextlib import closing, suppress
from pathlib import Path
from typing import TypeVar

import structlog

from pegboard.server.store.contract import StoreError, StoreUnavailable
from pegboard.server.store.sqlite import stamps
from pegboard.server.store.sqlite.file import connect

T = TypeVar("T")

log = structlog.get_logger()

CHECKPOINT_SECONDS = 2
_CHECKPOINT_CHANGES = 1000
"""A busy server checkpoints sooner, since it costs more to lengthen the WAL than to reuse it."""


class Database:
    def __init__(self, path: Path, *, to_read: bool) -> None:
        """One that is only to be read never keeps a server waiting for the write lock."""
        self._path = Path(os.path.realpath(path))
        self._names = [f"{self._path}{suffix}" for suffix in ("", "-wal", "-shm")]
        self._to_read = to_read
        self._why_stopped = ""
        stamps.check_wal_left_behind(self._path)
        self._open()

    def transact(self, work: Callable[[], T]) -> T:
        """Raises `StoreUnavailable`. A server's heartbeat calls this even when nobody plays."""
        try:
            while not self._why_stopped:
                with self.connection:
                    self.connection.execute("BEGIN" if self._to_read else "BEGIN IMMEDIATE")
                    if self._to_read or self._is_in_place():
                        return work()
                self._recover()
        except (OSError, sqlite3.OperationalError) as error:
            raise StoreUnavailable(f"SQLite: {error}") from error
        raise StoreUnavailable(self._why_stopped)

    def checkpoint_if_due(self) -> None:
        if self._to_read:
            return
        changes = self.connection.total_changes
        if time.monotonic() >= self._checkpoint_at or changes >= self._checkpoint_changes:
            self._try_to_checkpoint()

    def close(self) -> None:
        if not self._to_read:
            with suppress(StoreUnavailable, sqlite3.Error):
                self.transact(lambda: None)  # to rescue a file that has only just gone
                self._try_to_checkpoint()
        self._close_connections()

    def _try_to_checkpoint(self) -> None:
        self._checkpoint_at = time.monotonic() + CHECKPOINT_SECONDS
        self._checkpoint_changes = self.connection.total_changes + _CHECKPOINT_CHANGES
        # If this fails, the commits are still safe in the WAL, and the next try copies them.
        with suppress(OSError, sqlite3.Error):
            with self._lock:
                self._lock.execute("BEGIN IMMEDIATE")
                is_whole = self._is_in_place() and self._checkpoint()
                stamp = stamps.current(self.connection)
            # Only here, since looking at the WAL before each commit adds a tenth to its cost.
            self._has_lost_wal = [_inode(name) for name in self._names[1:]] != self._inodes[1:]
            if is_whole:
                stamps.renew(self.connection, stamp)

    def _open(self) -> None:
        self.connection = self._lock = connect(self._path, to_read=self._to_read)
        if not self._to_read:
            self._lock = connect(self._path, to_read=True)
            self._inodes = [_inode(name) for name in self._names]
            self._modified_ns, self._has_lost_wal = 0, False
            self._try_to_checkpoint()

    def _close_connections(self) -> None:
        self._lock.close()
        self.connection.close()

    def _checkpoint(self) -> bool:
        """Returns whether it copied everything: it does not wait for a reader."""
        is_busy, frames, copied = self.connection.execute("PRAGMA wal_checkpoint").fetchone()
        return not is_busy and frames == copied

    def _is_in_place(self) -> bool:
        """Whether a restart would find what is written now. The caller holds the write lock."""
        try:
            file = self._path.stat()
        except (FileNotFoundError, NotADirectoryError):
            return False
        if file.st_ino != self._inodes[0] or self._has_lost_wal:
            return False
        if file.st_mtime_ns != self._modified_ns:
            if not stamps.wal_continues(self._path, self.connection):
                return False
            self._modified_ns = file.st_mtime_ns
        return True

    def _recover(self) -> None:
        with self._lock:
            self._lock.execute("BEGIN IMMEDIATE")
            found = _inode(self._path)
            if found == self._inodes[0] and not stamps.wal_continues(self._path, self.connection):
                self._give_up_overwritten_file()
            elif found is None or found == self._inodes[0]:
                self._rescue_to(self._path)
                stamps.name_successor(self._lock, _inode(self._path))
                log.warning("store_file_put_back", path=str(self._path))
            elif not stamps.is_successor(self._lock, found):  # or another process has put it back
                rescued = Path(f"{self._path}.rescued-{time.strftime('%Y-%m-%d-%H%M%S')}")
                self._rescue_to(rescued)
                self._stop(f"was replaced. What it held until then is in {rescued}.")
        self._close_connections()
        try:
            if not self._why_stopped:
                self._open()
        except StoreError as error:
            self._stop(f"was taken away and put back, but did not open again. {error}")

    def _rescue_to(self, target: Path) -> None:
        """A file that has been deleted or moved can still be read by whoever has it open."""
        self._checkpoint()  # so that a file that was moved is whole too
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, partial = tempfile.mkstemp(".partial", ".rescue.", target.parent)  # mode 600
        os.close(handle)
        try:
            with closing(sqlite3.connect(partial)) as copy:
                copy.execute("PRAGMA fullfsync = ON")
                self.connection.backup(copy)
            self._remove_own_wal()
            Path(partial).replace(target)
        finally:
            Path(partial).unlink(missing_ok=True)

    def _give_up_overwritten_file(self) -> None:
        if _inode(wal := self._names[1]) == self._inodes[1]:
            os.truncate(wal, 0)  # or closing would checkpoint it into the other data
        self._remove_own_wal()
        self._stop("was overwritten. What it held is now only in its backups.")

    def _remove_own_wal(self) -> None:
        """SQLite would apply it to whichever file next has this name, and so corrupt that file."""
        for name, inode in zip(self._names[1:], self._inodes[1:], strict=True):
            if _inode(name) == inode:
                Path(name).unlink()

    def _stop(self, what_happened: str) -> None:
        self._why_stopped = (
            f"{self._path} {what_happened} Stop the server, put the file that you want "
            "in that place, and start it again."
        )
        log.error("store_file_replaced", cause=self._why_stopped)


def _inode(path: str | Path) -> int | None:
    try:
        return Path(path).stat().st_ino
    except (FileNotFoundError, NotADirectoryError):
        return None
