"""The coach's chances come true about as often as it says, and its luck is really luck.

benchmarks/calibration.py measures the chances more finely, and at every stage of the game.
"""

from collections import defaultdict
from itertools import pairwise
from math import sqrt
from random import Random
from statistics import fmean, stdev

import pytest

from pegboard.bots import Expert, RandomBot
from pegboard.bots.analysis import review
from pegboard.engine import Seat
from tests.bots.kit import Played

pytestmark = pytest.mark.slow

BANDS = (0.5, 0.65, 0.8, 0.95)


def reviews(first, second, games, most_to_go):
    random = Random(games)
    for seed in range(games):
        to_go = random.randint(8, most_to_go)
        scores = 121 - to_go, 121 - to_go + random.randint(-7, 7)
        yield review(Played(first, second, seed, target=121, scores=scores).record)


def forecasts(reviewed):
    """By kind, each chance given in a game and whether it came true."""
    winner, made = reviewed.result.winner, defaultdict(list)
    for moment in reviewed.moments:
        made["chart"].append((moment.winning_chances[0], winner is Seat.FIRST))
    made["score"] = made["chart"][:1]
    for decision in reviewed.decisions:
        made[decision.view.phase.name].append((decision.winning_chance, winner is decision.seat))
    return made


def worst_miss(games, distort=lambda chance: chance):
    """How far the favourites of any band are from their chances, in standard errors."""
    misses = []
    for low, high in [*pairwise(BANDS), (0.5, 1)]:
        # Summed by game, because a game's forecasts all stand or fall together.
        surprises = [
            sum(
                (won if chance > 0.5 else not won) - distort(favourite)
                for chance, won in game
                if low <= (favourite := max(chance, 1 - chance)) < high
            )
            for game in games
        ]
        misses.append(abs(fmean(surprises)) / stdev(surprises) * sqrt(len(games)))
    return max(misses)


def timid(chance):
    return (chance + 0.5) / 2


def test_chances_come_true_in_the_last_deals_of_self_play():
    made = [forecasts(reviewed) for reviewed in reviews(Expert, Expert, 120, most_to_go=14)]
    for kind in ("score", "DISCARD", "PLAY", "chart"):
        assert worst_miss([game[kind] for game in made]) < 3.3, kind
    assert worst_miss([game["chart"] for game in made], timid) > 3.3


def test_the_better_players_edge_is_put_down_to_play_and_the_cards_even_out():
    splits = [reviewed.split(Seat.FIRST) for reviewed in reviews(Expert, RandomBot, 100, 60)]
    cards = [split.cards for split in splits]
    error = stdev(cards) / sqrt(len(cards))
    assert abs(fmean(cards)) < 3 * error < fmean(split.play for split in splits)
