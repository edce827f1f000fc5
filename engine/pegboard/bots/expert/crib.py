"""What the crib may hold, given two of its cards and what good players throw."""

from collections.abc import Sequence
from functools import cache
from math import perm

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, histograms, normalised, with_bonus
from pegboard.bots.expert.holdings import COUNTS, CRIBS, THROWS, holding, ranks_left, ways
from pegboard.bots.expert.tables import SHOW_SIZE, shipped
from pegboard.engine import Cards, Rank


def crib_points(throws: Sequence[Cards], starters: Cards, dealt: Cards, rates: Floats) -> Floats:
    """By throw and starter, the crib's distribution. `rates` are those of the opponent's throws."""
    ranks = sorted({starter.rank for starter in starters})
    rank_of_starter = [ranks.index(starter.rank) for starter in starters]
    others = normalised(ways(THROWS, ranks_left(dealt) - COUNTS[ranks]) * rates[THROWS])
    mine = [holding(throw) - THROWS[0] for throw in throws]
    points = histograms(_rank_points()[mine][:, ranks], others, SHOW_SIZE)[:, rank_of_starter]

    their_jacks = (others @ COUNTS[THROWS, Rank.JACK])[rank_of_starter]
    nobs, flush = _suit_chances(throws, starters, dealt, their_jacks)
    return with_bonus(with_bonus(points, 1, nobs[..., None]), 5, flush[..., None])


def _suit_chances(
    throws: Sequence[Cards], starters: Cards, dealt: Cards, their_jacks: Floats
) -> tuple[Floats, Floats]:
    """By throw and starter, the chances of nobs and of a flush."""
    suits = [starter.suit for starter in starters]
    hidden_jack, suit_left = np.ones(4), np.full(4, 12)
    for card in dealt:
        hidden_jack[card.suit] *= card.rank is not Rank.JACK
        suit_left[card.suit] -= 1
    thrown_jack, thrown_flush = np.zeros((2, len(throws), 4))
    for number, throw in enumerate(throws):
        thrown_flush[number, throw[0].suit] = throw[0].suit is throw[1].suit
        for card in throw:
            thrown_jack[number, card.suit] += card.rank is Rank.JACK

    may_be_theirs = hidden_jack[suits] * [starter.rank is not Rank.JACK for starter in starters]
    nobs = thrown_jack[:, suits] + may_be_theirs * their_jacks / max(hidden_jack.sum(), 1)
    flush = thrown_flush * suit_left * (suit_left - 1) / perm(45, 2)
    return nobs, flush[:, suits]


@cache
def _rank_points() -> Ints:
    """By one throw, the starter and the other throw."""
    return shipped().rank_points[CRIBS].transpose(0, 2, 1).copy()
