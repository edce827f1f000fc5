"""The lines of a CSV file, whatever separates its cells."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from pegboard.server.tournaments.rosters.headings import header_strength
from pegboard.server.tournaments.rosters.lines import MOST_COLUMNS, Line, gather, tidy_cells
from pegboard.server.tournaments.rosters.roster import SAVE_AGAIN, RosterError
from pegboard.server.tournaments.rosters.values import is_words

_SEPARATORS = "\t;|,"  # the comma last: it loses a tie, because names have commas in them
_SAMPLE = 40
_MOST_LINES = 50_000
_EXCELS_HINT = re.compile(r'"?sep=([^\w\n"])"?[,;\t ]*(?=\n|$)', re.IGNORECASE)
_MARKUP = re.compile(r'\s*(?:<(?:[?!]|html|table|meta)|(?:\[\s*)?\{\s*"|\[\s*")', re.IGNORECASE)


def read_delimited(text: str, notes: list[str]) -> list[Line]:
    if _MARKUP.match(text):
        raise RosterError(
            f"This is a web page, XML or JSON. Open the roster in a spreadsheet. {SAVE_AGAIN}"
        )
    is_whole = text.endswith("\n")
    hint = _EXCELS_HINT.match(text)
    texts = _split(text[hint.end() :] if hint else text)
    separator = hint[1] if hint else max(_SEPARATORS, key=lambda each: _fit(texts, each))
    lines = gather(_lines(texts, separator))
    if separator == "," and _are_surnames_first(lines, texts):
        return [Line(line.number, {0: ", ".join(line.cells.values())}) for line in lines]
    if not is_whole and len(lines) > 2 and lines[-1].width < lines[-2].width == lines[-3].width:
        notes.append(
            f"The file ends in the middle of line {lines[-1].number}."
            " If it was cut off, players are missing: save or copy it again."
        )
    return lines


def _split(text: str) -> list[str]:
    # A spreadsheet writes a line of separators for every empty row that was ever formatted.
    filled = len(text.rstrip(f"{_SEPARATORS} \n"))
    end = text.find("\n", filled) if filled else 0
    if end >= 0:
        text = text[:end]
    if text.count("\n") > _MOST_LINES:
        raise RosterError(
            f"The file has more than {_MOST_LINES:,} lines. Copy just the players to a new one."
        )
    return [f"{line}\n" for line in text.split("\n")]


def _fit(texts: list[str], separator: str) -> tuple[int, int]:
    """How good a header this separator finds, and then how many lines it divides."""
    sample: list[Line] = []
    with suppress(RosterError):  # if it is the best even so, the full reading reports this
        for line in islice((line for line in _lines(texts, separator) if line.cells), _SAMPLE):
            sample.append(line)
    divided = [line for line in sample if line.width > 1]
    headers = [header_strength(line) for line in divided]
    is_usual = 2 * len(divided) >= len(sample)
    return max(headers, default=0), len(divided) if is_usual or separator == "," else 0


def _lines(texts: list[str], separator: str) -> Iterator[Line]:
    # The line added at the end lets a quotation mark left open on the last line show as any other.
    reader = csv.reader([*texts, "\n"], delimiter=separator, skipinitialspace=True)
    start = 0
    try:
        for cells in reader:
            if reader.line_num > start + 1:
                # A cell may have several lines, but only if it is quoted properly.
                again = texts[start : reader.line_num]
                list(csv.reader(again, delimiter=separator, skipinitialspace=True, strict=True))
            if any(cells[MOST_COLUMNS:]):
                raise csv.Error
            if any(cells):
                yield Line(start + 1, tidy_cells(dict(enumerate(cells[:MOST_COLUMNS]))), len(cells))
            start = reader.line_num
    except csv.Error:
        if '"' in texts[start]:
            cause = "A quotation mark is not closed. Remove it or, if the file is cut off, copy it"
            raise RosterError(f"{cause} again.", start + 1) from None
        raise RosterError("This line is too long. Put one player on a line.", start + 1) from None


def _are_surnames_first(lines: list[Line], texts: list[str]) -> bool:
    """Whether this is one column, typed as `Horvat, Ana` with no quotation marks."""
    divided = [line for line in lines if line.width > 1]
    return all(
        list(line.cells) == [0, 1]
        and ", " in texts[line.number - 1]
        and not header_strength(line)
        and all(map(is_words, line.cells.values()))
        for line in divided
    ) and 2 * sum(" " in line.cell(0) for line in divided) <= len(divided)
