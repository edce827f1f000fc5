"""From a store to a file, and from a file to an empty store."""

import asyncio
import sqlite3
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from pegboard.server.admin.backup.file import Backup, BackupError, Log, Record, opened, writing
from pegboard.server.admin.backup.reading import Reading
from pegboard.server.admin.upgrade import data_format, forget_upgrades
from pegboard.server.common.background import Now
from pegboard.server.store import Store, StoreUnavailable, keys, open_store
from pegboard.server.store.contract import HEARTBEATS
from pegboard.server.store.heartbeats import LAPSE_SECONDS
from pegboard.server.store.opening import (
    UNFINISHED_RESTORE,
    open_even_half_restored,
    without_password,
)
from pegboard.server.store.server_id import SERVER_ID

_MOST_RECORDS = 500
_MOST_BYTES = 256 * 1024

Contents = Counter[str]
"""How many logs there are of each kind."""


async def back_up(address: str, path: Path) -> Contents:
    contents = Contents()
    async with await open_store(address, to_read=True) as store:
        try:
            found_format = await data_format(store)
            with writing(path, found_format) as write, Reading(store) as reading:
                async for record in reading.records():
                    write(record)
                    _count(contents, record)
                if not contents:  # most likely the wrong store, and it must not replace a good copy
                    raise BackupError(
                        f"{without_password(address)} is empty, so no backup was written. "
                        "Give the --store that the server has."
                    )
                if await data_format(store) != found_format:
                    raise BackupError(
                        "A server began to upgrade the store, so no backup was written. Try again."
                    )
        except OSError as error:
            raise BackupError(f"Cannot write {path}: {error.strerror or error}.") from None
        except sqlite3.Error as error:
            raise BackupError(f"A backup needs room in the temporary folder: {error}.") from None
        except StoreUnavailable as error:
            raise BackupError(f"No backup was written. Try again.\n{error}") from None
    return contents


async def restore(
    path: Path, address: str, now: Now = time.time, *, accept_data_loss: bool = False
) -> Contents:
    try:
        with opened(path) as backup:
            opening = open_even_half_restored(address, accept_data_loss=accept_data_loss)
            async with await opening as store:
                return await _fill(store, without_password(address), backup, now)
    except OSError as error:
        raise BackupError(f"Cannot read {path}: {error.strerror or error}.") from None
    except StoreUnavailable as error:
        raise BackupError(
            f"The restore did not finish. Run it again, once this is mended:\n{error}"
        ) from None


async def _fill(store: Store, where: str, backup: Backup, now: Now) -> Contents:
    if await keys.look_up(store, UNFINISHED_RESTORE) is None:
        await _check_unused(store, where, now)
    if await keys.take(store, UNFINISHED_RESTORE, backup.checksum) != backup.checksum:
        raise BackupError(
            f"{where} holds part of another backup. Restore that one again, or empty the store."
        )
    await forget_upgrades(store)
    contents = Contents()
    for batch in _in_batches(backup.records()):
        await asyncio.gather(
            *[
                store.put(*each) if isinstance(each, Log) else store.index_put(*each)
                for each in batch
            ]
        )
        for record in batch:
            _count(contents, record)
    await store.delete(UNFINISHED_RESTORE)
    return contents


async def _check_unused(store: Store, where: str, now: Now) -> None:
    async for name in store.logs():
        if name != SERVER_ID:
            raise BackupError(
                f"{where} is not empty, so nothing was restored. Give an empty --store. "
                "To replace an SQLite store, stop the server and move its folder away first."
            )
    for _, latest_beat in await store.index_page(HEARTBEATS, 1):
        if abs(now() - latest_beat) < LAPSE_SECONDS:
            raise BackupError(f"A server is running on {where}. Stop it, and then restore.")


def _in_batches(records: Iterable[Record]) -> Iterator[list[Record]]:
    batch: list[Record] = []
    size = 0
    for record in records:
        batch.append(record)
        size += len(record.copy.content) if isinstance(record, Log) else 0
        if len(batch) == _MOST_RECORDS or size > _MOST_BYTES:
            yield batch
            batch, size = [], 0
    yield batch


def _count(contents: Contents, record: Record) -> None:
    if isinstance(record, Log) and record.name != SERVER_ID:
        contents[record.name.partition("/")[0]] += 1
