import re
import subprocess
import sys
from datetime import date
from zipfile import ZIP_BZIP2

import pytest

from tests.server.tournaments.rosters.kit import (
    SHEET,
    edited,
    names,
    notes,
    players,
    read,
    refusal,
    saved,
    unzipped,
    workbook,
    zipped,
)


def ana():
    return workbook(["Name", "Member number"], ["Ana Horvat", 1234])


def test_a_workbook_is_known_by_its_content_and_its_rows_are_its_lines():
    book = workbook(["Club night"], [], [None, "Name", "ID", "Seed"], [None, "Ana", 1234.0, 1])
    book.active.merge_cells("A1:D1")
    assert read(saved(book)).rows == [(4, "Ana", "1234", 1)]


def test_merged_cells():
    book = workbook(
        ["Player", None, "Member number", "Phone"],
        ["Surname", "First name"],
        ["Horvat", "Ana", 12],
        [None, "Ivan", 34, "555 0100"],
        [None, None, None, "555 0101"],
    )
    for cells in ("A1:B1", "C1:C2", "D1:D2", "A3:A5", "B4:B5", "C4:C5"):
        book.active.merge_cells(cells)
    assert players(saved(book)) == [("Ana Horvat", "12"), ("Ivan Horvat", "34")]


def test_a_formula_gives_its_saved_result():
    book = workbook(["Name", "ID"], ["Ana", "=1233+1"])
    assert players(edited(book, "<v />", "<v>1234</v>")) == [("Ana", "1234")]
    assert 'line 2: "=1233+1" is a formula whose result was not saved' in str(refusal(saved(book)))


def test_text_that_looks_like_a_formula_is_a_name():
    book = workbook(["Name", "Fee"], ["=SUM(A1)", "=2*5"], ["Total", "=SUM(B2)"])
    book.active["A2"].data_type = "s"
    assert names(saved(book)) == ["=SUM(A1)"]


def test_a_member_number_that_became_a_date():
    error = refusal(saved(workbook(["Name", "ID"], ["Ana", date(2019, 12, 1)])))
    assert 'line 2: "2019-12-01" was turned into a date' in str(error)


def test_the_sheet_with_the_players_is_found():
    book = ana()
    book.create_sheet("Read me", 0).append(["Fill in the next sheet"])
    old = book.create_sheet("Last year", 0)
    old.append(["Name", "ID"])
    old.append(["Ivan", 7])
    old.sheet_state = "hidden"
    assert names(saved(book)) == ["Ana Horvat"]
    assert notes(saved(book)) == 'Read only the sheet "Sheet", not "Last year" and "Read me".'


def test_hidden_rows_are_read_and_noted():
    book = ana()
    book.active.row_dimensions[2].hidden = True
    assert notes(saved(book)) == "Rows that the sheet hides were read too: line 2."


def test_a_far_row_and_a_merge_of_the_whole_sheet_are_passed():
    far = '<row r="1048576"><c r="A1048576" t="inlineStr"><is><t>Ivan</t></is></c></row>'
    merge = '<mergeCells><mergeCell ref="C1:XFD1048576"/></mergeCells>'
    file = edited(ana(), "</sheetData>", f"{far}</sheetData>{merge}")
    assert names(file) == ["Ana Horvat", "Ivan"]


@pytest.mark.parametrize("row", ["0", "-1", "1048577", "1e300"])
def test_a_row_that_no_sheet_has_is_damage(row):
    file = edited(workbook(["Ana Horvat"]), '<row r="1"', f'<row r="{row}"')
    assert "damaged" in str(refusal(file))


def test_a_million_empty_rows_are_refused():
    file = edited(ana(), "</sheetData>", f"{'<row/>' * 1_000_000}</sheetData>")
    assert "a great many empty rows" in str(refusal(file))


def test_a_small_file_that_unpacks_to_a_large_one_is_refused():
    file = zipped(unzipped(saved(ana())) | {SHEET: bytes(20 << 20)})
    assert "holds too much" in str(refusal(file))


def test_a_great_many_styles_are_refused():
    file = edited(ana(), "</cellXfs>", f"{'<xf/>' * 200_000}</cellXfs>", "xl/styles.xml")
    assert "holds too much" in str(refusal(file))


def test_compression_that_cannot_be_bounded_is_refused():
    assert "damaged" in str(refusal(zipped(unzipped(saved(ana())), ZIP_BZIP2)))


def test_xml_entities_are_not_expanded():
    file = edited(ana(), "<worksheet", '<!DOCTYPE w [<!ENTITY a "Ana">]><worksheet')
    assert "damaged" in str(refusal(file))


def test_a_workbook_that_is_cut_off():
    assert "cut off" in str(refusal(saved(ana())[:-100]))


def test_a_great_many_merged_cells_are_refused():
    book = workbook(("Name",), *[(f"bot{n}",) for n in range(1001)])
    merges = '<mergeCell ref="B2:B1002"/>' * 101
    file = edited(book, "</sheetData>", f"</sheetData><mergeCells>{merges}</mergeCells>")
    assert "Too many cells are merged" in str(refusal(file))


def test_a_part_that_is_named_many_times_counts_each_time():
    parts = unzipped(saved(workbook(["Ana Horvat"])))
    parts[SHEET] = parts[SHEET].replace(b"<sheetData>", b"<sheetData>" + b" " * (4 << 20))
    sheet = re.search(b"<sheet .*?>", parts["xl/workbook.xml"])[0]
    assert names(zipped(parts)) == ["Ana Horvat"]
    parts["xl/workbook.xml"] = parts["xl/workbook.xml"].replace(sheet, sheet * 100)
    assert "holds too much" in str(refusal(zipped(parts)))


def test_an_odd_cell_puts_nothing_in_the_servers_log():
    book = workbook(("Name", "Joined"), ("Ana", date(2020, 1, 1)))
    file = edited(book, "<v>43831</v>", "<v>1e12</v>")
    program = (
        "import sys; from pegboard.server.tournaments.rosters import read_roster;"
        "print(read_roster(sys.stdin.buffer.read(), '').rows[0].name, end='')"
    )
    ran = subprocess.run([sys.executable, "-c", program], input=file, capture_output=True)
    assert (ran.stdout, ran.stderr) == (b"Ana", b"")
