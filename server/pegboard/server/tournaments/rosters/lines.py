"""A sheet as lines of text cells, and a question about one."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import NamedTuple

from pegboard.server.common.errors import Reason, Refusal, shorten
from pegboard.server.common.language import tr

MOST_LINES = 2100
_MOST_COLUMNS = 100
_LONGEST_CELL = 200


class Line(NamedTuple):
    number: int
    cells: list[str]

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    def cell(self, column: int | None) -> str:
        return self.cells[column] if column is not None and column < len(self.cells) else ""


class Sheet(NamedTuple):
    lines: list[Line]
    name: str = ""
    all_names: Sequence[str] = ()


class Question(Exception):
    """Something that only the director can say, or mend, before the file can be read."""

    def __init__(
        self,
        sentence: str,
        line: int = 0,
        *,
        encodings: Mapping[str, str] | None = None,
        sheets: Sequence[str] = (),
    ) -> None:
        super().__init__(sentence)
        self.line = line
        self.encodings = encodings or {}
        self.sheets = sheets

    def refusal(self, file_name: str, reason: Reason = Reason.BAD_ROSTER) -> Refusal:
        file = "".join(filter(str.isprintable, shorten(file_name, 60))) or tr("The file")
        place = tr("{file}, line {line}", file=file, line=self.line) if self.line else file
        choices = " " + "; ".join(f"{name}: {text}" for name, text in self.encodings.items())
        return Refusal(reason, f"{place}: {self}{choices.rstrip()}", line=self.line or "")


def lines_of(rows: Iterable[tuple[int, Sequence[str]]]) -> list[Line]:
    """Without blank lines. It stops one line past the limit."""
    lines = (Line(number, _tidied(row)) for number, row in rows if any(row))
    return list(islice((line for line in lines if line.cells), MOST_LINES + 1))


def _tidied(row: Sequence[str]) -> list[str]:
    cells = [cell[:_LONGEST_CELL].replace("\ufeff", "") for cell in row[:_MOST_COLUMNS]]
    cells = [" ".join(cell.split()) for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells
