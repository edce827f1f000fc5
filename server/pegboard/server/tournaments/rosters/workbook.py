"""Reading .xlsx, .xls and .ods files. It runs in a process of its own, under limits.

Calamine reads a formula's error, such as #REF!, as an empty cell, where a CSV would show it. So
errors are made text before it sees a zipped workbook, and xlrd reads an .xls.
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from io import BytesIO, StringIO
from zipfile import ZIP_DEFLATED, ZipFile

from pegboard.server.tournaments.rosters.lines import Line, lines_of

_MOST_SHEETS = 60
_XLSX_ERROR = re.compile(rb'(<(?:\w+:)?c [^<>]*\bt=)"e"')
_ODS_ERROR = re.compile(rb'<table:table-cell [^<>]*calcext:value-type="error"')
_ODS_VALUE = re.compile(rb' (?:office|calcext):(?:value|string-value|value-type)="[^"]*"')

_Sheets = Iterator[tuple[str, Iterable[Iterable[object]]]]
"""Each visible sheet's name and rows."""


def read(data: bytes) -> dict[str, list[Line]] | None:
    """The visible sheets that have anything in them. None if it is no workbook."""
    sheets = {}
    try:
        for name, rows in _zipped_sheets(data) if data.startswith(b"PK") else _xls_sheets(data):
            cells = ([_as_text(value) for value in row] for row in rows)
            sheets[name] = lines_of(enumerate(cells, 1))
    except BaseException as error:  # a damaged file can cause a Rust panic, which is no `Exception`
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            raise MemoryError from None
        return None
    return {name: lines for name, lines in sheets.items() if lines}


def _zipped_sheets(data: bytes) -> _Sheets:
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    book = CalamineWorkbook.from_filelike(BytesIO(_with_errors_as_text(data)))
    for about in book.sheets_metadata[:_MOST_SHEETS]:
        if about.visible == SheetVisibleEnum.Visible:
            yield about.name, book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)


def _xls_sheets(data: bytes) -> _Sheets:
    import xlrd

    # Some programs write a container that xlrd calls corrupt, and that Excel opens.
    book = xlrd.open_workbook(
        file_contents=data, logfile=StringIO(), ragged_rows=True, ignore_workbook_corruption=True
    )

    def value_of(cell: xlrd.sheet.Cell) -> object:
        match cell.ctype:
            case xlrd.XL_CELL_ERROR:
                return xlrd.error_text_from_code[int(cell.value)]
            case xlrd.XL_CELL_DATE:
                with suppress(OverflowError):  # such as a phone number in a column of dates
                    return xlrd.xldate_as_datetime(float(cell.value), book.datemode).date()
            case xlrd.XL_CELL_BOOLEAN:
                return bool(cell.value)
        return cell.value

    for sheet in book.sheets()[:_MOST_SHEETS]:
        if not sheet.visibility:  # 0 is visible
            yield sheet.name, (map(value_of, row) for row in sheet.get_rows())


def _with_errors_as_text(data: bytes) -> bytes:
    copy = BytesIO()
    with ZipFile(BytesIO(data)) as old, ZipFile(copy, "w", ZIP_DEFLATED, compresslevel=1) as new:
        for name in dict.fromkeys(old.namelist()):
            part = _XLSX_ERROR.sub(rb'\1"str"', old.read(name))
            new.writestr(name, _ODS_ERROR.sub(_as_text_cell, part))
    return copy.getvalue()


def _as_text_cell(start: re.Match[bytes]) -> bytes:
    return _ODS_VALUE.sub(b"", start[0]) + b' office:value-type="string"'


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
