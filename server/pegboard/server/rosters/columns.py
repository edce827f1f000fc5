"""Which columns hold the names, the member numbers and the seeds."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import NamedTuple

from pegboard.server.rosters.asides import count_titles, is_aside, reads_as_remark, split_footer
from pegboard.server.rosters.headings import Heading, find_header, header_strength, headings_of
from pegboard.server.rosters.lines import MOST_COLUMNS, Line, note_skipped
from pegboard.server.rosters.roster import RosterError, listed, quoted
from pegboard.server.rosters.values import is_words, whole_number

_ADD_HEADER = 'Put a header above the players, such as "Name" and "Member number".'


class Columns(NamedTuple):
    names: tuple[int, ...]  # the whole name, or the first name and the last
    member_number: int | None = None
    seed: int | None = None
    is_surname_first: bool = False
    width: int = MOST_COLUMNS

    @property
    def used(self) -> list[int]:
        return [c for c in (*self.names, self.member_number, self.seed) if c is not None]


def find_columns(lines: list[Line], notes: list[str]) -> tuple[Columns, list[Line]]:
    """The columns, and the lines that should each be a player."""
    header = find_header(lines)
    start = lines.index(header) + 1 if header else 0
    # One word above several columns is their title, not their header.
    if header and len(header.cells) == 1 and _most([len(x.cells) > 1 for x in lines[start:]]):
        header = None
    if header:
        _check_is_header(header, lines[: start - 1])
    else:
        start += count_titles(lines[start:])
    titles = [line for line in lines[:start] if line is not header]
    note_skipped(titles, "above the players", notes)
    body = _without_asides(lines[start:], header, notes)
    if not body:
        raise RosterError("There are no players. Put one on each line, under the header.")
    columns = _by_header(header, body, notes) if header else _by_content(body, notes)
    _check_are_titles(titles, columns)
    if ignored := [_label(c, header) for c in _filled(body) if c not in columns.used]:
        notes.append(f"Ignored {listed(ignored)}.")
    return columns, body


def _without_asides(lines: list[Line], header: Line | None, notes: list[str]) -> list[Line]:
    lines, footer = split_footer(lines)
    body, repeats, totals = [], [], []
    for line in lines:
        if header and _repeats(line, header):
            repeats.append(line)
        elif is_aside(line):
            totals.append(line)
        else:
            body.append(line)
    note_skipped(repeats, "the header where it is repeated", notes)
    note_skipped(totals + footer, "totals and remarks", notes)
    return body


def _repeats(line: Line, header: Line) -> bool:
    if line.text.casefold() == header.text.casefold():
        return True
    if any(map(_has_digit, line.cells.values())):
        return False
    if headings_of(line) == headings_of(header):
        return True
    if header_strength(line) == len(line.cells) > 1:
        raise RosterError(
            f"This header differs from the one on line {header.number}."
            " Put all the players under one header.",
            line.number,
        )
    return False


def _by_header(header: Line, body: list[Line], notes: list[str]) -> Columns:
    headings = headings_of(header)
    for column, heading in headings.items():
        cells = _cells(body, column)
        if heading is Heading.PLAYER and _most([whole_number(c) is not None for c in cells]):
            headings[column] = Heading.NUMBER
        elif heading is Heading.NUMBER and _counts_lines(cells):
            headings[column] = Heading.OTHER
        elif heading is Heading.RANK and not any(map(_has_digit, cells)):
            headings[column] = Heading.OTHER  # Master, Grand Master

    def find(*choices: Heading) -> int | None:
        for choice in choices:
            found = [c for c in headings if headings[c] is choice and _cells(body, c)]
            if len(found) > 1:
                raise RosterError(
                    f"The columns {listed([quoted(header.cell(c)) for c in found])} seem to hold"
                    " the same thing. Keep one of them, with one player on each line.",
                    header.number,
                )
            if found:
                return found[0]
        return None

    names = _name_columns(find)
    if not names:
        raise RosterError("There are no names under this header. Fill them in.", header.number)
    number = find(Heading.MEMBER_NUMBER, Heading.ID, Heading.NUMBER)
    if number is not None and headings[number] is not Heading.MEMBER_NUMBER:
        notes.append(f"Took {_label(number, header)} for the member numbers.")
    if len(names) == 1 and headings[names[0]] in (Heading.FIRST_NAME, Heading.LAST_NAME):
        notes.append(f"Took {_label(names[0], header)} for the whole names.")
    is_surname_first = headings[names[0]] is Heading.SURNAME_FIRST
    return Columns(names, number, find(Heading.SEED, Heading.RANK), is_surname_first, header.width)


def _name_columns(find: Callable[..., int | None]) -> tuple[int, ...]:
    first, last = find(Heading.FIRST_NAME), find(Heading.LAST_NAME)
    if first is None and last is not None:
        first = find(Heading.NAME)
    if first is not None and last is not None:
        return first, last
    whole = find(Heading.FULL_NAME, Heading.SURNAME_FIRST, Heading.NAME, Heading.PLAYER)
    return next(((column,) for column in (whole, first, last) if column is not None), ())


def _by_content(body: list[Line], notes: list[str]) -> Columns:
    top = body[0]
    cells = {column: _cells(body, column) for column in _filled(body)}
    numbers = [c for c in cells if _most([_is_number(cell) for cell in cells[c]])]
    texts = [
        c
        for c in cells
        if c not in numbers
        and 2 * len(cells[c]) > len(body)
        and _most([_could_be_name(cell) for cell in cells[c]])
    ]
    has_header = any(is_words(top.cell(c)) and all(map(_is_number, cells[c][1:])) for c in numbers)
    if not texts or has_header or len(headings_of(top)) > 1:
        raise RosterError(f"No column is known to hold the names. {_ADD_HEADER}", top.number)
    is_whole = len(texts) == 1 or _most([" " in cell for cell in cells[texts[0]]])
    numbers = [c for c in numbers if not _counts_lines(cells[c])]
    if len(numbers) > 1 or (len(texts) > 2 and not is_whole):
        raise RosterError(f"It is not clear what each column holds. {_ADD_HEADER}", top.number)
    columns = Columns(tuple(texts[: 1 if is_whole else 2]), numbers[0] if numbers else None)
    meanings = ["names"] if is_whole else ["first names", "last names"]
    taken = zip(columns.used, [*meanings, "member numbers"], strict=False)
    notes.append(
        f"Found no header, so took line {top.number} ({quoted(top.text)}) for the first player, and"
        f" {listed([f'{_label(column, None)} for the {meaning}' for column, meaning in taken])}."
    )
    return columns


def _check_is_header(header: Line, above: list[Line]) -> None:
    """In the middle of a plain list, "Bot" is as likely to be somebody's name."""
    plain = [line for line in above if is_words(line.text) and not reads_as_remark(line)]
    if len(header.cells) == 1 and len(plain) > 1 and plain[-1].number == header.number - 1:
        raise RosterError(
            f"{quoted(header.text)} could be the header, but there seem to be players above it."
            ' Make "Name" the first line, with only players under it.',
            header.number,
        )


