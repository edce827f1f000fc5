import pytest

from pegboard.engine import Ending, GameResult, Skunk
from tests.engine.kit import FIRST, SECOND


@pytest.mark.parametrize(
    ("target", "loser", "skunk"),
    [
        (121, 120, Skunk.NONE),
        (121, 91, Skunk.NONE),
        (121, 90, Skunk.SINGLE),
        (121, 61, Skunk.SINGLE),
        (121, 60, Skunk.DOUBLE),
        (121, 0, Skunk.DOUBLE),
        (61, 31, Skunk.NONE),
        (61, 30, Skunk.SINGLE),
        (61, 0, Skunk.SINGLE),
    ],
)
def test_a_skunk_goes_by_the_losers_score(target, loser, skunk):
    assert GameResult(FIRST, Ending.PEGGED_OUT, (target, loser), target, FIRST).skunk is skunk
    assert GameResult(SECOND, Ending.PEGGED_OUT, (loser, target), target, FIRST).skunk is skunk


def test_resigning_is_no_escape_from_a_skunk():
    result = GameResult(FIRST, Ending.RESIGNED, (110, 70), 121, FIRST)
    assert (result.skunk, result.spread) == (Skunk.SINGLE, 51)
