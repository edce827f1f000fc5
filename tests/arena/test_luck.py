"""The luck adjustment: it is unbiased whoever plays, and its intervals are as stated."""

from random import Random
from statistics import fmean, stdev

import pytest

from pegboard.arena import Sprt, SprtVerdict, run_arena
from pegboard.arena.results.adjusted import AdjustedMean
from pegboard.arena.results.estimates import win_rate_of
from pegboard.arena.results.luck import luck_of
from pegboard.arena.results.sprt import RunningSprt
from pegboard.engine import DECK, Seat
from pegboard.engine import events as ev


def deal(cards, scores):
    """Both throw their two lowest cards, which the value function would seldom do."""
    hands = tuple(sorted(cards[:6])), tuple(sorted(cards[6:12]))
    return [
        ev.DealEnded(1, Seat.SECOND, (), None, scores, scores),
        ev.Dealt(2, Seat.FIRST, hands),
        *[ev.Discarded(seat, hands[seat][:2]) for seat in Seat],
    ]


@pytest.mark.parametrize("scores", [(0, 0), (110, 112), (119, 117)])
def test_the_starters_luck_adds_up_to_nothing(scores):
    cards = Random(1).sample(DECK, 52)
    events = deal(cards, scores)
    by_starter = [luck_of([*events, ev.StarterTurned(card)], 121, 7) for card in cards[12:]]
    assert fmean(by_starter) == pytest.approx(luck_of(events, 121, 7), abs=1e-12)
    assert stdev(by_starter) > 0.001


def test_the_deals_luck_has_a_mean_of_zero():
    random = Random(2)
    luck = [luck_of(deal(random.sample(DECK, 12), (105, 112)), 121, n) for n in range(600)]
    assert abs(fmean(luck)) < 3 * stdev(luck) / 600**0.5


def test_it_is_worth_about_twice_the_games():
    (pairing,) = run_arena("steady", "greedy", games=400, seed=1, jobs=1).pairings
    plain, adjusted = (high - low for low, high in (pairing.interval, pairing.adjusted_interval))
    assert (plain / adjusted) ** 2 > 1.6
    assert pairing.adjusted_interval[0] < 0.583 < pairing.adjusted_interval[1]


def pairs(random, win_rate, relevance):
    """Scores and luck. At a relevance of 0, the luck has nothing to do with who wins."""
    while True:
        draws = random.random(), random.random()
        wins = [draw < win_rate for draw in draws]
        told = fmean(wins) - win_rate
        yield fmean(wins), relevance * told + random.gauss(0, 0.17)


@pytest.mark.parametrize("relevance", [0, 0.7, -0.7])
@pytest.mark.parametrize(("win_rate", "count"), [(0.5, 10), (0.58, 150), (0.97, 50)])
def test_its_intervals_hold_the_truth(win_rate, count, relevance):
    source, held, means = pairs(Random(3), win_rate, relevance), 0, []
    for _ in range(1000):
        mean = AdjustedMean()
        for _ in range(count):
            mean.add(*next(source))
        held += mean.interval[0] <= win_rate <= mean.interval[1]
        means.append(mean.mean)
    assert held >= 935
    assert abs(fmean(means) - win_rate) < 3.5 * stdev(means) / 1000**0.5


@pytest.mark.slow
@pytest.mark.parametrize("relevance", [0, 0.7])
@pytest.mark.parametrize(("elo", "wrong"), [(0, SprtVerdict.PASSED), (30, SprtVerdict.FAILED)])
def test_the_sequential_test_keeps_its_error_rate(elo, wrong, relevance):
    source, errors = pairs(Random(4), win_rate_of(elo), relevance), 0
    for _ in range(2000):
        mean, test = AdjustedMean(), RunningSprt(Sprt(0, 30))
        while test.verdict is SprtVerdict.UNDECIDED:
            test.add_pair(mean.add(*next(source)))
        errors += test.verdict is wrong
    assert errors <= 115  # 5%, and the simulation's own error
