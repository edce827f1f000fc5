"""Winning chances at every score, from the order in which points fell in many deals.

A deal is a column of scores that go to pone and the dealer by turns, pone first.
"""

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.bots.expert.tables import DEALER, LONG_GAME, PLAY_SIZE, PONE


def dealer_wins(deals: Ints) -> Floats:
    """By the dealer's score and pone's. Every deal moves a peg, so it fills from the end back."""
    first = _dealer_first(deals, LONG_GAME + 1)
    totals = _totals(deals, LONG_GAME + 1)
    wins = np.zeros((LONG_GAME, LONG_GAME))
    for together in reversed(range(2 * LONG_GAME - 1)):
        for dealer in range(max(together - LONG_GAME + 1, 0), min(together + 1, LONG_GAME)):
            pone = together - dealer
            needs = LONG_GAME - dealer, LONG_GAME - pone
            later = totals[: needs[0], : needs[1]] * (1 - wins[pone:, dealer:].T)
            wins[dealer, pone] = first[needs] + later.sum()
    return wins.clip(0, 1)


def dead_heats(plays: Ints) -> Floats:
    """By what the dealer and pone need: how often the dealer is first, if both peg that much."""
    totals = _totals(plays, PLAY_SIZE + 1)
    both = totals[::-1, ::-1].cumsum(axis=0).cumsum(axis=1)[::-1, ::-1]
    dealer_alone = both[:, :1] - both
    one_deal = 1 / plays.shape[1]  # evens, where it never happened
    heats: Floats = (_dealer_first(plays, PLAY_SIZE + 1) - dealer_alone + one_deal / 2) / (
        both + one_deal
    )
    return heats.clip(0, 1)


def _totals(deals: Ints, size: int) -> Floats:
    """How often the dealer and pone score so much in all."""
    return _tally(deals[DEALER::2].sum(axis=0), deals[PONE::2].sum(axis=0), size)


def _dealer_first(deals: Ints, size: int) -> Floats:
    """By `[a, b]`: how often the dealer reaches a points while pone has fewer than b."""
    edges = np.zeros((size + 1, size + 1))
    dealer = pone = np.zeros(deals.shape[1], np.intp)
    for pone_scores, dealer_scores in zip(deals[PONE::2], deals[DEALER::2], strict=True):
        pone = pone + pone_scores
        edges += _tally(dealer + 1, pone + 1, size + 1)
        dealer = dealer + dealer_scores
        edges -= _tally(dealer + 1, pone + 1, size + 1)
    return edges.cumsum(axis=0).cumsum(axis=1)[:size, :size]


def _tally(rows: Ints, columns: Ints, size: int) -> Floats:
    cells = rows.clip(max=size - 1) * size + columns.clip(max=size - 1)
    return np.bincount(cells, minlength=size * size).reshape(size, size) / len(cells)
