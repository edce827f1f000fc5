"""A finished log as one value: each entry's size, id and data in a row, compressed with zlib."""

import struct
import zlib
from collections.abc import Iterable

from pegboard.server.store.contract import ID_SIZE, Entry

_HEADER = struct.Struct(f">I{ID_SIZE}s")


def pack(entries: Iterable[Entry]) -> bytes:
    return zlib.compress(b"".join([_HEADER.pack(len(e.data), e.id) + e.data for e in entries]))


def unpack(packed: bytes, start: int = 0) -> list[Entry]:
    """From that entry on."""
    data = zlib.decompress(packed)
    entries = []
    position = 0
    while position < len(data):
        size, entry_id = _HEADER.unpack_from(data, position)
        position += _HEADER.size + size
        if start:
            start -= 1
        else:
            entries.append(Entry(entry_id, data[position - size : position]))
    if position > len(data):
        raise ValueError("The last entry is cut off.")
    return entries
