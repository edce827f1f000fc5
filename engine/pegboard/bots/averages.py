"""Exact mean values of a hand and of a crib, when the unseen cards are random."""

from functools import cache
from itertools import combinations_with_replacement
from math import comb, perm
from operator import mul

from pegboard.engine import DECK, Card, Cards, Rank, Suit
from pegboard.engine.show import score_ranks

# On Python 3.11, each look-up in an enum costs as much as a call.
_RANKS, _JACK = tuple(Rank), Rank.JACK


def mean_hand(keep: Cards, thrown: Cards) -> float:
    """The mean count of four cards over every starter that is not among the cards dealt."""
    a, b, c, d = keep
    dealt = keep + thrown
    by_starter = _points_by_starter(*sorted([a.rank, b.rank, c.rank, d.rank]))
    points, starters, left = 4 * sum(by_starter), 52 - len(dealt), [13, 13, 13, 13]
    for card in dealt:
        points -= by_starter[card.rank - 1]
        left[card.suit] -= 1
    for card in keep:
        if card.rank is _JACK:
            points += left[card.suit]
    if a.suit is b.suit is c.suit is d.suit:
        points += 4 * starters + left[a.suit]
    return points / starters


def mean_crib(first: Card, second: Card) -> float:
    """The mean count of a crib with these two, its other cards and the starter being any of 50."""
    return _mean_crib(first.index, second.index)  # numbers are much quicker to hash than cards


@cache
def _mean_crib(*places: int) -> float:
    first, second = (DECK[place] for place in places)
    left = {suit: 13 - (first.suit is suit) - (second.suit is suit) for suit in Suit}
    flush = 5 * perm(11, 3) / perm(50, 3) if first.suit is second.suit else 0
    nobs = sum(
        left[suit] / 50
        if Card.of(Rank.JACK, suit) in (first, second)
        else 2 / 50 * (left[suit] - 1) / 49
        for suit in Suit
    )
    return _mean_rank_points(*sorted([first.rank, second.rank])) + flush + nobs


@cache
def _points_by_starter(*ranks: Rank) -> tuple[int, ...]:
    return tuple(score_ranks((*ranks, starter)) for starter in _RANKS)


@cache
def _mean_rank_points(*thrown: Rank) -> float:
    points = 0
    for one, other in combinations_with_replacement(Rank, 2):
        left = [4 - thrown.count(rank) for rank in _RANKS]
        ways = comb(left[one - 1], 2) if one is other else left[one - 1] * left[other - 1]
        left[one - 1] -= 1
        left[other - 1] -= 1
        points += ways * sum(map(mul, left, _points_by_starter(*sorted([*thrown, one, other]))))
    return points / (comb(50, 2) * 48)
