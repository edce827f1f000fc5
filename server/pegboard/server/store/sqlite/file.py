"""Making or opening the embedded store's file."""

import sqlite3
import time
from pathlib import Path

from pegboard.server.store.contract import (
    FORMAT,
    HEARTBEATS,
    SECONDS_TO_SEE_A_HEARTBEAT,
    StoreError,
    check_format,
    older_server_runs,
)
from pegboard.server.store.sqlite import stamps

_OLDEST = (3, 15)  # the first to compare (score, member) as one value
_APPLICATION_ID = int.from_bytes(b"PEGB")
_SCHEMA = (
    """CREATE TABLE logs (
        name TEXT PRIMARY KEY, length INTEGER NOT NULL, last_id BLOB NOT NULL, due REAL, packed BLOB
    )""",
    "CREATE INDEX logs_by_due ON logs (due) WHERE due IS NOT NULL",
    """CREATE TABLE entries (
        log TEXT, position INTEGER, id BLOB NOT NULL, data BLOB NOT NULL,
        PRIMARY KEY (log, position)
    ) WITHOUT ROWID""",
    """CREATE TABLE members (
        name TEXT, member TEXT, score REAL NOT NULL, PRIMARY KEY (name, member)
    ) WITHOUT ROWID""",
    "CREATE INDEX members_by_score ON members (name, score, member)",
    f"PRAGMA application_id = {_APPLICATION_ID}",
    f"PRAGMA user_version = {FORMAT}",
)
# Heartbeats are all that an idle server writes. They get one page and no index, so that a copy of
# the file is sound even if it is made while they change.
_ADDED_IN_FORMAT_2 = (
    "CREATE TABLE heartbeats (name TEXT, member TEXT PRIMARY KEY, score REAL) WITHOUT ROWID",
    f"INSERT INTO heartbeats SELECT * FROM members WHERE name = '{HEARTBEATS}'",
    f"DELETE FROM members WHERE name = '{HEARTBEATS}'",
    *stamps.SCHEMA,
)
_SETTINGS = (
    "PRAGMA synchronous = FULL",
    "PRAGMA fullfsync = ON",  # on macOS, a plain fsync stops at the drive's cache
    "PRAGMA wal_autocheckpoint = 0",  # `Database` makes the checkpoints
)
_TRIES_FOR_THE_LOCK = 100


def connect(path: Path, *, to_read: bool) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST:
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Pegboard needs 3.15 or later. "
            "Use another Python, or Redis."
        )
    try:
        if to_read and not path.exists():
            raise StoreError(f"There is no store at {path}. Give the --store that the server has.")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds every live match's cards
        # In full, or some builds of SQLite would take file:NAME for a URI, and open another file.
        db = sqlite3.connect(path.absolute(), isolation_level=None, check_same_thread=False)
        try:
            _prepare(db, path, to_read=to_read)
        except BaseException:
            db.close()
            raise
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot use {path} as a store: {error}.") from error
    return db


def _prepare(db: sqlite3.Connection, path: Path, *, to_read: bool) -> None:
    for setting in _SETTINGS:
        db.execute(setting)
    _create_unless(db, "SELECT 1 FROM sqlite_master", _SCHEMA)
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise StoreError(f"{path} is another program's database. Give --store another file.")
    check_format(found := db.execute("PRAGMA user_version").fetchone()[0], str(path))
    if not to_read:
        if found < FORMAT:
            _check_unused(db, path)
            db.execute(f"PRAGMA user_version = {FORMAT}")
        _create_unless(db, "SELECT 1 FROM sqlite_master WHERE name = 'stamp'", _ADDED_IN_FORMAT_2)
        _use_wal(db)
    db.execute("SELECT 1 FROM logs").fetchone()  # this opens the WAL


def _check_unused(db: sqlite3.Connection, path: Path) -> None:
    """Format 1 keeps its heartbeats among the members of other indexes."""
    query = "SELECT max(score) FROM members WHERE name = ?"
    latest = db.execute(query, (HEARTBEATS,)).fetchone()
    if abs(time.time() - (latest[0] or 0)) < SECONDS_TO_SEE_A_HEARTBEAT:
        time.sleep(SECONDS_TO_SEE_A_HEARTBEAT)
        if db.execute(query, (HEARTBEATS,)).fetchone() not in (latest, (None,)):
            raise older_server_runs(str(path))


def _create_unless(db: sqlite3.Connection, exists: str, statements: tuple[str, ...]) -> None:
    with db:
        if not db.execute(exists).fetchone():  # a backup must not wait for a busy server's lock
            db.execute("BEGIN IMMEDIATE")
            if not db.execute(exists).fetchone():
                for statement in statements:
                    db.execute(statement)


def _use_wal(db: sqlite3.Connection) -> None:
    """SQLite does not wait for the lock here, and another process may be making the same file."""
    for tries_left in reversed(range(_TRIES_FOR_THE_LOCK)):
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            primary_code = error.sqlite_errorcode & 0xFF
            if primary_code != sqlite3.SQLITE_BUSY or not tries_left:
                raise
            time.sleep(0.02)
