"""Who you are on each server, remembered between runs.

Each name and each match has a file to itself, so two processes never overwrite each other's feed.
"""

import unicodedata
from collections.abc import Iterator, MutableMapping
from contextlib import suppress
from hashlib import sha256
from pathlib import Path
from shutil import copytree
from tempfile import TemporaryDirectory
from urllib.parse import quote, unquote, urlsplit

from pegboard.cli.home import home
from pegboard.cli.saved import Damaged, load, save

PRIVATE = "private"
_THIS_MACHINE = ("localhost", "127.0.0.1", "::1")


def folder_name(address: str, server_id: str) -> str:
    """The same for both of a server's ports, given as full addresses.

    The id alone would not do: any server can claim another's, and would be sent its tokens. For
    the same reason, a token that came by TLS is never offered without it.
    """
    parts = urlsplit(address if "://" in address else f"grpc://{address}")
    host = "localhost" if parts.hostname in _THIS_MACHINE else parts.hostname or ""
    is_secure = parts.scheme in ("grpcs", "https")
    digest = sha256(f"{host} {is_secure} {server_id}".encode()).hexdigest()[:16]
    return f"{host.replace(':', '_')[:60]}-{digest}"


def follow_into_tls(address: str, server_id: str) -> None:
    """A server that turns TLS on is the same server, so its players stay who they were."""
    addresses = address, address.rpartition("://")[2]
    secure, plain = (home() / "servers" / folder_name(each, server_id) for each in addresses)
    if plain.exists() and not secure.exists():
        # Renamed whole, so that another process never sees half. If it is first, its copy stands.
        with suppress(OSError), TemporaryDirectory(dir=plain.parent) as spare:
            copytree(plain, Path(spare, "copy")).rename(secure)


class Identities:
    """One server's."""

    def __init__(self, folder: str) -> None:
        self._folder = home() / "servers" / folder

    def tokens(self, name: str) -> list[str]:
        """The newest first. There are several if the name has been signed in more than once."""
        path = self.token_file(name)
        tokens = load(path).get("tokens", [])
        if not (isinstance(tokens, list) and all(isinstance(token, str) for token in tokens)):
            raise Damaged(path)
        return tokens

    def names(self) -> list[str]:
        return [str(load(file).get("name", "")) for file in self._folder.glob("*/token.json")]

    def remember(self, name: str, token: str) -> None:
        tokens = list(dict.fromkeys([token, *self.tokens(name)]))
        save(self.token_file(name), name=name, tokens=tokens)

    def follow_rename(self, old: str, new: str, token: str) -> None:
        """The old name still finds the player, so a script that gives it goes on working."""
        if token not in self.tokens(new):
            self.remember(new, token)
        if old != new and self._folder_of(self.last_name or "") == self._folder_of(old):
            self.last_name = new

    def token_file(self, name: str) -> Path:
        return self._folder_of(name) / "token.json"

    @property
    def last_name(self) -> str | None:
        """The person who last played here."""
        return str(load(self._folder / "last.json").get("name", "")) or None

    @last_name.setter
    def last_name(self, name: str) -> None:
        save(self._folder / "last.json", name=name)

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
        if not (saved := load(path := self._file(match_id))):
            raise KeyError(match_id)
        if not isinstance(pledged := saved.get("pledged"), dict):
            raise Damaged(path)
        return pledged

    def __setitem__(self, match_id: str, pledged: dict[str, str]) -> None:
        save(self._file(match_id), pledged=pledged)

    def __delitem__(self, match_id: str) -> None:
        self._file(match_id).unlink(missing_ok=True)

    def __iter__(self) -> Iterator[str]:
        return iter([unquote(file.stem) for file in self._folder.glob("*.json")])

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _file(self, match_id: str) -> Path:
        return self._folder / f"{quote(match_id, safe='')}.json"  # the server chose the id