def _check_are_titles(titles: list[Line], columns: Columns) -> None:
    """Sorting a sheet together with its header leaves players above it."""
    for line in titles:
        name = " ".join(line.cell(column) for column in columns.names)
        if is_words(name) and " " in name.strip() and _is_number(line.cell(columns.member_number)):
            raise RosterError(
                f"{quoted(name)} seems to be a player, but is above the header."
                " Move the header to the top, or delete this line.",
                line.number,
            )


def _counts_lines(cells: list[str]) -> bool:
    """Whether they go 1, 2, 3, give or take some lines that were deleted or moved."""
    numbers = [whole_number(cell.rstrip(")")) for cell in cells]
    return all(number is not None and number <= 2 * len(cells) for number in numbers)


def _could_be_name(cell: str) -> bool:
    return any(map(str.isalpha, cell)) and "@" not in cell[1:]


def _is_number(cell: str) -> bool:
    """Digits, perhaps after a state's or a club's initials. "bot12" is a name."""
    digits = cell.lstrip(f"{ascii_uppercase}#'-").rstrip(")")
    return whole_number(digits) is not None


def _has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def _most(answers: list[bool]) -> bool:
    return 2 * sum(answers) > len(answers)


def _filled(lines: list[Line]) -> list[int]:
    return sorted({column for line in lines for column in line.cells})


def _cells(lines: list[Line], column: int) -> list[str]:
    return [line.cells[column] for line in lines if column in line.cells]


def _label(column: int, header: Line | None) -> str:
    if header and column in header.cells:
        return f"the column {quoted(header.cell(column))}"
    high, low = divmod(column, 26)
    return f"column {ascii_uppercase[high - 1] if high else ''}{ascii_uppercase[low]}"
