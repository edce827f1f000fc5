"""Which lines are titles, which is the header, and which should each be a player."""

from typing import NamedTuple

from pegboard.server.tournaments.rosters.asides import (
    count_titles,
    is_aside,
    reads_as_remark,
    split_footer,
)
from pegboard.server.tournaments.rosters.headings import find_header, header_strength, headings_of
from pegboard.server.tournaments.rosters.lines import Line, most, note_skipped
from pegboard.server.tournaments.rosters.roster import RosterError, quoted
from pegboard.server.tournaments.rosters.values import has_digit, is_words


class Layout(NamedTuple):
    titles: list[Line]
    header: Line | None
    body: list[Line]


def find_layout(lines: list[Line], notes: list[str]) -> Layout:
    header = find_header(lines)
    start = lines.index(header) + 1 if header else 0
    # One word above several columns is their title, not their header.
    if header and len(header.cells) == 1 and most([len(x.cells) > 1 for x in lines[start:]]):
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
    return Layout(titles, header, body)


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
    if any(map(has_digit, line.cells.values())):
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


def _check_is_header(header: Line, above: list[Line]) -> None:
    """In the middle of a plain list, "Bot" is as likely to be somebody's name."""
    plain = [line for line in above if is_words(line.text) and not reads_as_remark(line)]
    if len(header.cells) == 1 and len(plain) > 1 and plain[-1].number == header.number - 1:
        raise RosterError(
            f"{quoted(header.text)} could be the header, but there seem to be players above it."
            ' Make "Name" the first line, with only players under it.',
            header.number,
        )
