"""Rows as files that a spreadsheet opens. In each, a name such as =SUM(A1) stays text."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

Row = Sequence[str | int]


def as_csv(rows: Iterable[Row]) -> str:
    text = io.StringIO()
    text.write("\ufeff")  # without it, Excel reads UTF-8 as the local code page
    csv.writer(text).writerows([_as_text(cell) for cell in row] for row in rows)
    return text.getvalue()


def as_workbook(sheets: Mapping[str, Sequence[Row]]) -> bytes:
    """Where a decimal has a comma, Excel puts each line of a CSV file in one cell, but not this."""
    from openpyxl import Workbook  # it is slow to import, and most servers never need it
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    book, file = Workbook(), io.BytesIO()
    book.remove(book.worksheets[0])
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for number, column in enumerate(zip(*rows, strict=True), 1):
            width = max(len(str(value)) for value in column) + 2
            sheet.column_dimensions[get_column_letter(number)].width = width
            sheet.cell(1, number).font = Font(bold=True)
            for line, value in enumerate(column, 1):
                if value != "":
                    cell = sheet.cell(line, number, value)
                    cell.data_type = "s" if isinstance(value, str) else "n"  # never a formula
        sheet.freeze_panes = "A2"
    book.save(file)
    return file.getvalue()


def _as_text(cell: str | int) -> str | int:
    """A spreadsheet would run text that starts like a formula, even after a semicolon in it."""
    if isinstance(cell, int):
        return cell
    return re.sub(r'(^|;[\s"]*)(?=[=+\-@＝＋－＠])', r"\1'", cell)
