from random import Random

import pytest

from pegboard.server.ratings.estimate import Rating, after_rest
from tests.server.ratings.simulation import Ours, Rated, closed_groups, simulate, summary

ANA, BEN, STEADY = map(Ours.first_rating, ["Ana", "Ben", "steady"])


def one_by_one(games):
    return [[won] for won in games]


def test_a_newcomer_moves_by_little_in_one_game():
    ana = ANA.after(STEADY, won=1, lost=0)
    assert (ana.rating, ana.deviation) == pytest.approx((1526.6, 96.1), abs=0.1)


def test_less_is_known_of_a_player_who_stays_away_but_never_less_than_of_a_newcomer():
    assert after_rest(Rating(1600, 30), 100)[:2] == (1600, 50)
    assert after_rest(Rating(1600, 30), 10_000)[:2] == (1600, 100)
    assert after_rest(Rating(1600, 0), 100)[:2] == (1600, 0)


def test_a_long_match_does_not_overshoot():
    strong = Rated("strong", Rating(1900, 30), wins=500)
    assert 1800 < ANA.after(strong, won=50, lost=50).rating < 1900
    assert ANA.after(strong, won=36, lost=64).rating < 1800


@pytest.mark.parametrize("opponent", [BEN, STEADY], ids=["a newcomer", "the house"])
def test_the_same_games_give_the_same_rating_in_any_order(opponent):
    wins_first = [True] * 61 + [False] * 39
    whole, theirs = Ours.play(ANA, opponent, [wins_first])
    assert whole.rating - theirs.rating == pytest.approx(78, abs=10)  # what 61% means
    for games in (wins_first, wins_first[::-1], Random(1).sample(wins_first, 100)):
        apart, _ = Ours.play(ANA, opponent, one_by_one(games))
        assert (apart.rating, apart.deviation) == pytest.approx((whole.rating, whole.deviation))


def test_fresh_accounts_that_lose_on_purpose_give_little():
    established, newcomer = Rated("Eva", Rating(1600, 40)), ANA
    for fresh in map(Ours.first_rating, range(1000)):
        established = established.after(fresh, won=100, lost=0)
        newcomer = newcomer.after(fresh, won=1, lost=0)
    assert established.rating == 1600
    assert newcomer.rating == pytest.approx(1550)
    assert newcomer.deviation > 90


def test_two_who_meet_only_each_other_stay_provisional_until_one_plays_the_house():
    ana, ben = Ours.play(ANA, BEN, one_by_one([True, False] * 500))
    assert ana.deviation == pytest.approx(100 / 2**0.5, abs=1)  # of the mean of two first ratings
    ben = ben.after(STEADY, won=100, lost=100)
    assert ana.after(ben, won=1, lost=0).deviation < 35


@pytest.mark.parametrize("opponent", [BEN, STEADY], ids=["one other bot", "the house"])
def test_a_rating_follows_a_new_version_of_a_bot(opponent):
    bot, opponent = Ours.play(ANA, opponent, [[True, False] * 50] * 1000)
    bot, opponent = Ours.play(bot, opponent, [[True] * 64 + [False] * 36] * 20)
    assert bot.rating - opponent.rating == pytest.approx(100, abs=10)


def test_the_stated_intervals_hold_the_truth():
    for errors in simulate(Ours, seed=1, players=300, games=100).values():
        assert 0.9 <= summary(errors)[1] <= 0.98


@pytest.mark.parametrize("size", [2, 3, 12])
def test_they_hold_it_in_a_group_that_plays_nobody_else(size):
    assert summary(closed_groups(Ours, seed=1, size=size))[1] >= 0.9
