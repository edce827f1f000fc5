import random

import pytest

from pegboard.server.ratings import form as forms
from pegboard.server.ratings.glicko import Game, Rating, after_games, after_rest
from pegboard.server.ratings.log_pb2 import Result


def test_glickmans_worked_example():
    games = [Game(Rating(1400, 30), True), Game(Rating(1550, 100), False)]
    games.append(Game(Rating(1700, 300), False))

    after = after_games(Rating(1500, 200, 0.06), games)

    # The paper rounds as it goes, so its last digits are a little off.
    assert after.rating == pytest.approx(1464.06, abs=0.01)
    assert after.deviation == pytest.approx(151.52, abs=0.01)
    assert after.volatility == pytest.approx(0.05999, abs=0.00001)


def test_less_is_known_of_a_player_who_stays_away_but_never_less_than_of_a_newcomer():
    settled = Rating(1600, 50, 0.06)
    assert after_rest(settled, 1).deviation == pytest.approx(51.07, abs=0.01)
    assert after_rest(settled, 10_000) == Rating(1600, 350, 0.06)


def test_a_bot_that_wins_six_in_ten_settles_seventy_points_above_its_opponent():
    chance, form, seen = random.Random(1), forms.new_form(), []
    for game in range(6000):
        spread = 10 if chance.random() < 0.6 else -10
        result = Result(opponent_rating=1500, opponent_deviation=30, spreads=[spread])
        form = forms.after(form, result, time_ms=game)
        seen.append(form.rating)
    assert sum(seen[1000:]) / 5000 == pytest.approx(1570.4, abs=12)
    assert form.deviation == 30


def test_a_hundred_games_that_all_go_against_the_odds_leave_a_finite_rating():
    after = after_games(Rating(2900, 30, 0.06), [Game(Rating(100, 30), False)] * 100, periods=0)
    assert 0 < after.rating < 2900
