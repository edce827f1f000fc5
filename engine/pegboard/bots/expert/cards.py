"""Shuffling, laying away and counting the show, for many deals at once.

A card is its place in the sorted deck. The expert's training, the batched environment and the
arena's luck adjustment all use these, and `piles.py` for the play.
"""

from itertools import combinations

import numpy as np

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.holdings import MOVES, holdings
from pegboard.engine import Card

THROWN: Ints = np.array(list(combinations(range(6), 2)))
"""The fifteen discards, as places in a sorted hand."""
KEPT: Ints = np.array([[place for place in range(6) if place not in two] for two in THROWN])
_FIRST_JACK = Card("JC").index


def shuffled(random: np.random.Generator, count: int) -> Ints:
    # Each card is put in the low six bits of a random number, because `argsort` is much slower.
    keys = random.bit_generator.random_raw((count, 52))
    keys &= ~np.uint64(63)
    keys |= np.arange(52, dtype=np.uint64)
    keys.sort()
    return keys.view(np.intp) & 63


def rank_of(cards: Ints) -> Ints:
    return (cards >> 2) + 1


def is_flush(cards: Ints) -> np.ndarray:
    """Of the four cards along the last axis."""
    a, b, c, d = (cards[..., place] for place in range(4))
    return np.asarray(((a ^ b) | (a ^ c) | (a ^ d)) & 3 == 0)


def count_show(
    rank_points: Ints, cards: Ints, starter: Ints, *, is_crib: bool | np.ndarray = False
) -> Ints:
    a, b, c, d = (cards[..., place] for place in range(4))
    suit = starter & 3
    jack = _FIRST_JACK + suit
    nobs = (a == jack) | (b == jack) | (c == jack) | (d == jack)
    flush = is_flush(cards) * np.where((a & 3) == suit, 5, 4 - 4 * is_crib)
    by_rank = rank_points.take(holdings(rank_of(cards)) * MOVES + rank_of(starter))
    points: Ints = by_rank + flush + nobs
    return points
