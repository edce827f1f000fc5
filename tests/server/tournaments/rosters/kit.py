"""Rosters to read, and short ways to read them."""

from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import Workbook

from pegboard.server.tournaments.rosters import RosterError, read_roster

SHEET = "xl/worksheets/sheet1.xml"


def read(file):
    return read_roster(file.encode() if isinstance(file, str) else file, "roster.csv")


def players(file):
    return [(row.name, row.member_number) for row in read(file).rows]


def names(file):
    return [row.name for row in read(file).rows]


def notes(file):
    return " ".join(read(file).notes)


def refusal(file):
    with pytest.raises(RosterError) as caught:
        read(file)
    return caught.value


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
