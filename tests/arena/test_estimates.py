from collections import Counter
from functools import cache
from random import Random

import pytest

from pegboard.arena.results.estimates import Pairs, elo_of, ratings, win_rate_of


def coverage(won, lost, pairs, runs=2000):
    """How often the interval holds the truth, when pairs are won and lost with these chances."""
    random, truth = Random(f"{won} {lost} {pairs}"), (1 + won - lost) / 2
    interval = cache(Pairs.interval)
    covered = 0
    for _ in range(runs):
        counts = Counter(random.choices("wsl", [won, 1 - won - lost, lost], k=pairs))
        low, high = interval(Pairs(counts["w"], counts["s"], counts["l"]))
        covered += low <= truth <= high
    return covered / runs


FIELDS = {
    "equals, duplicate": (0.11, 0.11),
    "equals, independent": (0.25, 0.25),
    "a clear lead": (0.22, 0.05),
    "lopsided": (0.9, 0.002),
    "near twins": (0.02, 0.01),
}


@pytest.mark.parametrize("field", FIELDS)
def test_the_interval_covers_the_truth_95_times_in_100(field):
    # Three standard errors of the simulation are 0.015.
    assert 0.935 <= coverage(*FIELDS[field], pairs=500) <= 0.965


@pytest.mark.parametrize("pairs", [1, 5, 10, 25])
@pytest.mark.parametrize("field", FIELDS)
def test_with_few_games_it_covers_about_as_often_or_more(field, pairs):
    # So few results are possible that coverage moves in steps, and cannot be exactly 95%.
    assert coverage(*FIELDS[field], pairs) >= (0.92 if pairs > 5 else 0.89)


def test_twins_that_split_every_pair_are_even_but_not_certainly_so():
    low, high = Pairs(split=50).interval()
    assert 0.45 < low < 0.49
    assert 0.51 < high < 0.55


def test_with_no_split_pairs_it_is_wilsons_interval():
    # Wilson's for 10 of 10 begins at 10 / (10 + 1.96²).
    assert Pairs(won=10).interval() == pytest.approx((0.72247, 1), abs=1e-5)


def test_no_pairs_say_nothing():
    assert Pairs().interval() == (0, 1)


def test_400_elo_is_ten_wins_to_one():
    assert elo_of(10 / 11) == pytest.approx(400)
    assert win_rate_of(-400) == pytest.approx(1 / 11)
    assert elo_of(1) is None


def test_ratings_find_the_strengths_behind_a_gauntlet():
    wins = {(0, 1): 10_000, (1, 0): 1000, (0, 2): 1000, (2, 0): 10_000}
    assert ratings([0, 1, 2], wins) == pytest.approx({0: 0, 1: -400, 2: 400}, abs=1)


def test_a_clean_sweep_has_a_finite_rating():
    rated = ratings([0, 1, 2], {(0, 1): 20, (0, 2): 20, (1, 2): 20})
    assert 2000 > rated[0] > rated[1] > rated[2] > -2000
