import csv
from io import StringIO

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pegboard.server.players.names import tidy_name
from pegboard.server.tournaments.rosters import RosterError, read_roster
from tests.server.tournaments.rosters.kit import (
    players,
    read,
    refusal,
    saved,
    unzipped,
    workbook,
    zipped,
)

PARTS = unzipped(saved(workbook(["Name", "ID", "Seed"], ["Ana", 12, 1], ["Ivan", "=1+1", 2])))
PIECES = [
    *",,;\t\n\n\r\"' -=#.0\u200b\x00\x1b²٣",
    *["Name", "Ime", "Prezime", "ID", "No", "Seed", "Total", "sep=", "Ana", "Babić", "12", "1E+9"],
]
patient = settings(deadline=None, max_examples=200)


@pytest.mark.parametrize(
    ("file", "said"),
    [
        (b"", "empty"),
        (b"\xef\xbb\xbf ,,\r\n", "empty"),
        (saved(workbook()), "empty"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "(.xls)"),
        (b"%PDF-1.7\n", "a PDF"),
        (b"<html><table>", "a web page"),
        (zipped({"content.xml": ""}), "(.ods)"),
        (zipped({"Index/Document.iwa": ""}), "(.numbers)"),
        (zipped({"roster.csv": "Ana"}), "Unpack it"),
        (bytes(range(256)), "not text"),
        (b"a" * (5 << 20), "larger than 4 MB"),
        (b"a" * (1 << 20), "too long"),
        (b"Ana" + b"\n" * 100_000 + b"Ivan", "more than 50,000 lines"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_that_is_no_roster_is_told_apart(file, said):
    assert said in str(refusal(file))


def test_a_million_empty_lines_at_the_end_are_passed():
    assert players("Name,ID\nAna,7\n" + ",\n" * 1_000_000) == [("Ana", "7")]


def test_the_name_of_the_file_cannot_drive_a_terminal():
    with pytest.raises(RosterError, match=r"^\ufffd\[2J\.csv: "):
        read_roster(b"", "\x1b[2J.csv")


def check_is_read_or_refused(file):
    try:
        roster = read(file)
    except RosterError as error:
        assert str(error).startswith("roster.csv") and str(error).isprintable()
    else:
        assert roster.rows
        assert all(row.name == tidy_name(row.name) for row in roster.rows)
        assert all(note.isprintable() for note in roster.notes)


@patient
@given(st.sampled_from([b"", b"Name,ID\n", b"\xff\xfe", b"PK\x03\x04"]), st.binary())
def test_any_bytes_are_read_or_refused(start, rest):
    check_is_read_or_refused(start + rest)


@patient
@given(st.lists(st.sampled_from(PIECES) | st.text(max_size=2), max_size=40))
def test_any_text_is_read_or_refused(pieces):
    check_is_read_or_refused("".join(pieces))


@pytest.mark.filterwarnings("ignore::UserWarning:openpyxl")
@settings(deadline=None)
@given(st.sampled_from(sorted(PARTS)), st.integers(0, 2000), st.text('019AZ-<>"/', max_size=3))
def test_any_damaged_workbook_is_read_or_refused(name, place, damage):
    part = PARTS[name]
    place %= len(part)
    check_is_read_or_refused(
        zipped(PARTS | {name: part[:place] + damage.encode() + part[place + 1 :]})
    )


@patient
@given(
    entrants=st.dictionaries(
        st.integers(1, 10**9),
        st.sampled_from(["Ana Horvat", "Đuro Babić", 'Al "Nobs" Fry', "=SUM(A1;B1)", "Bo Li, Jr."]),
        min_size=1,
    ),
    separator=st.sampled_from(",;\t"),
    ending=st.sampled_from(["\n", "\r\n", "\r"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1250"]),
    spelling=st.sampled_from(["{}", "{:010}", "{}.0", "{:,}"]),
    title=st.sampled_from([[], ["Friday; at 7, sharp"], ["Players"]]),
)
def test_however_a_roster_is_saved_it_has_the_same_players(
    entrants, separator, ending, encoding, spelling, title
):
    file = StringIO()
    rows = [[name, spelling.format(number)] for number, name in entrants.items()]
    writer = csv.writer(file, delimiter=separator, lineterminator=ending)
    writer.writerows([title, ["Name", "Broj člana"], *rows])
    expected = [(name, str(number)) for number, name in entrants.items()]
    assert players(file.getvalue().encode(encoding)) == expected
