"""The board: four rows of 30 holes, with both pegs of both players."""

from rich.text import Text

from pegboard.cli.drawing.cards import drawn
from pegboard.cli.output import fitted
from pegboard.cli.words import word
from pegboard.engine import Pegs, Seat
from pegboard.engine.board import HOLES_IN_A_ROW, Hole, Row, hole

INKS = ("cyan", "yellow")
"""By seat."""

_INSIDE = 74
_LONGEST_NAME = 40
_HOLES_IN_A_GROUP = 5


def draw_board(
    names: tuple[str, str], pegs: tuple[Pegs, Pegs], target: int, dealer: Seat | None, near: Seat
) -> Text:
    """Each player's name is on the edge beside their two rows, and the `near` one's is below."""
    far = near.other

    def edge(seat: Seat, corners: str) -> Text:
        label = Text.assemble(" ", fitted(names[seat], _LONGEST_NAME), f" {pegs[seat].front} ")
        label.stylize(f"bold {INKS[seat]}")
        if seat is dealer:
            label.append(f"({word('table.dealer')}) ")
        rest = "─" * (_INSIDE - 2 - label.cell_len)
        return Text.assemble(drawn(f"{corners[0]}──"), label, drawn(rest + corners[1]))

    inside = [
        _row(Row.OUTER, far, pegs[far], target),
        _row(Row.INNER, far, pegs[far], target),
        _game_hole(pegs, target),
        _row(Row.INNER, near, pegs[near], target),
        _row(Row.OUTER, near, pegs[near], target),
    ]
    for line in inside:
        line.align("left", _INSIDE)
    framed = [Text.assemble(drawn("│"), line, drawn("│")) for line in inside]
    lines = [edge(far, "╭╮"), *framed, edge(near, "╰╯")]
    return Text("\n", no_wrap=True, overflow="crop").join(lines)


def _row(row: Row, seat: Seat, pegs: Pegs, target: int) -> Text:
    def mark(place: Hole, *, front: bool = True, back: bool = True) -> tuple[str, str]:
        if front and hole(pegs.front, target) == place:
            return drawn("●"), f"bold {INKS[seat]}"
        if back and hole(pegs.back, target) == place:
            return drawn("○"), INKS[seat]
        return drawn("·"), "dim"

    start = Hole(Row.START)
    if row is Row.OUTER:
        line = Text.assemble(" ", mark(start, front=False), mark(start, back=False), " ")
    else:
        line = Text("    ")
    line.append(drawn("→" if row is Row.OUTER else "←"), "dim")
    for column in range(1, HOLES_IN_A_ROW + 1):
        line.append("  " if column % _HOLES_IN_A_GROUP == 1 else " ")
        line.append(*mark(Hole(row, column)))
    return line


def _game_hole(pegs: tuple[Pegs, Pegs], target: int) -> Text:
    winners = [seat for seat in Seat if pegs[seat].front >= target]
    peg = (drawn("●"), f"bold {INKS[winners[0]]}") if winners else (drawn("·"), "dim")
    return Text.assemble(" ", ("(", "dim"), peg, (f") {target}", "dim"))
