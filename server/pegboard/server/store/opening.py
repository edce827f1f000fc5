"""From what `--store` says to an open store."""

import re
from pathlib import Path

from pegboard.server.store.contract import Store, StoreError, StoreUnavailable
from pegboard.server.store.sqlite.store import SqliteStore

# Taking localhost:6379 for a file's name would hide the mistake until the data was wanted.
_NOT_A_FILE = re.compile(r"|:memory:|(rediss?|sqlite)(:.*)?|(.*@)?([\w.-]+:\d+,?)+(/\d+)?")
_BEFORE_A_DRIVE = re.compile(r"^/(?=[A-Za-z]:[/\\])")  # as a URL spells it: sqlite:///C:/club

UNFINISHED_RESTORE = "restore/unfinished"
"""A restore writes this key first and deletes it last."""


async def open_store(address: str, *, to_read: bool = False) -> Store:
    """`redis://…`, `rediss://…`, `unix://…`, `sqlite://PATH`, or just a file's path."""
    store = await open_even_half_restored(address, to_read=to_read)
    try:
        if await store.read(UNFINISHED_RESTORE):
            raise StoreError(
                f"{without_password(address)} holds part of a backup, whose restore has not "
                "finished. If it was stopped, run the same `pegboard-server restore` again."
            )
    except BaseException as error:
        await store.close()
        if isinstance(error, StoreUnavailable):
            raise StoreError(f"Cannot use {without_password(address)}.\n{error}") from None
        raise
    return store


async def open_even_half_restored(address: str, *, to_read: bool = False) -> Store:
    scheme, is_url, rest = address.partition("://")
    if is_url and scheme in ("redis", "rediss", "unix"):
        from pegboard.server.store.redis.opening import open_redis  # slow to import

        if re.search(r"[/?#].*@", rest.partition("password=")[0]) and scheme != "unix":
            # Part of the password would be taken for the host or the port, and shown in an error.
            raise StoreError(
                f"{without_password(address)} has a /, ? or # in its password. "
                "Write them as %2F, %3F and %23."
            )
        return await open_redis(address, without_password(address), to_read=to_read)
    if is_url and scheme == "sqlite" and rest:
        return _open_file(_BEFORE_A_DRIVE.sub("", rest), to_read=to_read)
    if is_url or _NOT_A_FILE.fullmatch(address):
        raise StoreError(
            f"{without_password(address)!r} is not a store. "
            "Give redis://HOST:PORT, or the path of an SQLite file."
        )
    return _open_file(address, to_read=to_read)


def without_password(address: str) -> str:
    address = re.sub(r"^(\w+://|(?=.*:.*@.*:\d)).*@", r"\1…@", address)
    return re.sub(r"(?<=password=)[^&]*", "…", address)


def _open_file(name: str, *, to_read: bool) -> Store:
    try:
        path = Path(name).expanduser()
    except RuntimeError:
        raise StoreError(f"Cannot find the home folder in {name}. Give the full path.") from None
    return SqliteStore(path, to_read=to_read)
