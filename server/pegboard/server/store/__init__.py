"""Logs, due times and indexes, on Redis or SQLite. The store knows no cribbage."""

from pegboard.server.store.contract import (
    EMPTY,
    Copy,
    Entry,
    Head,
    Store,
    StoreError,
    StoreUnavailable,
    new_entry,
)
from pegboard.server.store.opening import open_store

__all__ = [
    "EMPTY",
    "Copy",
    "Entry",
    "Head",
    "Store",
    "StoreError",
    "StoreUnavailable",
    "new_entry",
    "open_store",
]
