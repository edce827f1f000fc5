"""What a backup must remember as it goes. It is on disk, so memory does not grow with the store."""

import sqlite3
from collections.abc import Iterator


class DiskDict:
    def __init__(self) -> None:
        # With no name, it is a temporary file that goes when it is closed or its process dies.
        self._db = sqlite3.connect("")
        self._db.execute("CREATE TABLE notes (name TEXT PRIMARY KEY, value BLOB) WITHOUT ROWID")

    def __setitem__(self, name: str, value: bytes) -> None:
        self._db.execute("REPLACE INTO notes VALUES (?, ?)", (name, value))

    def __contains__(self, name: str) -> bool:
        return self.get(name) is not None

    def get(self, name: str) -> bytes | None:
        row = self._db.execute("SELECT value FROM notes WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def items(self) -> Iterator[tuple[str, bytes]]:
        return self._db.execute("SELECT name, value FROM notes")

    def close(self) -> None:
        self._db.close()
