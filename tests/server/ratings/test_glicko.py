from random import Random

import pytest

from pegboard.server.ratings.glicko import Rating, after_games, after_rest
from tests.server.ratings.simulation import Glicko, simulate, summary


def shuffled(wins, losses):
    return Random(1).sample([True] * wins + [False] * losses, wins + losses)


def test_a_newcomer_moves_by_little_in_one_game():
    assert after_games(Rating(), Rating(1500, 0), [True])[:2] == pytest.approx(
        (1526.6, 96.1), abs=0.1
    )


def test_less_is_known_of_a_player_who_stays_away_but_never_less_than_of_a_newcomer():
    assert after_rest(Rating(1600, 30), 100) == (1600, 50, 0)
    assert after_rest(Rating(1600, 30), 10_000) == (1600, 100, 0)
    assert after_rest(Rating(1600, 0), 100) == (1600, 0, 0)


def test_a_long_match_does_not_overshoot():
    strong = Rating(1900, 30, 500)
    assert 1830 < after_games(Rating(), strong, shuffled(50, 50)).rating < 1900
    assert after_games(Rating(), strong, shuffled(36, 64)).rating < 1810


def test_one_match_counts_as_its_games_one_by_one():
    games = shuffled(61, 39)
    whole, apart = (Glicko().play(Rating(), Rating(), m) for m in ([games], [[g] for g in games]))
    assert whole == apart
    assert whole[0].rating - whole[1].rating == pytest.approx(78, abs=20)


def test_fresh_accounts_that_lose_on_purpose_give_little():
    established, newcomer = Rating(1600, 40), Rating()
    for _ in range(1000):
        established = after_games(established, Rating(), [True] * 100)
        newcomer = after_games(newcomer, Rating(), [True])
    assert established.rating == 1600
    assert newcomer.rating < 1580
    assert newcomer.deviation > 90


def test_the_stated_intervals_hold_the_truth():
    for errors in simulate(Glicko(), seed=1, players=300).values():
        assert 0.9 <= summary(errors)[1] <= 0.98
