"""Whether a WAL belongs to the file beside it. SQLite does not check, and a wrong one corrupts.

The database holds a random stamp, which is renewed after each checkpoint. So the WAL always has
the newest stamp, and the file alone has that stamp or the one before it. A file with any other
stamp has been copied over the file that the WAL was written for.
"""

import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from pegboard.server.store.contract import StoreError

_UNSTAMPED = 0
SCHEMA = (
    "CREATE TABLE stamp (previous INTEGER NOT NULL, current INTEGER NOT NULL, successor TEXT)",
    f"INSERT INTO stamp VALUES ({_UNSTAMPED}, random(), NULL)",
)


def current(db: sqlite3.Connection) -> int:
    return _read(db)[1]


def renew(db: sqlite3.Connection, stamp: int) -> None:
    """Unless another process has renewed that stamp already."""
    update = "UPDATE stamp SET previous = current, current = random() WHERE current = ?"
    db.execute(update, (stamp,))


def wal_continues(path: Path, db: sqlite3.Connection) -> bool:
    """`db` is a connection to the file, which reads through the WAL."""
    expected = _read(db)
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)) as file_alone:
            return current(file_alone) in expected
    except sqlite3.Error as error:
        # A checkpoint that was cut short can leave the file unreadable without its WAL.
        return error.sqlite_errorcode != sqlite3.SQLITE_NOTADB


def check_wal_left_behind(path: Path) -> None:
    """A server that is killed leaves its WAL, and its host may then put an older copy back."""
    with suppress(OSError, sqlite3.Error):  # there is no WAL, or opening will report the fault
        if not (Path(f"{path}-wal").stat().st_size and path.stat().st_size):
            return
        # Read-only, so that closing does not checkpoint.
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            db.execute("BEGIN")
            if not wal_continues(path, db):
                raise StoreError(
                    f"{path}-wal belongs to the file that had the name {path.name} before this "
                    f"one, and would damage it. Stop any server on it, and delete {path.name}-wal "
                    f"and {path.name}-shm."
                )


def name_successor(db: sqlite3.Connection, inode: int | None) -> None:
    """Tell the other processes that still have a lost file open which file has its data now."""
    db.execute("UPDATE stamp SET successor = ?", (str(inode),))


def is_successor(db: sqlite3.Connection, inode: int) -> bool:
    return bool(db.execute("SELECT 1 FROM stamp WHERE successor = ?", (str(inode),)).fetchall())


def _read(db: sqlite3.Connection) -> tuple[int, int]:
    if not db.execute("SELECT 1 FROM sqlite_master WHERE name = 'stamp'").fetchall():
        return _UNSTAMPED, _UNSTAMPED
    [(previous, newest)] = db.execute("SELECT previous, current FROM stamp").fetchall()
    return previous, newest
