"""What comes of reading a roster, and how it is put into words."""

from typing import NamedTuple

from pegboard.server.common.errors import shorten

MOST_PLAYERS = 2000
SAVE_AGAIN = 'Save it as "Excel Workbook (.xlsx)" or "CSV UTF-8", and import that.'


class RosterRow(NamedTuple):
    line: int
    name: str
    member_number: str  # "" if none
    seed: int | None


class Roster(NamedTuple):
    rows: list[RosterRow]
    notes: list[str]  # what was assumed or passed over, in sentences


class RosterError(Exception):
    """Why a file is no roster. Its text is the whole sentence, with the file and the line."""

    def __init__(self, cause: str, line: int | None = None, file_name: str = "") -> None:
        super().__init__(cause, line, file_name)
        self.cause = cause
        self.line = line
        self.file_name = file_name

    def __str__(self) -> str:
        place = [printable(self.file_name, 60)] if self.file_name else []
        if self.line is not None:
            place.append(f"line {self.line}")
        return f"{', '.join(place)}: {self.cause}" if place else self.cause


def printable(text: str, most: int) -> str:
    return "".join([c if c.isprintable() else "\ufffd" for c in shorten(text, most)])


def quoted(text: str) -> str:
    return f'"{printable(text, 40)}"'


def listed(items: list[str], most: int = 8) -> str:
    if len(items) > most:
        items = [*items[:most], f"{len(items) - most:,} more"]
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]
