"""From what `--store` says to an open store."""

import re
from pathlib import Path

from pegboard.server.store.contract import Store, StoreError, StoreUnavailable
from pegboard.server.store.sqlite.store import SqliteStore

# Taking localhost:6379 for a file's name would hide the mistake until the data was wanted.
_NOT_A_FILE = re.compile(r"|:memory:|(rediss?|sqlite)(:.*)?|(.*@)?([\w.-]+:\d+,?)+(/\d+)?")
_BEFORE_A_DRIVE = re.compile(r"^/(?=[A-Za-z]:[/\\])")  # as a URL spells it: sqlite:///C:/club
_SECRETS = (
    r"^(\w+://|).*password=.*@.*",  # it is unclear where this password begins or ends
    r"^(\w+://|(?=.*:.*@.*:\d)).*(?=@)",
    r"(password=).*",
    r"^(rediss?://)[^@\[:]*:(?!\d+(?:[,/?]|$))[^@]*$",  # a password with no host after it
)

UNFINISHED_RESTORE = "restore/unfinished"
"""A restore writes this key first and deletes it last."""


async def open_store(
    address: str, *, to_read: bool = False, accept_data_loss: bool = False
) -> Store:
    """`redis://…`, `rediss://…`, `unix://…`, `sqlite://PATH`, or just a file's path."""
    store = await open_even_half_restored(
        address, to_read=to_read, accept_data_loss=accept_data_loss
    )
    store.address = address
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


async def open_even_half_restored(
    address: str, *, to_read: bool = False, accept_data_loss: bool = False
) -> Store:
    scheme, is_url, rest = address.partition("://")
    if is_url and scheme in ("redis", "rediss", "unix"):
        from pegboard.server.store.redis.opening import open_redis  # slow to import

        shown_as = without_password(address)
        return await open_redis(
            address, shown_as, to_read=to_read, accept_data_loss=accept_data_loss
        )
    if is_url and scheme == "sqlite" and rest:
        return _open_file(_BEFORE_A_DRIVE.sub("", rest), to_read=to_read)
    if is_url or _NOT_A_FILE.fullmatch(address):
        raise StoreError(
            f"{without_password(address)!r} is not a store. "
            "Give redis://HOST:PORT, or the path of an SQLite file."
        )
    return _open_file(address, to_read=to_read)


def without_password(address: str) -> str:
    for secret in _SECRETS:
        address = re.sub(secret, r"\1…", address, count=1, flags=re.DOTALL)
    return address


def _open_file(name: str, *, to_read: bool) -> Store:
    try:
        path = Path(name).expanduser()
    except RuntimeError:
        raise StoreError(f"Cannot find the home folder in {name}. Give the full path.") from None
    return SqliteStore(path, to_read=to_read)
