"""Reading scorecards from a spreadsheet, with a row of totals for each."""

import re
from typing import NamedTuple

from pegboard.server.common.errors import quote
from pegboard.server.common.language import tr
from pegboard.server.tournaments.rosters.columns import check_columns, find_columns
from pegboard.server.tournaments.rosters.headings import Heading, heading_of
from pegboard.server.tournaments.rosters.lines import Line, Question
from pegboard.server.tournaments.rosters.rows import Row, header_and_body, read_rows, unguarded
from pegboard.v1.tournament_pb2 import Scorecard

_NEEDED = Heading.GAME_POINTS, Heading.WINS, Heading.SPREAD
_NUMBER = re.compile(r"([-+−–]?) ?(\d{1,4})(?:[.,]0{1,2})?|\((\d{1,4})(?:[.,]0{1,2})?\)")


class CardRow(NamedTuple):
    who: Row
    card: Scorecard


def read_cards(lines: list[Line]) -> list[CardRow]:
    """Raises `Question`. Somebody who is listed with no figures at all was not there."""
    header, body = header_and_body(lines)
    headings = list(map(heading_of, header.cells)) if header else []
    if not header or not set(headings).issuperset(_NEEDED):
        raise Question(tr("It needs the headings Name, Game points, Wins and Spread."))
    figures = (*_NEEDED, Heading.PLUS_SPREAD, Heading.GAMES)
    if twice := [
        cell
        for cell in header.cells
        if heading_of(cell) in figures and headings.count(heading_of(cell)) > 1
    ]:
        raise Question(
            tr("Two columns could be {twice}. Delete one.", twice=quote(twice[0])), header.number
        )
    at = {heading: headings.index(heading) for heading in figures if heading in headings}
    body = [
        line
        for line in body
        if any(line.cell(n) for n in at.values())
        or (len(line.filled) == 1 and re.search("[,;\t]", line.filled[0]))
    ]
    if not body:
        raise Question(tr("There are no cards under the headings."))
    check_columns(columns := find_columns(header, body, {}))

    found = []
    for row in read_rows(header, body, columns):
        if row.doubt and not (row.can_be_kept and len(row.line.cells) <= len(header.cells)):
            raise Question(row.doubt, row.line.number)
        card = Scorecard()
        for heading, n in at.items():
            if (text := unguarded(row.line.cell(n))) or heading in _NEEDED:
                setattr(card, heading.name.lower(), _whole_number(text, header.cells[n], row.line))
        found.append(CardRow(row, card))
    return found


def _whole_number(text: str, heading: str, line: Line) -> int:
    if not (found := _NUMBER.fullmatch(text)):
        raise Question(
            tr(
                "{text} under {heading} is no whole number.",
                text=quote(text),
                heading=quote(heading),
            ),
            line.number,
        )
    sign, digits, in_brackets = found.groups()  # accountants write (74) for -74
    return int(digits) if digits and sign in ("", "+") else -int(digits or in_brackets)
