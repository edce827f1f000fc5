"""From what `--store` says to an open store."""

import re
from pathlib import Path

from pegboard.server.store.contract import Store, StoreError
from pegboard.server.store.sqlite import SqliteStore

# Taking localhost:6379 for a file's name would hide the mistake until the data was wanted.
_NOT_A_FILE = re.compile(r"|:memory:|(rediss?|sqlite)(:.*)?|(.*@)?([\w.-]+:\d+,?)+(/\d+)?")


async def open_store(address: str) -> Store:
    """`redis://…`, `rediss://…`, `unix://…`, `sqlite://PATH`, or just a file's path."""
    scheme, is_url, rest = address.partition("://")
    if is_url and scheme in ("redis", "rediss", "unix"):
        from pegboard.server.store.redis_opening import open_redis  # slow to import

        if re.search(r"[/?#].*@", rest.partition("password=")[0]) and scheme != "unix":
            # Part of the password would be taken for the host or the port, and shown in an error.
            raise StoreError(
                f"{without_password(address)} has a /, ? or # in its password. "
                "Write them as %2F, %3F and %23."
            )
        return await open_redis(address, without_password(address))
    if is_url and scheme == "sqlite" and rest:
        return SqliteStore(_file(rest))
    if is_url or _NOT_A_FILE.fullmatch(address):
        raise StoreError(
            f"{without_password(address)!r} is not a store. "
            "Give redis://HOST:PORT, or the path of an SQLite file."
        )
    return SqliteStore(_file(address))


def without_password(address: str) -> str:
    address = re.sub(r"^(\w+://|(?=.*:.*@.*:\d)).*@", r"\1…@", address)
    return re.sub(r"(?<=password=)[^&]*", "…", address)


def _file(path: str) -> Path:
    return Path(path).expanduser()
