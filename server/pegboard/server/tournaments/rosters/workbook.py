"""The rows of the sheet that holds a workbook's players."""

import re
import warnings
from bisect import bisect_right
from collections.abc import Iterator
from datetime import date, time, timedelta
from typing import Any

from openpyxl import load_workbook
from openpyxl.worksheet._reader import FORMULA_TAG, WorkSheetParser
from openpyxl.xml.constants import MAX_ROW

from pegboard.server.tournaments.rosters.archive import unpack
from pegboard.server.tournaments.rosters.headings import find_header, header_strength
from pegboard.server.tournaments.rosters.lines import Line, gather, tidy_cells
from pegboard.server.tournaments.rosters.roster import RosterError, listed, quoted

_MOST_MERGED_CELLS = 100_000
_ESCAPED_SPACE = re.compile("_x000[9AD]_")
_NO_RESULT = (
    "is a formula whose result was not saved. Open the workbook in a spreadsheet and save it,"
    " or put an apostrophe first if it is meant as text."
)
_A_DATE = "was turned into a date. Format its column as text, and type it again."

# Its remarks on a stranger's file, one for each odd cell, would land in the middle of the log.
warnings.filterwarnings("ignore", category=UserWarning, module="openpyxl")


def read_workbook(data: bytes, notes: list[str]) -> list[Line]:
    try:
        book = load_workbook(unpack(data), read_only=True, data_only=True, keep_links=False)
        return _read_best_sheet(book.worksheets, notes)
    except RosterError:
        raise
    except Exception as error:  # zipfile, zlib, expat and openpyxl each fail in many ways
        raise RosterError(
            "The workbook is cut off or damaged. Copy it again, or open it and save it anew."
        ) from error


def _read_best_sheet(sheets: list[Any], notes: list[str]) -> list[Line]:
    """The sheet with the best header. Of equals the first or, if none has one, the longest."""
    read: list[tuple[_Sheet, list[Line]]] = []
    for sheet in [_Sheet(each) for each in sheets if each.sheet_state == "visible"]:
        try:
            read.append((sheet, sheet.lines()))
        except RosterError:
            # Years of results may follow the roster. Only the roster has to be small.
            if not any(find_header(lines) for _, lines in read):
                raise
            break
    if not read:
        raise RosterError("Every sheet is hidden. Show the one with the players, and save it.")
    best, lines = max(read, key=lambda each: _promise(each[1]))
    if others := [quoted(sheet.title) for sheet in sheets if sheet.title != best.title]:
        notes.append(f"Read only the sheet {quoted(best.title)}, not {listed(others)}.")
    if hidden := [f"line {line.number}" for line in lines if best.hides(line)]:
        notes.append(f"Rows that the sheet hides were read too: {listed(hidden)}.")
    return lines


def _promise(lines: list[Line]) -> tuple[int, int]:
    header = find_header(lines)
    if header and header is not lines[-1]:
        return min(header_strength(header), 2), 0
    return 0, len(lines)


class _Sheet(WorkSheetParser):
    """openpyxl's public readers will not do for a stranger's file. One makes an object for every
    cell of a merged range, and the other tells nothing of merged cells or hidden rows."""

    def __init__(self, sheet: Any) -> None:
        super().__init__(
            sheet._get_source(),
            sheet._shared_strings,
            data_only=True,
            date_formats=sheet.parent._date_formats,
        )
        self.title: str = sheet.title

    def lines(self) -> list[Line]:
        lines = sorted(gather(self._rows()), key=lambda line: line.number)
        self._fill_merged_cells(lines)
        return lines

    def hides(self, line: Line) -> bool:
        return self.row_dimensions.get(str(line.number), {}).get("hidden") in ("1", "true")

    def parse_cell(self, element: Any) -> Any:
        cell: Any = super().parse_cell(element)
        formula = element.find(FORMULA_TAG)
        # A formula whose result is empty text has the type "str".
        if formula is not None and cell["value"] is None and cell["data_type"] != "str":
            cell.update(value=f"={formula.text or ''}", fault=_NO_RESULT)
        elif isinstance(cell["value"], date | time | timedelta):
            cell.update(value=str(cell["value"]).removesuffix(" 00:00:00"), fault=_A_DATE)
        return cell

    def parse_formatting(self, element: Any) -> None:
        """Of no use here, and one more way to fail."""

    parse_extensions = parse_formatting

    def _rows(self) -> Iterator[Line]:
        for number, row in self.parse():
            if not 1 <= number <= MAX_ROW:
                raise ValueError("No sheet has such a row.")
            cells = {cell["column"] - 1: cell for cell in row if cell["value"] is not None}
            texts = {column: _text(cell["value"]) for column, cell in cells.items()}
            faults = {column: cell["fault"] for column, cell in cells.items() if "fault" in cell}
            yield Line(number, tidy_cells(texts), faults=faults)

    def _fill_merged_cells(self, lines: list[Line]) -> None:
        """A surname merged down over a family belongs to each of them."""
        numbers = [line.number for line in lines]
        filled = 0
        for merge in self.merged_cells.mergeCell if self.merged_cells else []:
            first, end = bisect_right(numbers, merge.min_row), bisect_right(numbers, merge.max_row)
            column = merge.min_col - 1
            if first == 0 or numbers[first - 1] != merge.min_row:
                continue
            filled += end - first
            if filled > _MOST_MERGED_CELLS:
                raise RosterError("Too many cells are merged. Save the sheet as CSV.")
            top = lines[first - 1]
            for line in lines[first:end] if column in top.cells else []:
                line.cells[column] = top.cells[column]
                line.merged.add(column)


def _text(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # as many digits as a spreadsheet keeps
    # Cut before it is tidied, because one long shared string can stand in every cell.
    return _ESCAPED_SPACE.sub(" ", str(value)[:400])
