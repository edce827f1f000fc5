import pytest

from pegboard.bots.analysis import PlayValue
from pegboard.bots.analysis.correction import corrected
from pegboard.bots.expert.board import Position
from pegboard.engine import Card

VALUES = [PlayValue(Card("5H"), 0, chance, 4 * chance - 2) for chance in (1, 0.51, 0.5, 0)]


@pytest.mark.parametrize(("opponent_need", "evens"), [(8, 0.475), (20, 0.4875), (25, 0.5)])
def test_a_close_chance_is_lowered_near_the_hole_and_a_certain_one_never(opponent_need, evens):
    values = corrected(VALUES, Position(8, opponent_need, is_dealer=False))
    sure, better, close, lost = (value.winning_chance for value in values)
    assert (sure, close, lost) == pytest.approx((1, evens, 0))
    assert better > close
    assert values[2].game_points == pytest.approx(4 * evens - 2)
