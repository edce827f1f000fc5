import pytest

from pegboard.server.tournaments.rosters import RosterError, member_number
from tests.server.tournaments.rosters.kit import names, notes, players, read, refusal


def test_the_same_name_twice_is_refused():
    assert str(refusal("Name\nANA  HORVAT\nIvan\nAna Horvat\n")) == (
        'roster.csv, line 4: "Ana Horvat" is also on line 2.'
        " Give one of them another name or a member number."
    )


def test_member_numbers_tell_namesakes_apart():
    assert players("Name,ID\nAna,12\nAna,34\nAna,\n") == [("Ana", "12"), ("Ana", "34"), ("Ana", "")]


def test_the_same_member_number_twice_is_refused():
    assert 'line 3: The member number "12" is also on line 2 ("Ana")' in str(
        refusal("Name,ID\nAna,0012\nIvan,12.0\n")
    )


@pytest.mark.parametrize(
    "typed",
    ["001234", "1234.0", "1234,00", "1,234", "1.234", "1\xa0234", "'01234", '="01234"', "#1234"],
)
def test_a_member_number_is_the_same_however_it_was_saved(typed):
    assert players(f"Name;ID\nAna;{typed}\n") == [("Ana", "1234")]


@pytest.mark.parametrize(
    ("typed", "number"), [("ca-012", "CA-012"), ("n/a", ""), ("-", ""), ("1.234E+03", "1234")]
)
def test_other_member_numbers(typed, number):
    assert players(f"Name;ID\nAna;{typed}\n") == [("Ana", number)]


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("=SUM(A1)", "=SUM(A1)"),
        ("'=SUM(A1,B1)", "=SUM(A1,B1)"),
        ("'@ana", "@ana"),
        ("John O’Neil", "John O'Neil"),
        ("'t Hooft", "'t Hooft"),
        ("John Smith, Jr.", "John Smith, Jr."),
        ("Smith, John, Jr.", "John Smith, Jr."),
        ("van der Berg, Anne-Marie", "Anne-Marie van der Berg"),
        ("JosÃ© KovaÄ\x8diÄ‡", "José Kovačić"),
        ("علی\u200cرضا", "علی\u200cرضا"),
    ],
)
def test_names(typed, name):
    assert names(f"Name;ID\n{typed};7\n") == [name]


def test_seeds_come_before_ranks():
    file = "Name,Rank,Seed\nAna,40,1st\nIvan,50,2.0\nMia,60,-\n"
    assert [row.seed for row in read(file).rows] == [1, 2, None]
    assert [row.seed for row in read("Name,Rank\nAna,T3\n").rows] == [3]
    assert [row.seed for row in read("Name,Rank\nAna,Master\n").rows] == [None]


def test_a_member_number_unlike_the_rest_is_noted():
    file = "Name,Member number\nAna,{}1\nIvan,{}2\nMia,{}\n"
    assert notes(file.format("", "", "about 3")).endswith('only digits: line 4 ("ABOUT 3").')
    assert notes(file.format("CA", "WI", "3")) == ""


def test_a_typed_member_number_is_measured_before_it_is_read():
    with pytest.raises(RosterError, match="no member number"):
        member_number(f"7{' ' * 1000}", 1)


def test_letters_lost_in_saving_are_noted():
    assert 'lost in saving: line 2 ("Ivan Babi?")' in notes("Name\nIvan Babi?\n")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("Ana,1.23457E+11,", "has lost digits"),
        ("Ana,12-Mar,", "turned into a date"),
        (f"Ana,{'7' * 33},", "no member number"),
        ("Ana,7,1.5", "no seed"),
        ("#REF!,7,", "spreadsheet's error"),
        ("Babi\ufffd,7,", "lost a letter"),
        (f"{'a' * 33},7,", "at most 32"),
        ("Ana\x1b[2J,7,", "U+001B"),
    ],
)
def test_a_bad_cell_gets_the_line_and_the_cause(line, cause):
    error = refusal(f"Name,ID,Seed\n{line}\n")
    assert error.line == 2
    assert cause in str(error)


def test_two_thousand_players_are_the_most():
    file = "Name\n" + "".join(f"bot{n}\n" for n in range(2000))
    assert len(names(file)) == 2000
    assert "line 2002: A roster has at most 2,000 players" in str(refusal(f"{file}Ana\n"))
