"""A roster gives the right people at once, or a question. Nothing is guessed."""

import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pegboard.server.tournaments.rosters.lines import Question
from tests.server.tournaments.rosters.kit import FILES, names, players, read

ANA_AND_TOM = ["Ana Horvat", "Tom Walsh"]
CLEAN = "Name,Member number,Seed\nAna Horvat,1234,1\nIvan Babić,877,\n"
IN_CLEAN = [("Ana Horvat", "1234"), ("Ivan Babić", "877")]


@pytest.mark.parametrize(
    ("file", "people"),
    [
        ("form-question", ANA_AND_TOM),
        ("form-download", ANA_AND_TOM),
        ("form-member-or-guest", [*ANA_AND_TOM, "Mei Tanaka"]),
        ("form-first-and-last", ANA_AND_TOM),
        ("form-empty-name-column", ANA_AND_TOM),
        ("form-week2", ["Tom Walsh", "Mei Tanaka"]),
        ("attendee-name", ANA_AND_TOM),
        ("name-and-first-name", ANA_AND_TOM),
        ("junior-unquoted", ["John Smith, Jr.", *ANA_AND_TOM]),
        ("long-first-name", ["María de los Ángeles Fernández García", *ANA_AND_TOM]),
    ],
)
def test_files_that_are_read_at_once(file, people):
    assert players((FILES / f"{file}.csv").read_bytes()) == [(name, "") for name in people]


@pytest.mark.parametrize(
    ("file", "encoding", "people"),
    [
        ("name-vorname-1252", "windows-1252", ["Jürgen Müller", "Anna Groß"]),
        ("mac-roman", "macintosh", ["Björn Berg", "Ana Peña"]),
        ("cyrillic-1251", "windows-1251", ["Иван Попов", "Олег Орлов", "Анна Котов"]),
        ("hebrew-1255", "windows-1255", ["דוד כהן", "שרה לוי"]),
        ("chinese-gbk", "gbk", ["王伟", "李娜"]),
    ],
)
def test_an_old_code_page_is_one_question_that_shows_a_name(file, encoding, people):
    data = (FILES / f"{file}.csv").read_bytes()
    with pytest.raises(Question, match="In which encoding") as asked:
        read(data)
    assert asked.value.encodings[encoding] in " ".join(people)
    assert names(data, encoding=encoding) == people


def test_a_form_says_who_is_a_guest():
    rows = read((FILES / "form-member-or-guest.csv").read_bytes())
    assert [row.status for row in rows] == ["MEMBER", "GUEST", "MEMBER"]
    _, tom = read(b"Name,Member/Guest\nAna,M\nTom,guest")
    assert tom.status == "GUEST"


@pytest.mark.parametrize(
    "file",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", ",,\r\n\r\n"),
        "sep=;\n" + CLEAN.replace(",", ";"),
        f"Tuesday night\nPrinted 5 May\n\n{CLEAN}\nTotal: 2\n",
        CLEAN + CLEAN.partition("\n")[0],
        CLEAN.encode("utf-8-sig"),
        CLEAN.encode("utf-16"),
        "| Name | ID |\n|---|---|\n| Ana Horvat | 001234 |\n| Ivan Babić | 877.0 |\n",
        'No.;Prezime i ime;Broj člana\n1;Horvat Ana;1.234\n2;"Babić, Ivan";="877"\n',
        "Surname,First name,ACC #\nHorvat,Ana,1234\nBabić,Ivan,#877\n",
    ],
)
def test_an_untidy_file_gives_the_same_people(file):
    assert players(file) == IN_CLEAN


