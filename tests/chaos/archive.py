"""The store as it is left, read past the servers."""

import asyncio
from dataclasses import dataclass

from pegboard.server.ratings.log_pb2 import RatingEntry
from pegboard.server.store import Entry, open_store, packing


@dataclass
class Archive:
    matches: dict[str, list[Entry]]
    unpacked: set[str]
    """The matches that are still being played, or still owe something."""
    ratings: dict[str, list[RatingEntry]]
    histories: dict[str, list[str]]


async def read_archive(address):
    async with await open_store(address, to_read=True) as store:
        copies = await _read_all(store.logs, "match/", store.copy)
        ratings = await _read_all(store.logs, "rating/", store.read)
        histories = await _read_all(store.indexes, "history/", store.index_page)
    return Archive(
        {match: packing.unpack(copy.content) for match, copy in copies.items()},
        {match for match, copy in copies.items() if not copy.is_packed},
        {player: [RatingEntry.FromString(e.data) for e in log] for player, log in ratings.items()},
        {player: [match for match, _ in rows] for player, rows in histories.items()},
    )


async def _read_all(names_with, prefix, read):
    found, names = {}, list({name async for name in names_with(prefix)})
    for start in range(0, len(names), 100):
        batch = names[start : start + 100]
        values = await asyncio.gather(*map(read, batch))
        found.update(zip([name.removeprefix(prefix) for name in batch], values, strict=True))
    return found
