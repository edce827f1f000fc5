from itertools import combinations
from statistics import fmean

import pytest

from pegboard.bots.averages import mean_crib, mean_hand
from pegboard.engine import DECK, score_hand
from tests.engine.kit import cards


@pytest.mark.parametrize(
    ("keep", "thrown"),
    [
        ("5C 5D 5H JS", "2C 9S"),
        ("2H 4H 8H JH", "QH KS"),
        ("JC JD JH JS", "3C 4C"),
        ("AC 3D 7H 9S", "7C 7D"),
    ],
)
def test_a_hands_mean_is_its_count_with_each_of_the_46_starters(keep, thrown):
    keep, thrown = cards(keep), cards(thrown)
    counts = [score_hand(keep, starter) for starter in DECK if starter not in keep + thrown]
    assert mean_hand(keep, thrown) == pytest.approx(fmean(counts))


@pytest.mark.parametrize("thrown", ["5C 5D", "4H JH", "JC JS"])
def test_a_cribs_mean_is_its_count_with_every_other_throw_and_starter(thrown):
    thrown = cards(thrown)
    left = [card for card in DECK if card not in thrown]
    counts = [
        score_hand(thrown + others, starter, is_crib=True)
        for others in combinations(left, 2)
        for starter in left
        if starter not in others
    ]
    assert mean_crib(*thrown) == pytest.approx(fmean(counts))
