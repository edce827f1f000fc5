"""Rosters to read, and short ways to read them."""

import asyncio
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from openpyxl import Workbook

from pegboard.server.tournaments.rosters.columns import check_columns, find_columns
from pegboard.server.tournaments.rosters.rows import header_and_body, read_rows
from pegboard.server.tournaments.rosters.sheet import SheetReader

FILES = Path(__file__).parent / "files"
SHEET = "xl/worksheets/sheet1.xml"


def read(file, encoding="", sheet="", reader=SheetReader):
    """Its rows. Raises `Question`."""
    data = file.encode() if isinstance(file, str) else file
    header, body = header_and_body(asyncio.run(reader().read(data, encoding, sheet)).lines)
    check_columns(columns := find_columns(header, body, {}))
    return read_rows(header, body, columns)


def players(file, **how):
    rows = read(file, **how)
    assert [row.doubt for row in rows if row.doubt] == []
    return [(row.name, row.number) for row in rows]


def names(file, **how):
    return [name for name, _ in players(file, **how)]


def workbook(*rows):
    book = Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book):
    file = BytesIO()
    book.save(file)
    return file.getvalue()


def zipped(parts, compression=ZIP_DEFLATED):
    file = BytesIO()
    with ZipFile(file, "w", compression) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def unzipped(data):
    with ZipFile(BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edited(book, old, new, part=SHEET):
    """For what Excel writes and openpyxl does not."""
    parts = unzipped(saved(book))
    assert old.encode() in parts[part]
    return zipped(parts | {part: parts[part].replace(old.encode(), new.encode())})
