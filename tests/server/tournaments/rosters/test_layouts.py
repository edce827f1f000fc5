import pytest

from pegboard.server.tournaments.rosters import Roster, RosterRow
from tests.server.tournaments.rosters.kit import names, notes, players, read, refusal

BOTH = [("Ana Horvat", "1234"), ("Ivan Babić", "877")]
UNTIDY = {
    "semicolons": "Name;Member no.\r\nAna Horvat;1234\r\nIvan Babić;877",
    "tabs": "Player\tACC #\rAna Horvat\t1234\rIvan Babić\t877\r",
    "excel's hint": "\ufeffsep=;\nName;ID\nAna Horvat;1234\nIvan Babić;877\n",
    "title": "Night, with tea, cake\nPlayers;\n\nName;ID\nAna Horvat;1234\nIvan Babić;877\n",
    "title with a label": "Name:,Friday\nName,ID\nAna Horvat,1234\nIvan Babić,877\n",
    "blanks": ",,,\n,Name,,ID\n\n,Ana Horvat,,1234\n , ,,\n,Ivan Babić,,877\n,,,\n",
    "header again": "Name,ID\nAna Horvat,1234\nNAME,ID\nIvan Babić,877\n",
    "numbered": "No.,Name,Number\n1.,Ana Horvat,1234\n2.,Ivan Babić,877\n3.,,\n",
    "apart": "First name,Surname,Member\nAna,Horvat,1234\nIvan,Babić,877\n",
    "name and surname": "Name,Surname,member_number\nAna,Horvat,1234\nIvan,Babić,877\n",
    "croatian": "R.br.;Prezime;Ime;Broj člana\n1;Horvat;Ana;1234\n2;Babić;Ivan;877\nUkupno;2\n",
    "croatian, whole": "Ime i prezime;Članski broj\nAna Horvat;1234,00\nIvan Babić;877\n",
    "surname first": "Prezime i ime;Broj člana\nHorvat Ana;1234\nBabić Ivan;877\n",
    "comma in the name": 'Name,ID\n"Horvat, Ana",1234\n"Babić, Ivan",877\n',
    "footer": "Name,ID\nAna Horvat,1234\nIvan Babić,877\nTotal: 2\n\nPrinted 3/4/2025\n",
    "two-line cells": 'Name,"Member\nnumber"\n"Ana\nHorvat",1234\nIvan Babić,877\n',
    "litter": "Name\u200b,ID\n\u202aAna\xa0 Horvat\u200f,\ufeff1234\nIvan\u200d Babic\u0301 ,877",
    "no header": "Ana Horvat,1234\nIvan Babić,877\n",
    "no header, apart": "1;Ana;Horvat;1234\n2;Ivan;Babić;877\n",
    "no header, commas": "Horvat, Ana;1234\nBabić, Ivan;877\n",
    "no header, any title": "Zagreb Pegs\n\nAna Horvat,1234\nIvan Babić,877\n",
    "no header, title": "Players\n1234,Ana Horvat,ana@example.org\n877,Ivan Babić,\n",
}


def test_a_clean_roster_needs_no_notes():
    assert read("Name,Member number,Seed\nAna Horvat,1234,2\n\nIvan Babić,,\n") == Roster(
        [RosterRow(2, "Ana Horvat", "1234", 2), RosterRow(4, "Ivan Babić", "", None)], []
    )


@pytest.mark.parametrize("how", UNTIDY)
def test_an_untidy_file_gives_the_same_roster(how):
    assert players(UNTIDY[how]) == BOTH


@pytest.mark.parametrize(
    "file",
    [
        "Ana Horvat\nIvan Babić",
        "Horvat, Ana\nBabić, Ivan\n",
        "Name\nHorvat, Ana\nIvan Babić\n",
        "Club night, 3 May\n\nName\nAna Horvat\nIvan Babić\n",
        "Friday club night\n\n1. Ana Horvat\n2. Ivan Babić\n\n2 players\n",
        "```csv\nName\n-----\nAna Horvat\nIvan Babić\n```\n",
        "#,Name\n1,Ana Horvat\n3,Ivan Babić\n",
    ],
)
def test_a_plain_list_has_no_member_numbers(file):
    assert players(file) == [("Ana Horvat", ""), ("Ivan Babić", "")]


def test_what_is_passed_over_is_noted():
    file = "Spring open\nName,Email\nAna,a@example.org\n,b@example.org\nName,Email\nTotal,1\n"
    assert read(file).notes == [
        'Skipped above the players: line 1 ("Spring open").',
        'Skipped the header where it is repeated: line 5 ("Name Email").',
        'Skipped totals and remarks: line 6 ("Total 1").',
        'Ignored the column "Email".',
        'Skipped for want of a name: line 4 ("b@example.org").',
    ]


def test_columns_guessed_without_a_header_are_noted():
    assert "A for the first names and column B for the last names" in notes("Ana,Horvat\n")


def test_half_a_name_is_noted():
    assert notes("Prezime\nHorvat\n") == 'Took the column "Prezime" for the whole names.'


def test_a_quoted_name_in_a_plain_list_may_have_a_comma():
    assert names('Ana\n"=SUM(A1,B1)"\n') == ["Ana", "=SUM(A1,B1)"]


def test_names_that_sound_like_asides_are_players():
    file = "Name\nTotal Recall\nJimmy Page\nCount Basie\nTeam 1\nPlayer 2\nClub Bot\n"
    assert names(file) == file.splitlines()[1:]
    assert names("Last,First\nSum,Wing\n") == ["Wing Sum"]


def test_lines_are_counted_as_an_editor_counts_them():
    file = 'sep=,\r\nName,Notes\r\nAna,"comes\r\nlate"\r\n\r\nIvan,\r\n'
    assert [row.line for row in read(file).rows] == [3, 6]


def test_a_last_line_that_stops_short_is_noted():
    assert "ends in the middle of line 3" in notes("Name,ID\nAna Horvat,1234\nIvan Ba")


@pytest.mark.parametrize(
    ("file", "line", "cause"),
    [
        ("Name,ID\nAna Horvat,1234\nBabić, Ivan,877\n", 3, "more cells than the header"),
        ("Name,ID\nAna Horvat,1234\nIvan Babić;877\n", 3, "not divided into cells"),
        ('Name,ID\n"Ana Horvat,1234\nIvan Babić,877\n', 2, "quotation mark is not closed"),
        ('Name,ID\n"Ana Horvat,1234\n"Ivan Babić",877\n', 2, "quotation mark is not closed"),
        ('"Name"\n"Ana Horvat"\n"Ivan Ba', 3, "cut off"),
        ("Name,ID\nAna Horvat,1234\n,877\n", 3, "has no name"),
        ("Name,Name\nAna,Ivan\n", 1, "hold the same thing"),
        ("Name,ID\nAna,1234\nID,Name\n877,Ivan\n", 3, "differs from the one on line 1"),
        ("Ana Horvat,1234\nName,ID\nZoran Babić,877\n", 1, "above the header"),
        ("Ana Horvat,1234,55\nIvan Babić,877,61\n", 1, "not clear what each column holds"),
        ("Tko,Koliko\nAna Horvat,1234\nIvan Babić,877\n", 1, "Put a header"),
        ("Ana\nIvan\nBot\nMia\n", 3, "players above it"),
        ("Name,ID\n", None, "no players"),
    ],
)
def test_an_ambiguous_file_gets_the_line_and_the_cause(file, line, cause):
    error = refusal(file)
    assert error.line == line
    assert cause in str(error)
