"""From a text file or a workbook to lines of cells."""

import asyncio
import csv
import io
import re
from collections.abc import Iterator
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

import webencodings

from pegboard.server.common import processes
from pegboard.server.common.errors import quote
from pegboard.server.common.language import tr
from pegboard.server.tournaments.rosters import workbook
from pegboard.server.tournaments.rosters.headings import find_header, heading_of, strength
from pegboard.server.tournaments.rosters.lines import MOST_LINES, Line, Question, Sheet, lines_of

_MOST_MEGABYTES = 4
_WORKBOOKS = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_OTHER_FILES = b"%PDF-", b"{\\rtf", b"\x89PNG", b"\xff\xd8\xff", b"\x1f\x8b", b"7z\xbc\xaf", b"Rar!"
_LIKELY_ENCODINGS = (
    *("windows-1250", "windows-1252", "macintosh", "windows-1251", "windows-1253", "windows-1254"),
    *("windows-1255", "windows-1256", "windows-1257", "gbk", "big5", "shift_jis", "euc-kr"),
    *("utf-16le", "utf-16be"),
)
_CONTROL = re.compile("[\0-\x08\x0e-\x19\x1b-\x1f\x80-\x9f]")
_UTF_16 = re.compile(b"\0[^\0]\0")


class SheetReader:
    def __init__(self) -> None:
        self._one_workbook = asyncio.Lock()

    async def read(self, data: bytes, encoding: str, sheet_name: str) -> Sheet:
        """Raises `Question`."""
        if len(data) > _MOST_MEGABYTES << 20:
            raise Question(tr("The file is over {n} MB. Is it the right one?", n=_MOST_MEGABYTES))
        if data.startswith(_OTHER_FILES):
            raise _no_spreadsheet()
        if data.startswith(_WORKBOOKS):
            sheet = _choose_sheet(await self._workbook(data), sheet_name)
        else:
            sheet = Sheet(await asyncio.to_thread(lambda: _split(_decode(data, encoding))))
        if not sheet.lines:
            raise Question(tr("The file is empty. Put one player on each line, and save it."))
        if len(sheet.lines) > MOST_LINES:
            raise Question(tr("The file has too many lines. A tournament has up to 2,000 players."))
        return sheet

    async def _workbook(self, data: bytes) -> dict[str, list[Line]]:
        try:
            async with self._one_workbook:
                sheets: dict[str, list[Line]] | None = await processes.run_alone(
                    f"{workbook.__name__}:read", data, megabytes=256, seconds=10
                )
        except (BrokenProcessPool, MemoryError):
            sentence = tr("The workbook holds too much. Copy just the players to a new one.")
            raise Question(sentence) from None
        if sheets is None:
            raise _no_spreadsheet()
        return sheets


def _choose_sheet(sheets: dict[str, list[Line]], wanted: str) -> Sheet:
    names = list(sheets)
    likely = [name for name in names if find_header(sheets[name])] or names
    if wanted in sheets or (len(likely) == 1 and not wanted):
        return Sheet(sheets[wanted or likely[0]], wanted or likely[0], names)
    if not names:
        return Sheet([])
    choices = ", ".join(map(quote, names))
    question = tr("Which sheet has the players? There are: {choices}.", choices=choices)
    raise Question(question, sheets=names)


def _decode(data: bytes, encoding: str) -> str:
    if not webencodings.lookup(encoding or "utf-8"):
        raise Question(
            tr("There is no encoding {encoding}. Try windows-1252.", encoding=quote(encoding))
        )
    if (text := _as_text(data, encoding or "utf-8")) is not None:
        return text
    choices = {each: _sample(text) for each in _LIKELY_ENCODINGS if (text := _as_text(data, each))}
    if not _UTF_16.search(data):
        choices = {name: sample for name, sample in choices.items() if "utf-16" not in name}
    if not choices:
        raise _why_unreadable(webencodings.decode(data, encoding or "utf-8")[0])
    tried = encoding or "UTF-8"
    question = tr("The file is not {tried}. In which encoding is this name right?", tried=tried)
    raise Question(question, encodings=choices)


def _as_text(data: bytes, encoding: str) -> str | None:
    with suppress(UnicodeError):
        text: str = webencodings.decode(data, encoding, errors="strict")[0]
        return None if _CONTROL.search(text) else text
    return None


def _why_unreadable(text: str) -> Question:
    """`text` has U+FFFD for whatever could not be decoded."""
    odd = _CONTROL.search(text) or re.search("\ufffd", text)
    if not odd or (odd[0] != "\ufffd" and "\ufffd" in text):
        return _no_spreadsheet()
    line = len(re.split("\r\n?|\n", text[: odd.start()]))
    if odd[0] == "\ufffd":
        return Question(tr("This line is in another encoding than the rest. Type it again."), line)
    sentence = tr(
        "This line has the control character {code}, which does not show. Type the line again.",
        code=f"U+{ord(odd[0]):04X}",
    )
    return Question(sentence, line)


def _sample(text: str) -> str:
    cells = re.split('[\r\n,;\t|"]+', text[:100_000])
    odd = [cell for cell in cells if not cell.isascii() and not heading_of(cell[:40])]
    return "".join(filter(str.isprintable, (odd or cells)[0].strip()[:40]))


def _split(text: str) -> list[Line]:
    """By the separator that gives the best headings or, with none, the most cells."""
    if named := re.match(r'"?sep=([^"\r\n])"?(?=[\r\n])', text):
        return lines_of(_cells(text[named.end() :], named[1]))
    readings = [lines_of(_cells(text, each, is_strict=False)) for each in ",;\t|"]

    def merit(lines: list[Line]) -> tuple[int, int, int]:
        header = find_header(lines)
        letters = sum(len(cell) for line in lines for cell in line.cells)
        widest = max((len(line.filled) for line in lines), default=0)
        return strength(header) if header else 0, widest, -letters

    best = max(readings, key=merit)
    separator, header = ",;\t|"[readings.index(best)], find_header(best)
    # In one column of names, a comma before a space is part of a name, as in Smith, Jr.
    is_list = separator == "," and (not header or len(header.filled) == 1)
    if is_list and not re.search(r",[^\s,]", re.sub(r'"[^"]*"', "x", text)):
        cells = _cells(text, ",")
        return lines_of((number, [", ".join(filter(None, row))]) for number, row in cells)
    return lines_of(_cells(text, separator))


def _cells(text: str, separator: str, *, is_strict: bool = True) -> Iterator[tuple[int, list[str]]]:
    file, line = io.StringIO(text, newline=None), 1
    reader = csv.reader(file, delimiter=separator, skipinitialspace=True, strict=is_strict)
    try:
        for row in reader:
            yield line, row
            line = reader.line_num + 1
    except csv.Error:
        if is_strict:
            sentence = tr("A quotation mark here is not closed, or stands inside a cell.")
            raise Question(sentence, line) from None


def _no_spreadsheet() -> Question:
    cause = tr("This is no spreadsheet, or it is damaged or has a password.")
    return Question(f"{cause} {tr('Save the list as .xlsx, .xls, .ods or CSV.')}")
