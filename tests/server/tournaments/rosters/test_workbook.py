"""Rosters as .xlsx, .xls and .ods."""

import sys
from datetime import date

import pytest

from pegboard.server.tournaments.rosters.lines import Question
from tests.server.tournaments.rosters.kit import (
    FILES,
    edited,
    names,
    players,
    read,
    saved,
    unzipped,
    workbook,
    zipped,
)

ROWS = ("Name", "Member number"), ("Ana Horvat", 101), ("Čedo Babić", 102.0)
IN_THEM = [("Ana Horvat", "101"), ("Čedo Babić", "102")]


def open_document(rows):
    cell = '<table:table-cell office:value-type="string"><text:p>{}</text:p></table:table-cell>'
    table = "".join(
        f"<table:table-row>{''.join(map(cell.format, r))}</table:table-row>" for r in rows
    )
    content = (
        "<office:document-content><office:body><office:spreadsheet>"
        f'<table:table table:name="Club">{table}</table:table>'
        "</office:spreadsheet></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped(
        {"mimetype": kind, "META-INF/manifest.xml": "<manifest/>", "content.xml": content}
    )


def test_each_kind_of_workbook():
    for data in (saved(workbook(*ROWS)), (FILES / "club.xls").read_bytes(), open_document(ROWS)):
        assert players(data) == IN_THEM


def test_a_sheet_is_chosen_only_if_no_other_could_be_the_roster():
    book = workbook(("Notes for the night",))
    for row in ROWS:
        (book["Club"] if "Club" in book else book.create_sheet("Club")).append(row)
    assert players(saved(book)) == IN_THEM
    book.create_sheet("Last year").append(("Name",))
    book["Last year"].append(("Bo",))
    with pytest.raises(Question, match="Which sheet") as asked:
        read(saved(book))
    assert asked.value.sheets == ["Sheet", "Club", "Last year"]
    assert names(saved(book), sheet="Last year") == ["Bo"]


def test_a_number_that_became_a_date_is_a_question_on_its_own_line():
    last = read(saved(workbook((), *ROWS, ("Bo", date(2020, 3, 1)))))[-1]
    assert (last.line.number, "spreadsheet has changed" in last.doubt) == (5, True)


@pytest.mark.parametrize("kind", ["xlsx", "ods"])
def test_a_formulas_error_is_read_as_it_is_in_a_csv(kind):
    rows = *ROWS, ("Bo", "#REF!"), ("Cy", "#N/A")
    parts = unzipped(saved(workbook(*rows)) if kind == "xlsx" else open_document(rows))
    if kind == "ods":  # as LibreOffice writes it
        error = b' office:string-value="" calcext:value-type="error"><text:p>#'
        parts["content.xml"] = parts["content.xml"].replace(b"><text:p>#", error)
    *_, bo, cy = read(zipped(parts))
    assert "'#REF!' is a spreadsheet's error" in bo.doubt.replace('"', "'")
    assert (cy.name, cy.number, cy.doubt) == ("Cy", "", "")


def test_an_xls_file_shows_its_errors_and_dates_but_not_its_hidden_sheet():
    """Ana's third cell is a phone number in the format of a date."""
    ana, bo, cy, di = read((FILES / "awkward.xls").read_bytes())
    assert (ana.name, ana.number, ana.doubt) == ("Ana Horvat", "101", "")
    assert "'#REF!' is a spreadsheet's error" in bo.doubt.replace('"', "'")
    assert (cy.name, cy.number, cy.doubt) == ("Cy", "", "")
    assert (di.line.number, "spreadsheet has changed" in di.doubt) == (6, True)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux enforces the limit on memory")
@pytest.mark.parametrize("column", ["BZ", "XFD"])
def test_one_far_cell_is_refused_within_the_limit_on_memory(column):
    far = f'<row r="1048576"><c r="{column}1048576"><v>1</v></c></row></sheetData>'
    with pytest.raises(Question, match="holds too much"):
        read(edited(workbook(*ROWS), "</sheetData>", far))


def test_a_damaged_workbook_or_another_archive_is_refused():
    for data in (saved(workbook(*ROWS))[:900], zipped({"word/document.xml": "Ana"})):
        with pytest.raises(Question, match="no spreadsheet"):
            read(data)
