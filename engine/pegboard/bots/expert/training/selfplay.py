"""Self-play from nothing: discards and the play improve by turns, and then the board is solved."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, mean, normalised
from pegboard.bots.expert.cards import count_show, is_flush, rank_of
from pegboard.bots.expert.habits import Habits
from pegboard.bots.expert.holdings import HOLDINGS, MOVES, holdings
from pegboard.bots.expert.tables import DEALER, PONE, SHOW_SIZE, Tables
from pegboard.bots.expert.training import chances
from pegboard.bots.expert.training.deals import (
    Deals,
    deal,
    rates_in,
    tabulate_rank_points,
)
from pegboard.bots.expert.training.piles import number_piles
from pegboard.bots.expert.training.play import Learner, meetings, pegging_by_hand, play_out
from pegboard.engine import Rank

_EXPLORING = 1.5
"""The whim while learning, in points."""
_VARIED = 0.3
"""The whim while measuring, so that cards of nearly equal worth all get played."""


@dataclass(frozen=True, slots=True)
class Course:
    """How much self-play to do."""

    rounds: int = 3
    deals: int = 1_000_000
    """Dealt in each round to see what is kept and thrown, and once more for the board."""
    lessons: int = 10
    """In each round."""
    plays: int = 1_500_000
    """In each lesson."""
    stride: int = 1
    """Each keep is measured against every so many of the 1,820 others."""


def train(seed: int, course: Course, report: Callable[[str], None]) -> Tables:
    random = np.random.default_rng(seed)
    rank_points = tabulate_rank_points()
    habits = Habits(number_piles())
    learner = Learner(habits, random)
    rates, net_play = np.ones((2, len(HOLDINGS))), np.zeros((2, len(HOLDINGS)))

    for number in range(1, course.rounds + 1):
        rates = rates_in(deal(random, course.deals, rank_points, rates, net_play))
        met = meetings(rates)
        for _ in range(course.lessons):
            learner.take_lesson(met, course.plays, _EXPLORING)
        pegged, conceded = pegging_by_hand(habits, met, random, _VARIED, course.stride)
        net_play = mean(pegged) - mean(conceded)
        report(f"Round {number} of {course.rounds} is done.")

    deals = deal(random, course.deals, rank_points, rates, net_play)
    plays, shows = _play(deals, habits, random), _show(deals, rank_points)
    in_order = np.concatenate([_heels(deals), plays, shows])
    return Tables(
        habits=habits,
        rank_points=rank_points,
        rates=rates_in(deals),
        flushes=is_flush(deals.kept).mean(axis=1),
        hands=np.array([_by_starter(shows[role], deals.starter) for role in (PONE, DEALER)]),
        cribs=_by_starter(shows[-1], deals.starter)[0],
        pegged=pegged,
        conceded=conceded,
        dead_heats=chances.dead_heats(plays),
        dealer_wins=chances.dealer_wins(in_order),
        dealer_skunks=chances.dealer_skunks(in_order),
    )


def _heels(deals: Deals) -> Ints:
    return np.outer([0, 2], rank_of(deals.starter) == Rank.JACK)


def _play(deals: Deals, habits: Habits, random: np.random.Generator) -> Ints:
    pone, dealer = holdings(rank_of(deals.kept))
    turns = [turn.points for turn in play_out(habits, pone, dealer, random, _VARIED)]
    return np.array(turns + [np.zeros_like(pone)] * (len(turns) % 2))


def _show(deals: Deals, rank_points: Ints) -> Ints:
    points = np.array([count_show(rank_points, hand, deals.starter) for hand in deals.kept])
    crib = np.concatenate(list(deals.thrown), axis=1)
    cribs = count_show(rank_points, crib, deals.starter, is_crib=True)
    return np.concatenate([points, np.outer([0, 1], cribs)])


def _by_starter(points: Ints, starter: Ints) -> Floats:
    seen = np.zeros((MOVES, SHOW_SIZE))
    np.add.at(seen, (rank_of(starter), points), 1)
    seen[0] = seen.sum(axis=0)  # no rank is 0, so that row is for any starter
    return normalised(seen)
