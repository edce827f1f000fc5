"""Dealing, and discarding for the most points, for many deals at once."""

from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, normalised
from pegboard.bots.expert.cards import KEPT, THROWN, is_flush, rank_of, shuffled
from pegboard.bots.expert.holdings import (
    COUNTS,
    CRIBS,
    HOLDINGS,
    KEEPS,
    MOVES,
    THROWS,
    holdings,
    ranks_left,
    ways,
)
from pegboard.bots.expert.tables import DEALER, PONE
from pegboard.engine import Rank
from pegboard.engine.show import score_ranks

_FULL_DECK = ranks_left([])


class Deals(NamedTuple):
    kept: Ints
    """By role, deal and card."""
    thrown: Ints
    starter: Ints


def tabulate_rank_points() -> Ints:
    points = np.zeros(COUNTS.shape, np.intp)
    for keep in KEEPS:
        for starter in range(1, MOVES):
            if COUNTS[keep, starter] < 4:
                points[keep, starter] = score_ranks((*HOLDINGS[keep], starter))
    return points


def deal(
    random: np.random.Generator, count: int, rank_points: Ints, rates: Floats, play: Floats
) -> Deals:
    """Both players discard for the most points, given each holding's net points in the `play`."""
    decks = shuffled(random, count)
    kept, thrown = [], []
    for role in (PONE, DEALER):
        six = np.sort(decks[:, 6 * role : 6 * role + 6], axis=1)
        best = _worth(six, role, rank_points, rates, play).argmax(axis=1)
        kept.append(np.take_along_axis(six, KEPT[best], axis=1))
        thrown.append(np.take_along_axis(six, THROWN[best], axis=1))
    return Deals(np.array(kept), np.array(thrown), decks[:, 12])


def rates_in(deals: Deals) -> Floats:
    """How often each holding was kept or thrown, against how often it would be by chance."""
    rates = np.zeros((2, len(HOLDINGS)))
    for among, cards in ((KEEPS, deals.kept), (THROWS, deals.thrown)):
        by_chance = normalised(ways(among, _FULL_DECK)) * len(deals.starter)
        for role in (PONE, DEALER):
            seen = np.bincount(holdings(rank_of(cards[role])), minlength=len(HOLDINGS))[among]
            # Nothing is ruled out: opponents have ideas of their own.
            rates[role, among] = 0.97 * (seen + 1) / (by_chance + 1) + 0.03
    return rates


def _worth(six: Ints, role: int, rank_points: Ints, rates: Floats, play: Floats) -> Floats:
    """The points in each of the fifteen discards. Ranks are valued once for each different six."""
    ranks = rank_of(six)
    _, first, same = np.unique(
        ranks @ MOVES ** np.arange(6), return_index=True, return_inverse=True
    )
    keeps, throws = holdings(ranks[first][:, KEPT]), holdings(ranks[first][:, THROWN])
    left = _FULL_DECK - COUNTS[keeps[:, 0]] - COUNTS[throws[:, 0]]
    hand = (rank_points[keeps] * left[:, None]).sum(axis=-1) / 46

    others = normalised(ways(THROWS, left) * rates[1 - role, THROWS])
    cribs = sum(
        others @ rank_points[CRIBS, starter] * left[:, starter, None] / 46
        for starter in range(1, MOVES)
    )
    crib = np.take_along_axis(np.asarray(cribs), throws - THROWS[0], axis=1)
    crib += COUNTS[throws, Rank.JACK] / 4
    hand += COUNTS[keeps, Rank.JACK] / 4

    by_rank = hand + play[role, keeps] + (crib if role == DEALER else -crib)
    worth: Floats = by_rank[same] + (4 + 9 / 46) * is_flush(six[:, KEPT])
    return worth
