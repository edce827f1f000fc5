"""Which columns hold the names, the member numbers and the seeds."""

from collections.abc import Callable
from string import ascii_uppercase
from typing import NamedTuple

from pegboard.server.tournaments.rosters.headings import Heading, headings_of
from pegboard.server.tournaments.rosters.layout import Layout
from pegboard.server.tournaments.rosters.lines import MOST_COLUMNS, Line, most
from pegboard.server.tournaments.rosters.roster import RosterError, listed, quoted
from pegboard.server.tournaments.rosters.values import has_digit, is_words, whole_number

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


def find_columns(layout: Layout, notes: list[str]) -> Columns:
    titles, header, body = layout
    columns = _by_header(header, body, notes) if header else _by_content(body, notes)
    _check_are_titles(titles, columns)
    if ignored := [_label(c, header) for c in _filled(body) if c not in columns.used]:
        notes.append(f"Ignored {listed(ignored)}.")
    return columns


def _by_header(header: Line, body: list[Line], notes: list[str]) -> Columns:
    headings = headings_of(header)
    for column, heading in headings.items():
        cells = _cells(body, column)
        if heading is Heading.PLAYER and most([whole_number(c) is not None for c in cells]):
            headings[column] = Heading.NUMBER
        elif heading is Heading.NUMBER and _counts_lines(cells):
            headings[column] = Heading.OTHER
        elif heading is Heading.ID and "Completion time" in header.cells.values():
            headings[column] = Heading.OTHER  # Microsoft Forms numbers its responses
        elif heading is Heading.RANK and not any(map(has_digit, cells)):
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
    numbers = [c for c in cells if most([_is_number(cell) for cell in cells[c]])]
    texts = [
        c
        for c in cells
        if c not in numbers
        and 2 * len(cells[c]) > len(body)
        and most([_could_be_name(cell) for cell in cells[c]])
    ]
    has_header = any(is_words(top.cell(c)) and all(map(_is_number, cells[c][1:])) for c in numbers)
    if not texts or has_header or len(headings_of(top)) > 1:
        raise RosterError(f"No column is known to hold the names. {_ADD_HEADER}", top.number)
    is_whole = len(texts) == 1 or most([" " in cell for cell in cells[texts[0]]])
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


def _filled(lines: list[Line]) -> list[int]:
    return sorted({column for line in lines for column in line.cells})


def _cells(lines: list[Line], column: int) -> list[str]:
    return [line.cells[column] for line in lines if column in line.cells]


def _label(column: int, header: Line | None) -> str:
    if header and column in header.cells:
        return f"the column {quoted(header.cell(column))}"
    high, low = divmod(column, 26)
    return f"column {ascii_uppercase[high - 1] if high else ''}{ascii_uppercase[low]}"
