"""Exact mean values of a hand and of a crib, when the unseen cards are random."""

from collections import Counter
from functools import cache
from itertools import combinations_with_replacement
from math import comb, perm, prod

from pegboard.engine import Card, Cards, Rank, Suit
from pegboard.engine.show import score_ranks


def mean_hand(keep: Cards, thrown: Cards) -> float:
    """The mean count of four cards over every starter that is not among the cards dealt."""
    dealt = keep + thrown
    by_starter = _points_by_starter(tuple([card.rank for card in keep]))
    points = 4 * sum(by_starter) - sum([by_starter[card.rank - 1] for card in dealt])
    suits = [card.suit for card in dealt]
    starters = 52 - len(dealt)
    for card in keep:
        if card.rank is Rank.JACK:
            points += 13 - suits.count(card.suit)
    if suits[0] is suits[1] is suits[2] is suits[3]:
        points += 4 * starters + 13 - suits.count(suits[0])
    return points / starters


@cache
def mean_crib(first: Card, second: Card) -> float:
    """The mean count of a crib with these two, its other cards and the starter being any of 50."""
    left = {suit: 13 - (first.suit is suit) - (second.suit is suit) for suit in Suit}
    flush = 5 * perm(11, 3) / perm(50, 3) if first.suit is second.suit else 0
    nobs = sum(
        left[suit] / 50
        if Card.of(Rank.JACK, suit) in (first, second)
        else 2 / 50 * (left[suit] - 1) / 49
        for suit in Suit
    )
    return _mean_rank_points(first.rank, second.rank) + flush + nobs


@cache
def _points_by_starter(ranks: tuple[Rank, ...]) -> tuple[int, ...]:
    return tuple(score_ranks((*ranks, starter)) for starter in Rank)


@cache
def _mean_rank_points(*thrown: Rank) -> float:
    points = 0
    for others in combinations_with_replacement(Rank, 3):
        ways = prod(comb(4 - thrown.count(rank), n) for rank, n in Counter(others).items())
        points += ways * score_ranks(thrown + others)
    return points / comb(50, 3)