@pytest.mark.parametrize(
    "file",
    [
        "Ana Horvat\nTom Walsh",
        "Horvat, Ana\nWalsh, Tom",
        '"Horvat, Ana"\n"Walsh, Tom"',
        "1. Ana Horvat\n2. Tom Walsh",
        "Ana Horvat;;\n;;\nTom Walsh;;",
        "Club night, 5 May 2026\n\nAna Horvat\nTom Walsh",
        "Muggins\nName\nAna Horvat\nTom Walsh\n\n2",
    ],
)
def test_one_plain_column_is_read_at_once(file):
    assert names(file) == ANA_AND_TOM


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (",5,", "has no name"),
        ("Ana Horvat,1234,", "also on line 2"),
        ("Bo,3-Mar,", "spreadsheet has changed"),
        ("Bo,1.23457E+11,", "spreadsheet has changed"),
        ("Bo,pending,", "has no digit"),
        ("Bo,5,first", "is no seed"),
        ("Smith,John,5,3", "is no seed|more cells"),
        ("JosÃ© Ruiz,5,", "garbled"),
        ("Babi? Ivo,5,", "garbled"),
        *[(f"Bo,{error},", "spreadsheet's error") for error in ("#DIV/0!", "#NAME?", "#¡REF!")],
        *[(f"Bo,{error},", "spreadsheet's error") for error in ("Err:502", "#####")],
        ("#REF!,5,", "does not look like"),
        ("bo@example.org,5,", "does not look like"),
        ("1/5/2026 18:02,5,", "does not look like"),
        ("Guests:", "title or a heading"),
        ("Bo;5;3", "does not look like"),
        ("x" * 61, "at most 60"),
    ],
)
def test_a_doubtful_line_is_a_question_that_names_the_cause(line, cause):
    *sound, last = read(CLEAN + line)
    assert [row.doubt for row in sound] == ["", ""]
    assert last.line.number == 4
    assert any(each in last.doubt for each in cause.split("|"))


@pytest.mark.parametrize("first", ["Who is coming?", "Tuesday Pegging\n", "Club roster"])
def test_what_may_be_a_title_over_a_plain_list_is_not_entered_unasked(first):
    assert read(f"{first}\nAna Horvat\nTom Walsh\nMei Tanaka")[0].can_be_kept


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        ("Ana,Horvat\nTom,Walsh", "Which column"),
        ("When,Who\n18:02,Ana", "Which column"),
        ("Name,Name\nAna,Horvat", "hold the same thing"),
        ("Ana\nBo\nPlayer\nCy", "players above these headings"),
        ('Name,Notes\nAna,"late\nBo,\nCy,', "quotation mark"),
        ("\n\n", "is empty"),
        (b"%PDF-1.7", "no spreadsheet"),
        (b"GIF89a\x01\x00\x81\xff\x00", "no spreadsheet"),
        ("Name\n" + "Ana\n" * 3000, "too many lines"),
        (b"x" * (5 << 20), "over 4 MB"),
    ],
    ids=lambda each: str(each)[:20],
)
def test_a_question_about_the_whole_file(file, cause):
    with pytest.raises(Question, match=cause):
        read(file)


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"Name\r\nAna\r\nBo\0", "control character U+0000"),
        (b"Name\r\nAna\r\nBob\0", "control character U+0000"),
        ("Name\nČedo\n\x1b[1mBo".encode(), "control character U+001B"),
        ("Name\nAna\nBo\x07".encode("utf-16"), "control character U+0007"),
        ("Name\nČedo\n".encode("utf-8-sig") + "Željka".encode("cp1250"), "another encoding"),
    ],
)
def test_a_character_that_cannot_be_read_is_named_with_its_line(file, cause):
    with pytest.raises(Question) as asked:
        read(file)
    assert (asked.value.line, cause in str(asked.value)) == (3, True)


def test_namesakes_need_their_numbers():
    assert len(players("Name,ID\nTom Walsh,106\nTom Walsh,107")) == 2
    assert "also on line 2" in read("Name\nTom Walsh\ntom  walsh")[1].doubt


def test_a_name_that_an_export_guarded_is_itself_again():
    assert names("Name\n'=SUM(A1)\nO’Neil") == ["=SUM(A1)", "O'Neil"]


WORD = st.from_regex(r"[BČDŁØ][aeiouáü]{2}[kmšž]{1,4}", fullmatch=True)


@given(
    st.lists(st.tuples(WORD, WORD), min_size=1, max_size=6, unique=True), st.sampled_from(",;\t")
)
def test_however_a_table_is_saved_it_has_the_same_players(people, separator):
    rows = [(" ".join(parts), str(500 + n)) for n, parts in enumerate(people)]
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([("Name", "Member no."), *rows])
    assert players(text.getvalue()) == rows
