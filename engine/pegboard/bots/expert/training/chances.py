"""Winning chances at every score, from the order in which points fell in many deals.

A deal is a column of scores that go to pone and the dealer by turns, pone first.
"""

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.bots.expert.tables import DEALER, LONG_GAME, PLAY_SIZE, PONE
from pegboard.engine.results import SKUNK_SPREAD


def dealer_wins(deals: Ints) -> Floats:
    """By the dealer's score and pone's."""
    needs = LONG_GAME - np.arange(LONG_GAME)
    dealer_out = _dealer_first(deals, LONG_GAME + 1)[needs][:, needs]
    return _solve(deals, dealer_out, both_together=1).clip(0, 1)


def dealer_skunks(deals: Ints) -> Floats:
    """By the dealer's score and pone's: the chance to skunk, less the chance to be skunked."""
    needs = LONG_GAME - np.arange(LONG_GAME)
    to_the_line = (needs - SKUNK_SPREAD + 1).clip(min=0)
    roles_swapped = np.pad(deals, ((1, 1), (0, 0)))
    by_dealer, by_pone = (
        _dealer_first(scores, LONG_GAME + 1)[needs][:, to_the_line]
        for scores in (deals, roles_swapped)
    )
    return _solve(deals, by_dealer - by_pone.T, both_together=0)


def _solve(deals: Ints, in_this_deal: Floats, both_together: int) -> Floats:
    """The dealer's value at every score, given the part that comes from games that end at once.

    The two players' values add up to `both_together`. Every deal moves a peg, so the table fills
    from the end back.
    """
    totals = _totals(deals, LONG_GAME + 1)
    values = np.zeros((LONG_GAME, LONG_GAME))
    for together in reversed(range(2 * LONG_GAME - 1)):
        for dealer in range(max(together - LONG_GAME + 1, 0), min(together + 1, LONG_GAME)):
            pone = together - dealer
            needs = LONG_GAME - dealer, LONG_GAME - pone
            later = totals[: needs[0], : needs[1]] * (both_together - values[pone:, dealer:].T)
            values[dealer, pone] = in_this_deal[dealer, pone] + later.sum()
    return values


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
