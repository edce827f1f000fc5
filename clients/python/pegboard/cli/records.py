"""Game records, from wherever the user points: a file, standard input, or a match on a server."""

import re
import sys
from io import BytesIO
from pathlib import Path
from typing import Annotated, BinaryIO

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.words import word
from pegboard.engine.record import Record, RecordError, parse_records

Source = Annotated[
    str,
    typer.Argument(
        metavar="FILE_OR_MATCH",
        help="A match's id, a file with a game record, or - for standard input.",
    ),
]

_MATCH_ID = re.compile("[a-z0-9]{10,}")
_MOST_MEGABYTES = 256


def load_records(source: str, server: str | None) -> list[Record]:
    """At least one. A file's faults are named by `blame`."""
    if _MATCH_ID.fullmatch(source) and not Path(source).exists():
        return _fetch(source, server)
    try:
        if source == "-":
            return _read(sys.stdin.buffer if sys.stdin else BytesIO())
        with Path(source).open("rb") as file:
            return _read(file)
    except FileNotFoundError:
        raise Mistake(f"There is no file {source}. Give a record's file, or a match id.") from None
    except RecordError as error:
        raise blame(source, error) from None


def game_in(records: list[Record], number: int) -> Record:
    if number > len(records):
        raise Mistake(f"There is no game {number}: the last there is game {len(records)}.")
    return records[number - 1]


def blame(source: str, error: Exception) -> Mistake:
    where = "The input" if source == "-" else source
    if isinstance(error, RecordError) and error.line:
        return Mistake(f"{where}, line {error.line}: {error.message}")
    return Mistake(f"{where}: {error}")


def names_in(record: Record) -> tuple[str, str]:
    return record.players[0] or word("record.first"), record.players[1] or word("record.second")


def _read(file: BinaryIO) -> list[Record]:
    data = bytearray()
    while chunk := file.read(1 << 20):
        data += chunk
        if len(data) > _MOST_MEGABYTES << 20:
            raise RecordError(f"It is over {_MOST_MEGABYTES} MB. Split it into smaller files.")
    # What Notepad saved a Croatian's names in, if it was not UTF-8.
    return parse_records(bytes(data), code_page=word("record.code_page"))


def _fetch(match_id: str, server: str | None) -> list[Record]:
    # Imported here, because reading a file needs neither asyncio nor gRPC.
    import asyncio

    from pegboard.cli.connecting import connect_to_watch

    async def ask_server() -> list[Record]:
        async with connect_to_watch(server) as client:
            return await client.records(match_id)

    if records := asyncio.run(ask_server()):
        return records
    raise Mistake(word("record.none_yet", match=match_id))
