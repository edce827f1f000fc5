"""Reading .xlsx, .xls and .ods files. It runs in a process of its own, under limits."""

import re
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from pegboard.server.tournaments.rosters.lines import Line, lines_of

_MOST_SHEETS = 60
_XLSX_ERROR = re.compile(rb'(<(?:\w+:)?c [^<>]*\bt=)"e"')
_ODS_ERROR = re.compile(rb'<table:table-cell [^<>]*calcext:value-type="error"')
_ODS_VALUE = re.compile(rb' (?:office|calcext):(?:value|string-value|value-type)="[^"]*"')


def read(data: bytes) -> dict[str, list[Line]] | None:
    """The visible sheets that have anything in them. None if it is no workbook."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(_with_errors_as_text(data)))
        for about in book.sheets_metadata[:_MOST_SHEETS]:
            if about.visible == SheetVisibleEnum.Visible:
                rows = book.get_sheet_by_name(about.name).to_python(skip_empty_area=False)
                cells = ([_as_text(value) for value in row] for row in rows)
                sheets[about.name] = lines_of(enumerate(cells, 1))
    except BaseException as error:  # a damaged file can cause a Rust panic, which is no `Exception`
        if isinstance(error, MemoryError) or "limit exceeded" in str(error):
            raise MemoryError from None
        return None
    return {name: lines for name, lines in sheets.items() if lines}


def _with_errors_as_text(data: bytes) -> bytes:
    """Calamine reads a formula's error, such as #REF!, as an empty cell. A CSV would show it."""
    if not data.startswith(b"PK"):
        return data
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
