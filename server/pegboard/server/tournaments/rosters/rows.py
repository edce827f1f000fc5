"""One player from each line of a roster, or the reason why a line is in doubt."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from itertools import pairwise

from pegboard.server.clubs.numbers import NOTHING, typed_number
from pegboard.server.common.errors import Refusal, quote
from pegboard.server.common.language import tr
from pegboard.server.players.names import name_key, tidy_name
from pegboard.server.tournaments.rosters.columns import STATUSES, Column
from pegboard.server.tournaments.rosters.headings import find_header, heading_of
from pegboard.server.tournaments.rosters.lines import Line, Question

_MOST_TITLES = 5
_TITLE = re.compile(
    r"(?i)\b(names?|roster|list|club|night|tournament|league|players|members|guests|visitors|week"
    r"|cribbage|printed|page|popis|klub|turnir|igrači|članovi|gosti)\b|\b20\d\d\b|:"
)
_TOTAL = re.compile(
    r"(?i)(grand )?(total|count|ukupno)( players| igrača)?[\W\d]*(players|igrača)?|[-=_:| ]+"
)
_NO_NAME = re.compile(r"\S@\S|://|:$|\d[/:.-]\d|^[\W\d]*$|^#[A-Z/0]+[!?]?$|[,;|](?! ?\w{1,3}\.?$)")
_GARBLED = re.compile("[ÃÄÅĂĹÐÑ][^ -~À-ž]|\ufffd|\\w\\?|\\?\\w")
_SEED = re.compile(r"(?i)[#T=]?(\d{1,6})(st|nd|rd|th|=|[.,]0*)?")
_SUFFIX = re.compile(r"(?i)(jr|sr|ii|iii|iv|ml|st|md|phd|esq)\.?")


@dataclass
class Row:
    line: Line
    name: str = ""
    """Empty for a line that is left out."""
    number: str = ""
    seed: int = 0
    status: str = ""
    partner: str = ""
    doubt: str = ""
    can_be_kept: bool = False


def header_and_body(
    lines: list[Line], skip: Collection[int] = ()
) -> tuple[Line | None, list[Line]]:
    """The body has no titles, totals, repeats of the header or lines to skip."""
    lines = [line for line in lines if line.number not in skip]
    if header := find_header(lines):
        titles, lines = lines[: lines.index(header)], lines[lines.index(header) + 1 :]
        is_like_data = [line for line in titles if len(line.filled) >= len(header.filled)]
        players = [line for line in is_like_data if not _TITLE.search(line.filled[0])]
        if len(players) > (1 if len(header.filled) == 1 else 0):
            sentence = tr(
                "There are players above these headings. "
                "Move the headings to the top, or leave this line out."
            )
            raise Question(sentence, header.number)
    else:
        for count, line in enumerate(lines[1 : _MOST_TITLES + 1], 1):
            follows_a_gap = line.number > lines[count - 1].number + 1
            if follows_a_gap and all(_TITLE.search(each.filled[0]) for each in lines[:count]):
                lines = lines[count:]
                break
    repeats = header.cells if header else None
    return header, [e for e in lines if e.cells != repeats and not _is_total(e, len(lines))]


def read_rows(
    header: Line | None, body: list[Line], columns: Mapping[int, Column], keep: Collection[int] = ()
) -> list[Row]:
    rows, at = [Row(line) for line in body], {column: n for n, column in columns.items()}
    for row in rows:
        try:
            _read(row, {column: unguarded(row.line.cell(n)) for column, n in at.items()})
        except Refusal as refusal:
            row.doubt = refusal.sentence
    plain = sum(not re.search(r"\d", row.name) for row in rows)
    digits_are_odd = 2 * plain > len(rows)
    gaps = [below.number > above.number + 1 for above, below in pairwise(body[:3])]
    for row in rows:
        if not row.doubt and row.line.number not in keep:
            apart = not header and row is rows[0] and gaps == [True, False]
            row.doubt = _doubt(row, header, digits_are_odd=digits_are_odd, stands_apart=apart)
            row.can_be_kept = bool(row.doubt)
    _check_nobody_is_twice([row for row in rows if not row.doubt])
    return rows


def unguarded(cell: str) -> str:
    """Without the marks that keep a spreadsheet from working a cell out."""
    guarded = re.fullmatch(r"""="([^"]*)"|' ?('*[-=+@0-9].*)""", cell)
    return (guarded[1] or guarded[2] or "").strip() if guarded else cell


