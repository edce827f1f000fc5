import pytest

from pegboard.engine import Pegs, view_for
from pegboard.engine.board import Hole, Row, hole
from tests.engine.kit import DEALER, PONE, up_to_the_show


def test_the_back_peg_leapfrogs_so_the_gap_is_the_last_score():
    assert Pegs().advance(2, 121) == Pegs(front=2, back=0)
    assert Pegs().advance(2, 121).advance(8, 121) == Pegs(front=10, back=2)


def test_a_peg_stops_in_the_game_hole():
    assert Pegs(118, 110).advance(12, 121) == Pegs(121, 118)
    assert Pegs(60, 58).advance(1, 61) == Pegs(61, 60)


OUT_AND_BACK = [Hole(Row.OUTER, column) for column in range(1, 31)] + [
    Hole(Row.INNER, column) for column in range(30, 0, -1)
]


@pytest.mark.parametrize(("target", "times"), [(61, 1), (121, 2)])
def test_the_track_runs_out_along_the_outer_row_and_back_along_the_inner(target, times):
    track = [hole(score, target) for score in range(target + 1)]
    assert track == [Hole(Row.START), *OUT_AND_BACK * times, Hole(Row.GAME)]


@pytest.mark.parametrize("viewer", [PONE, DEALER, None])
def test_every_view_carries_both_pegs_of_both_players(viewer):
    assert view_for(up_to_the_show().game, viewer).pegs == (Pegs(8, 2), Pegs(15, 11))
