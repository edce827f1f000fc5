"""Reading .xlsx, .xls and .ods files. It runs in a process of its own, under limits."""

from io import BytesIO

from pegboard.server.tournaments.rosters.lines import Line, lines_of

_MOST_SHEETS = 60


def read(data: bytes) -> dict[str, list[Line]] | None:
    """The visible sheets that have anything in them. None if it is no workbook."""
    from python_calamine import CalamineWorkbook, SheetVisibleEnum

    sheets = {}
    try:
        book = CalamineWorkbook.from_filelike(BytesIO(data))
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


def _as_text(value: object) -> str:
    return str(int(value) if isinstance(value, float) and value.is_integer() else value)
