"""Making or opening the embedded store's file."""

import sqlite3
from pathlib import Path

from pegboard.server.store.contract import FORMAT, StoreError, check_format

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


def connect(path: Path, *, must_exist: bool) -> sqlite3.Connection:
    if sqlite3.sqlite_version_info < _OLDEST:
        raise StoreError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Pegboard needs 3.15 or later. "
            "Use another Python, or Redis."
        )
    try:
        if must_exist and not path.exists():
            raise StoreError(f"There is no store at {path}. Give the --store that the server has.")
        path.parent.mkdir(parents=True, exist_ok=True)
        if not path.exists():
            path.touch(mode=0o600)  # it holds every live match's cards
        # In full, or some builds of SQLite would take file:NAME for a URI, and open another file.
        db = sqlite3.connect(path.absolute(), isolation_level=None, check_same_thread=False)
        try:
            _prepare(db, path, to_read=must_exist)
        except BaseException:
            db.close()
            raise
    except (OSError, sqlite3.Error) as error:
        raise StoreError(f"Cannot use {path} as a store: {error}.") from error
    return db


def _prepare(db: sqlite3.Connection, path: Path, *, to_read: bool) -> None:
    with db:
        if _is_new(db):  # a backup must not have to wait for a busy server's lock
            db.execute("BEGIN IMMEDIATE")
            if _is_new(db):
                for statement in _SCHEMA:
                    db.execute(statement)
    if db.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION_ID:
        raise StoreError(f"{path} is another program's database. Give --store another file.")
    check_format(found := db.execute("PRAGMA user_version").fetchone()[0], str(path))
    if found < FORMAT and not to_read:
        db.execute(f"PRAGMA user_version = {FORMAT}")
    db.execute("PRAGMA journal_mode = WAL")
    db.execute("PRAGMA synchronous = FULL")
    db.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive's cache


def _is_new(db: sqlite3.Connection) -> bool:
    return not db.execute("SELECT 1 FROM sqlite_master").fetchone()
