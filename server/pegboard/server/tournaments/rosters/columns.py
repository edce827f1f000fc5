"""Which of a roster's columns holds what."""

from collections import defaultdict
from collections.abc import Mapping
from enum import Enum, auto
from itertools import chain, combinations

from pegboard.server.common.language import tr
from pegboard.server.tournaments.rosters.headings import Heading, heading_of
from pegboard.server.tournaments.rosters.lines import Line, Question


class Column(Enum):
    """roster.proto has the same names."""

    IGNORED = auto()
    NAME = auto()
    FIRST_NAME = auto()
    LAST_NAME = auto()
    SURNAME_FIRST = auto()
    MEMBER_NUMBER = auto()
    SEED = auto()
    PARTNER = auto()
    STATUS = auto()


WHOLE_NAME = {Column.NAME, Column.SURNAME_FIRST}
NAME_PARTS = {Column.FIRST_NAME, Column.LAST_NAME}
STATUSES = {
    "MEMBER": ("member", "član", "članica"),
    "VISITOR": ("visitor", "posjetitelj", "posjetiteljica"),
    "GUEST": ("guest", "gost", "gošća"),
}


def find_columns(
    header: Line | None, body: list[Line], chosen: Mapping[int, Column]
) -> dict[int, Column]:
    """By index. What the director has chosen replaces what the headings say of the same thing."""
    filled = sorted({n for line in body for n, cell in enumerate(line.cells) if cell})
    found = _by_headings(header, body, filled) if header else {}
    if not header and len(filled) == 1:
        found = {filled[0]: Column.NAME}
    replaced = set(chosen.values())
    if replaced & WHOLE_NAME:
        replaced |= WHOLE_NAME | NAME_PARTS
    elif replaced & NAME_PARTS:
        replaced |= WHOLE_NAME
    found = {n: column for n, column in found.items() if column not in replaced} | dict(chosen)
    return {n: column for n, column in found.items() if column is not Column.IGNORED}


def check_columns(columns: Mapping[int, Column]) -> None:
    held = list(columns.values())
    if not (WHOLE_NAME & set(held) or set(held) >= NAME_PARTS):
        raise Question(tr("No heading says where the whole names are. Which column has them?"))
    for (n, column), (m, other) in combinations(sorted(columns.items()), 2):
        if other is column or {other, column} == WHOLE_NAME:
            sentence = tr("Columns {n} and {m} hold the same thing. Choose one.", n=n + 1, m=m + 1)
            raise Question(sentence)


def _by_headings(header: Line, body: list[Line], filled: list[int]) -> dict[int, Column]:
    under: dict[Heading | None, list[int]] = defaultdict(list)
    is_form = Heading.TIME in map(heading_of, header.cells)
    for n in filled:
        heading = heading_of(header.cell(n))
        values = [line.cell(n).casefold() for line in body if line.cell(n)]
        if heading is Heading.PLAYER and all(map(str.isdigit, values)):
            heading = Heading.ID
        counts_lines = values == [str(number) for number in range(1, len(values) + 1)]
        if heading is Heading.ID and (counts_lines or is_form):
            continue
        if heading is not Heading.STATUS or set(values) & set(chain(*STATUSES.values())):
            under[heading].append(n)

    def first_of(*headings: Heading) -> list[int]:
        return next(filter(None, [under[heading] for heading in headings]), [])

    held = {
        Column.MEMBER_NUMBER: first_of(Heading.MEMBER_NUMBER, Heading.ID),
        Column.SEED: first_of(Heading.SEED, Heading.RANK),
        Column.PARTNER: under[Heading.PARTNER],
        Column.STATUS: under[Heading.STATUS],
    }
    firsts, lasts, names = under[Heading.FIRST_NAME], under[Heading.LAST_NAME], under[Heading.NAME]
    part = next(iter(firsts + lasts), None)
    is_whole = names and all(line.cell(part) in line.cell(names[0]) for line in body)
    if under[Heading.FULL_NAME]:
        held[Column.NAME] = under[Heading.FULL_NAME]
    elif (firsts and lasts) or (part is not None and names and not is_whole):
        held |= {Column.FIRST_NAME: firsts or names, Column.LAST_NAME: lasts or names}
    elif under[Heading.SURNAME_FIRST]:
        held[Column.SURNAME_FIRST] = under[Heading.SURNAME_FIRST]
    else:
        held[Column.NAME] = names or under[Heading.PLAYER] or firsts or lasts
    return {n: column for column, indexes in held.items() for n in indexes}
