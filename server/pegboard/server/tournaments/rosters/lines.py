"""The lines of a text file or the rows of a sheet, in one form."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from pegboard.server.tournaments.rosters.roster import MOST_PLAYERS, RosterError, listed, quoted

MOST_COLUMNS = 256
LONGEST_CELL = 200  # far longer than any name, so only remarks are cut
TOO_MANY = f"A roster has at most {MOST_PLAYERS:,} players. Split this one into several events."

_MOST_LINES = 3 * MOST_PLAYERS  # room for titles, totals and numbered lines not yet filled in
_MOST_CELLS = 200_000

# Soft hyphens, zero-width spaces, direction marks, stray byte-order marks and DOS's end of file.
_LITTER = re.compile("[\x1a\xad\u061c\u180e\u200b\u200e\u200f\u202a-\u202e\u2060-\u2069\ufeff]")
_STRAY_JOINERS = re.compile("(?<![^ -\u024f])[\u200c\u200d]+")  # Latin letters join nothing


@dataclass(frozen=True)
class Line:
    number: int
    cells: dict[int, str]  # by column, from 0; only those with something in them
    width: int = MOST_COLUMNS  # how many cells a line of text has, counting empty ones
    merged: set[int] = field(default_factory=set)  # cells that continue the one above
    faults: dict[int, str] = field(default_factory=dict)  # why a cell cannot be trusted

    def cell(self, column: int | None) -> str:
        return "" if column is None else self.cells.get(column, "")

    @property
    def text(self) -> str:
        return " ".join(self.cells.values())


def tidy_cells(cells: Mapping[int, str]) -> dict[int, str]:
    """Without the blank ones, and without what pasting leaves behind."""
    tidied = {column: _tidy(text) for column, text in cells.items() if text}
    return {column: text for column, text in tidied.items() if text}


def gather(lines: Iterable[Line]) -> list[Line]:
    """The lines that are not blank, as long as there are not too many."""
    kept: list[Line] = []
    cells = 0
    for line in lines:
        if not line.cells:
            continue
        kept.append(line)
        cells += len(line.cells)
        if len(kept) > _MOST_LINES:
            raise RosterError(TOO_MANY)
        if cells > _MOST_CELLS or max(line.cells) >= MOST_COLUMNS:
            raise RosterError(
                "There are too many columns. Keep only the names, member numbers and seeds.",
                line.number,
            )
    return kept


def note_skipped(lines: list[Line], why: str, notes: list[str]) -> None:
    if lines:
        which = listed([f"line {line.number} ({quoted(line.text)})" for line in lines])
        notes.append(f"Skipped {why}: {which}.")


def most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _tidy(text: str) -> str:
    shown = _STRAY_JOINERS.sub("", _LITTER.sub("", text))
    return " ".join(shown.split())[:LONGEST_CELL]