def _is_total(line: Line, lines: int) -> bool:
    """Also a rule of dashes, or a number alone that counts the lines."""
    words = [cell for cell in line.filled if not re.fullmatch(r"[-+]?[\d.,]+", cell)]
    is_count = len(line.cells) == 1 and line.cells[0].isdecimal() and int(line.cells[0]) <= lines
    return is_count or (bool(words) and all(map(_TOTAL.fullmatch, words)))


def _read(row: Row, cells: Mapping[Column, str]) -> None:
    if Column.NAME in cells or Column.SURNAME_FIRST in cells:
        typed = cells.get(Column.NAME) or cells.get(Column.SURNAME_FIRST, "")
        name = _first_name_first(re.sub(r"^(\d{1,4}[.)]|[-•*]) (?=\w)", "", typed))
        if Column.SURNAME_FIRST in cells and "," not in typed:
            if name.count(" ") > 1:
                row.doubt = tr("Put a comma after the surname of {name}.", name=quote(name))
            name = " ".join(reversed(name.split()))
    else:
        name = f"{cells[Column.FIRST_NAME]} {cells[Column.LAST_NAME]}"
    if not name.strip():
        row.doubt = tr("This line has no name. Add one, or leave the line out.")
        return
    row.name, row.number = _tidy(name), typed_number(cells.get(Column.MEMBER_NUMBER, ""))
    if not NOTHING.fullmatch(partner := cells.get(Column.PARTNER, "")):
        row.partner = _tidy(_first_name_first(partner))
    said = {cells.get(each, "").casefold() for each in (Column.STATUS, Column.MEMBER_NUMBER)}
    row.status = next((status for status, words in STATUSES.items() if said & set(words)), "")
    if place := _SEED.fullmatch(seed := cells.get(Column.SEED, "")):
        row.seed = int(place[1])
    elif not NOTHING.fullmatch(seed):
        row.doubt = tr(
            "{seed} is no seed. Write a whole number from 1, or leave it empty.", seed=quote(seed)
        )


def _tidy(name: str) -> str:
    return tidy_name(re.sub(r"(?<=\w)[’‘´`](?=\w)", "'", name))  # a phone curls the one in O'Neil


def _first_name_first(name: str) -> str:
    """`Horvat, Ana` is Ana Horvat, but `John Smith, Jr.` is the right way round already."""
    parts = [part.strip() for part in name.split(",")]
    suffix = f", {parts.pop()}" if len(parts) > 1 and _SUFFIX.fullmatch(parts[-1]) else ""
    is_one_person = len(parts) == 2 and not all(" " in part for part in parts)
    if is_one_person and not re.search(r"[\d@]", name):
        return f"{parts[1]} {parts[0]}{suffix}"
    return name


def _doubt(row: Row, header: Line | None, *, digits_are_odd: bool, stands_apart: bool) -> str:
    name = quote(row.name)
    if header and len(row.line.cells) > len(header.cells):
        return tr("This line has more cells than the headings. Is a comma out of place?")
    if _GARBLED.search(row.name):
        return tr("{name} has letters that were garbled in saving. Type it again.", name=name)
    is_bare = len(row.line.filled) == 1
    if stands_apart or heading_of(row.name) or (is_bare and _TITLE.search(row.name)):
        return tr("{name} looks like a title or a heading. Is it a player?", name=name)
    has_odd_digit = digits_are_odd and is_bare and re.search(r"\d(?!\)$)", row.name)
    if has_odd_digit or _NO_NAME.search(row.name):
        return tr("{name} does not look like one person's name. Is it?", name=name)
    if row.number and not re.search(r"\d", row.number):
        return tr("{number} has no digit. Is it a member number?", number=quote(row.number))
    return ""


def _check_nobody_is_twice(rows: list[Row]) -> None:
    seen: dict[tuple[str, str], Row] = {}
    for row in rows:
        first = seen.setdefault((row.number, "" if row.number else name_key(row.name)), row)
        line = first.line.number
        if first is not row and row.number:
            n = quote(row.number)
            row.doubt = tr("The member number {n} is also on line {line}.", n=n, line=line)
        elif first is not row:
            row.doubt = tr(
                "{name} is also on line {line}. Give one of them another name or a member number.",
                name=quote(row.name),
                line=line,
            )
