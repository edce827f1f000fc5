"""One player from each line, and no player twice."""

import re

from pegboard.server.common.errors import Refusal
from pegboard.server.players.names import name_key, tidy_name
from pegboard.server.tournaments.rosters import values
from pegboard.server.tournaments.rosters.columns import Columns
from pegboard.server.tournaments.rosters.lines import MOST_COLUMNS, TOO_MANY, Line, note_skipped
from pegboard.server.tournaments.rosters.roster import (
    MOST_PLAYERS,
    RosterError,
    RosterRow,
    listed,
    quoted,
)

_LIST_MARK = re.compile(r"(?:[0-9]{1,4}[.)]|[-•*]) (?=\w)")


def read_entrants(lines: list[Line], columns: Columns, notes: list[str]) -> list[RosterRow]:
    rows: list[RosterRow] = []
    nameless: list[Line] = []
    remarks: dict[str, list[str]] = {}
    for line in lines:
        if not any(c in line.cells and c not in line.merged for c in columns.names):
            if line.cell(columns.member_number) and columns.member_number not in line.merged:
                raise RosterError(
                    f"{quoted(line.text)} has no name. Add one, or delete the line.", line.number
                )
            nameless.append(line)
            continue
        if len(rows) == MOST_PLAYERS:
            raise RosterError(TOO_MANY, line.number)
        _check_cells(line, columns)
        name, said = _name(line, columns)
        for remark in said:
            remarks.setdefault(remark, []).append(f"line {line.number} ({quoted(name)})")
        number = values.member_number(_text(line, columns.member_number), line.number)
        seed = values.seed(_text(line, columns.seed), line.number)
        rows.append(RosterRow(line.number, name, number, seed))
    _check_nobody_is_twice(rows)
    _note_odd_numbers(rows, notes)
    note_skipped(nameless, "for want of a name", notes)
    notes.extend(f"{remark}: {listed(where, 3)}." for remark, where in remarks.items())
    return rows


def _check_cells(line: Line, columns: Columns) -> None:
    for column in columns.used:
        if column in line.faults:
            raise RosterError(f"{quoted(line.cell(column))} {line.faults[column]}", line.number)
    if max(line.cells) >= columns.width:
        raise RosterError(
            f"{quoted(line.text)} has more cells than the header. Put quotation marks around a name"
            " that has a comma in it, or give every column a heading.",
            line.number,
        )
    is_table = len(columns.used) > 1 or 1 < columns.width < MOST_COLUMNS
    if is_table and line.width == 1 and re.search(r";|,\S", line.text):
        raise RosterError(
            f"{quoted(line.text)} is not divided into cells as the other lines are. Separate them"
            " in the same way.",
            line.number,
        )


def _name(line: Line, columns: Columns) -> tuple[str, list[str]]:
    """The name, and what should be said about how it was read."""
    said = []
    typed = " ".join(_text(line, column) for column in columns.names).strip()
    name = values.ungarbled(typed)
    if name != typed:
        said.append("Mended garbled letters")
    # A phone curls the apostrophe in O'Neil, and next week's keyboard does not.
    name = re.sub(r"(?<=\w)[’‘´`](?=\w)", "'", name)
    if mark := _LIST_MARK.match(name):
        name = name[mark.end() :]
        said.append("Left out the number or bullet before a name")
    if len(columns.names) > 1:
        if not all(line.cell(column) for column in columns.names):
            said.append("Found only one part of a name")
    elif (turned := values.first_name_first(name)) != name:
        name = turned
        said.append("Put the first name first")
    elif columns.is_surname_first and name.count(" ") == 1:
        name = " ".join(reversed(name.split()))
        said.append("Put the first name first")
    elif columns.is_surname_first and " " in name:
        said.append("Kept the order of a name that needs a comma after its surname")
    if re.search(r"\w\?|\?\w", name):
        said.append("A question mark may stand for a letter that was lost in saving")
    try:
        return tidy_name(name), said
    except Refusal as refusal:
        raise RosterError(refusal.sentence, line.number) from None


def _text(line: Line, column: int | None) -> str:
    return values.as_text(line.cell(column), line.number)


def _check_nobody_is_twice(rows: list[RosterRow]) -> None:
    by_number: dict[str, RosterRow] = {}
    by_name: dict[str, RosterRow] = {}  # only those who have no number to tell them apart
    for row in rows:
        if row.member_number:
            if (first := by_number.setdefault(row.member_number, row)) is not row:
                raise RosterError(
                    f"The member number {quoted(row.member_number)} is also on line {first.line}"
                    f" ({quoted(first.name)}). Correct one of them, or delete a line.",
                    row.line,
                )
        elif (first := by_name.setdefault(name_key(row.name), row)) is not row:
            raise RosterError(
                f"{quoted(row.name)} is also on line {first.line}."
                " Give one of them another name or a member number.",
                row.line,
            )


def _note_odd_numbers(rows: list[RosterRow], notes: list[str]) -> None:
    """A member number is how a player is known next week, so "pending" must not pass unseen."""
    numbered = [row for row in rows if row.member_number]
    odd = [row for row in numbered if not row.member_number.isdigit()]
    if 0 < 2 * len(odd) < len(numbered):
        where = listed([f"line {row.line} ({quoted(row.member_number)})" for row in odd], 3)
        notes.append(f"Took for a member number, though most are only digits: {where}.")
