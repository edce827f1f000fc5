"""The backup file: a header, records, an end mark, and the SHA-256 of all those.

Numbers are big-endian. Each record is a kind, a number, two sizes, a name and its data:

    L  a log           when it is due, or NaN   its entries, as `packing` writes them
    P  a packed log    NaN                      the same
    I  an index's row  the score                the member
"""

import math
import os
import struct
import tempfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import BinaryIO, NamedTuple

from pegboard.server.store import Copy, packing
from pegboard.server.store.contract import FORMAT

VERSION = 1

_MAGIC = b"Pegboard backup\n"
_END = b"\nEnd of backup\n"
_HEADER = struct.Struct(f">{len(_MAGIC)}sHH")
"""The file's version, and the format of the stored data in it."""
_RECORD = struct.Struct(">cdHI")
_DIGEST_SIZE = sha256().digest_size
_CHUNK = 1 << 20


class BackupError(Exception):
    """The message says what to do."""


class Log(NamedTuple):
    name: str
    copy: Copy


class Row(NamedTuple):
    name: str
    member: str
    score: float


Record = Log | Row


@contextmanager
def writing(path: Path, data_format: int = FORMAT) -> Iterator[Callable[[Record], None]]:
    """Gives the function that adds a record. The file gets its name only once it is whole."""
    target = Path(os.path.realpath(path))
    if target.exists() and not _is_a_backup(target):
        raise BackupError(f"{path} is there already, and is not a backup. Give another name.")
    # Only its owner can read a file from mkstemp.
    handle, partial = tempfile.mkstemp(".partial", f".{target.name[:50]}.", target.parent)
    try:
        with os.fdopen(handle, "wb") as file:
            digest = sha256()

            def write(data: bytes) -> None:
                digest.update(data)
                file.write(data)

            write(_HEADER.pack(_MAGIC, VERSION, data_format))
            yield lambda record: write(_encode(record))
            write(_END)
            file.write(digest.digest())
            file.flush()
            os.fsync(handle)
        Path(partial).replace(target)
    finally:
        Path(partial).unlink(missing_ok=True)
    with suppress(OSError):  # Windows cannot open a folder, and has no need to
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class Backup:
    def __init__(self, file: BinaryIO, name: str) -> None:
        """Reads it all, and raises `BackupError` unless it is whole and sound."""
        self._file, self._name = file, name
        self._end = file.seek(0, os.SEEK_END) - len(_END) - _DIGEST_SIZE
        self._check_header()
        self.checksum = self._checksum()
        for record in self.records():
            if isinstance(record, Log) and not is_whole(record.copy):
                raise self._damaged()

    def records(self) -> Iterator[Record]:
        self._file.seek(0)
        digest, left = sha256(self._file.read(_HEADER.size)), self._end - _HEADER.size

        def read(size: int) -> bytes:
            nonlocal left
            if size > left or len(data := self._file.read(size)) < size:
                raise self._damaged()
            left -= size
            digest.update(data)
            return data

        while left:
            kind, number, name_size, size = _RECORD.unpack(read(_RECORD.size))
            try:
                record = _decode(kind, number, read(name_size).decode(), read(size))
            except ValueError:
                raise self._damaged() from None
            yield record
        digest.update(_END)
        if digest.digest() != self.checksum:  # it has changed since it was checked
            raise self._damaged()

    def _check_header(self) -> None:
        self._file.seek(0)
        header = self._file.read(_HEADER.size)
        if not header:
            raise BackupError(f"{self._name} is empty. Use another copy of the backup.")
        if not _MAGIC.startswith(header[: len(_MAGIC)]):
            raise self._not_a_backup(header + self._file.read(100))
        if len(header) < _HEADER.size:
            raise self._cut_off()
        _, version, data_format = _HEADER.unpack(header)
        if version > VERSION or data_format > FORMAT:
            raise BackupError(
                f"{self._name} is from a newer Pegboard (file version {version}, data format "
                f"{data_format}), or is damaged. Upgrade Pegboard, or use another backup."
            )

    def _checksum(self) -> bytes:
        self._file.seek(max(self._end, _HEADER.size))
        if self._end < _HEADER.size or self._file.read(len(_END)) != _END:
            raise self._cut_off()
        stated, digest = self._file.read(), sha256()
        self._file.seek(0)
        for start in range(0, self._end, _CHUNK):
            digest.update(self._file.read(min(_CHUNK, self._end - start)))
        digest.update(_END)
        if digest.digest() != stated:
            raise self._damaged()
        return stated

    def _not_a_backup(self, start: bytes) -> BackupError:
        if start.startswith((b"\x1f\x8b", b"PK\x03\x04", b"\x28\xb5\x2f\xfd", b"\xfd7zXZ", b"BZh")):
            return BackupError(f"{self._name} is compressed. Unpack it, and restore what is in it.")
        if _MAGIC.strip() in start.replace(b"\0", b""):
            return BackupError(
                f"{self._name} has been changed as if it were text. Copy it again, as binary."
            )
        return BackupError(
            f"{self._name} is not a Pegboard backup. `pegboard-server backup` writes one."
        )

    def _cut_off(self) -> BackupError:
        return BackupError(
            f"{self._name} is cut off, or has been changed at its end. Use another copy of it."
        )

    def _damaged(self) -> BackupError:
        return BackupError(f"{self._name} is damaged. Use another copy of it.")


@contextmanager
def opened(path: Path) -> Iterator[Backup]:
    if path.exists() and not path.is_file():  # a pipe could not be checked and then read again
        raise BackupError(f"{path} is not a file. Give the file that `backup` wrote.")
    with path.open("rb") as file:
        yield Backup(file, str(path))


def _is_a_backup(path: Path) -> bool:
    """Or empty, as a file that was made to hold one is."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return file.read(len(_MAGIC)) in (_MAGIC, b"")


def _encode(record: Record) -> bytes:
    if isinstance(record, Row):
        kind, number, data = b"I", record.score, record.member.encode()
    else:
        data, is_packed, due = record.copy
        kind, number = b"P" if is_packed else b"L", math.nan if due is None else due
    name = record.name.encode()
    return _RECORD.pack(kind, number, len(name), len(data)) + name + data


def _decode(kind: bytes, number: float, name: str, data: bytes) -> Record:
    if kind == b"I" and math.isfinite(number):
        return Row(name, data.decode(), number)
    if kind in (b"L", b"P") and math.isnan(number):
        return Log(name, Copy(data, kind == b"P", None))
    if kind == b"L" and math.isfinite(number):
        return Log(name, Copy(data, False, number))
    raise ValueError


def is_whole(copy: Copy) -> bool:
    try:
        return bool(packing.unpack(copy.content))
    except (zlib.error, struct.error, ValueError):
        return False
