"""Who you are on each server, remembered between runs.

Each name and each match has a file to itself, so two processes never overwrite each other's news.
"""

import json
import unicodedata
from collections.abc import Iterator, MutableMapping
from hashlib import sha256
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from pegboard.cli.errors import Mistake
from pegboard.cli.home import home, write_privately


class Identities:
    """One server's. With no address, the private server's."""

    def __init__(self, address: str | None) -> None:
        self._folder = home() / "servers" / quote(address or "private", safe="").replace("%3A", "_")

    def tokens(self, name: str) -> list[str]:
        """The newest first. There are several if the address has had several servers."""
        path = self.token_file(name)
        tokens = _read(path).get("tokens", [])
        if not (isinstance(tokens, list) and all(isinstance(token, str) for token in tokens)):
            raise _damaged(path)
        return tokens

    def remember(self, name: str, token: str) -> None:
        tokens = list(dict.fromkeys([token, *self.tokens(name)]))
        write_privately(self.token_file(name), json.dumps({"name": name, "tokens": tokens}))

    def token_file(self, name: str) -> Path:
        return self._folder_of(name) / "token.json"

    @property
    def last_name(self) -> str | None:
        """The person who last played here."""
        return str(_read(self._folder / "last.json").get("name", "")) or None

    @last_name.setter
    def last_name(self, name: str) -> None:
        write_privately(self._folder / "last.json", json.dumps({"name": name}))

    def pledges(self, name: str) -> "SavedPledges":
        return SavedPledges(self._folder_of(name) / "pledges")

    def _folder_of(self, name: str) -> Path:
        key = " ".join(unicodedata.normalize("NFKC", name).casefold().split())
        return self._folder / sha256(key.encode(errors="replace")).hexdigest()[:16]


class SavedPledges(MutableMapping[str, dict[str, str]]):
    """What the server promised of each unfinished match's deals, for `Client.play`."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def __getitem__(self, match_id: str) -> dict[str, str]:
        if pledged := _read(self._file(match_id)):
            return pledged
        raise KeyError(match_id)

    def __setitem__(self, match_id: str, pledged: dict[str, str]) -> None:
        write_privately(self._file(match_id), json.dumps(pledged))

    def __delitem__(self, match_id: str) -> None:
        self._file(match_id).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[str]:
        return iter([unquote(file.stem) for file in self._folder.glob("*.json")])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _file(self, match_id: str) -> Path:
        return self._folder / f"{quote(match_id, safe='')}.json"  # the server chose the id


def _read(path: Path) -> dict[str, Any]:
    try:
        saved = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except ValueError:
        raise _damaged(path) from None
    if not isinstance(saved, dict):
        raise _damaged(path)
    return saved


def _damaged(path: Path) -> Mistake:
    return Mistake(f"{path} is damaged. Restore it from a backup, or delete it to start afresh.")
