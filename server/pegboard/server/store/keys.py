"""Contested things: a name, a token or a join code is a log of one entry. The first append wins."""

from pegboard.server.store.contract import EMPTY, Head, Store, new_entry


async def take(store: Store, key: str, value: bytes, expires_at: float | None = None) -> bytes:
    """Give the key this value unless it has one. Returns the value that it has now."""
    entry = new_entry(value)
    while not await store.append(key, EMPTY, entry, expires_at):
        if entries := await store.read(key):
            return entries[0].data
    return value


async def look_up(store: Store, key: str) -> bytes | None:
    entries = await store.read(key)
    return entries[0].data if entries else None


async def release(store: Store, key: str, value: bytes) -> None:
    """Free the key, unless it has passed to another value."""
    entries = await store.read(key)
    if entries and entries[0].data == value:
        await store.delete(key, Head(1, entries[0].id))
