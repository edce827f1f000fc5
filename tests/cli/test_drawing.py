import pytest
from rich.cells import cell_len

from pegboard.cli.drawing.board import draw_board
from pegboard.cli.drawing.cards import drawn
from pegboard.cli.output import plain
from pegboard.engine import Pegs, Seat


def board(own, theirs=(0, 0), names=("Ana", "Bo"), target=121):
    pegs = Pegs(*own), Pegs(*theirs)
    return draw_board(names, pegs, target, Seat.FIRST, near=Seat.FIRST).plain.splitlines()


def holes(line):
    """A row's 30 holes from the left, with F and B for the pegs."""
    marks = {drawn("·"): ".", drawn("●"): "F", drawn("○"): "B"}
    return "".join(marks.get(mark, "") for mark in line[6:])


def test_the_track_runs_out_along_the_outer_row_and_back_along_the_inner():
    _, far_outer, far_inner, _, inner, outer, edge = board(own=(33, 28), theirs=(62, 60))
    assert holes(outer) == "." * 27 + "B.."
    assert holes(inner) == "." * 27 + "F.."
    assert holes(far_outer) == ".F" + "." * 28
    assert holes(far_inner) == "B" + "." * 29
    assert "Ana 33 (dealer)" in edge


@pytest.mark.parametrize("target", [61, 121])
def test_all_four_pegs_are_always_on_the_board(target):
    for front in range(target + 1):
        picture = "".join(board((front, max(front - 7, 0)), names=("A", "B"), target=target)[1:-1])
        assert (picture.count(drawn("●")), picture.count(drawn("○"))) == (2, 2)


@pytest.mark.parametrize("name", ["李" * 32, "Čedo", "e\u0301\u0301", "🃏", "[bold]x[/]"])
def test_any_name_keeps_the_board_square_within_80_columns(name):
    (width,) = {cell_len(line) for line in board((120, 99), names=(name, name))}
    assert width <= 80


def test_nothing_that_a_terminal_would_obey_gets_through():
    assert plain("a\x1b[2J\x9b\u202e\rb").plain == "a?[2J???b"
