"""Rosters as text, in any encoding and with any separator."""

import csv
import io

from pegboard.server.players.names import name_key, tidy_name
from pegboard.server.tournaments.rosters import RosterError, member_number, read_roster
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show, stretched
from tests.processes import REPOSITORY

WORDS = [
    *("Name", "Player", "Surname", "First name", "Prezime i ime", "Member no.", "ID", "#", "Seed"),
    *("Rank", "Email", "sep=;\n", "Total: 3", "Club night", "\n\n", '""', '="007"', "'=", "1. "),
    *("1.2E+1", "1,234", "3-MAR", "#REF!", "n/a", "2nd", ", Jr.", "Ã©", "Ä\x8d", *ODD_TEXT),
    *(b"\xff\xfe", b"\xfe\xff", b"\xff\xfe\0\0", b"\xe8", b"\x9a", b"\x81"),
]


def seeds():
    example = (REPOSITORY / "examples" / "roster.csv").read_text(encoding="utf-8")
    short = "".join(example.splitlines(keepends=True)[:5])
    texts = [
        *(example, short.replace(",", "\t"), short.partition("\n")[2]),
        'Club night\n\nNo.;Name;Seed\n1;"Horvat, Ana";2\n2;Ivan Babić;1\n\nTotal: 2\n',
        "Horvat, Ana\nBabić, Ivan\n",
        "| Prezime i ime | ID |\n|---|---|\n| Horvat Ana | 001234 |\n",
    ]
    return [*[text.encode() for text in texts], short.encode("cp1250"), short.encode("utf-16")]


def check(data):
    check_roster(stretched(data, 30_000))


def check_roster(file):
    try:
        rows, notes = read_roster(file, "roster")
    except RosterError as error:
        check_is_fit_to_show(str(error), 600)
        return
    for note in notes:
        check_is_fit_to_show(note, 800)
    assert rows, "A roster with nobody in it is refused."
    assert len({row.member_number or (name_key(row.name),) for row in rows}) == len(rows)
    for row in rows:
        assert row.line >= 1 and (row.seed is None or row.seed >= 1)
        assert tidy_name(row.name) == row.name
        assert member_number(row.member_number, row.line) == row.member_number
    _check_nothing_changes_in_silence(rows)


def _check_nothing_changes_in_silence(rows):
    """Next week's roster is this one, saved. "Total" may be no name there, but then it is said."""
    players = [row[1:] for row in rows]
    text = io.StringIO()
    csv.writer(text).writerows([("Name", "Member number", "Seed"), *players])
    try:
        again = read_roster(text.getvalue().encode(), "again")
    except RosterError:
        return
    assert [row[1:] for row in again.rows] == players or again.notes, (players, again)
