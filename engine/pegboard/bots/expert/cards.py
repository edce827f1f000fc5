"""Shuffling, laying away and counting the show, for many deals at once.

A card is its place in the sorted deck. The expert's training, the batched environment and the
arena's luck adjustment all use these, and `piles.py` for the play.
"""

from itertools import combinations

import numpy as np

from pegboard.bots.expert.arrays import Ints
from pegboard.bots.expert.holdings import holdings
from pegboard.engine import Rank

THROWN: Ints = np.array(list(combinations(range(6), 2)))
"""The fifteen discards, as places in a sorted hand."""
KEPT: Ints = np.array([[place for place in range(6) if place not in two] for two in THROWN])


def shuffled(random: np.random.Generator, count: int) -> Ints:
    return random.random((count, 52)).argsort(axis=1)


def rank_of(cards: Ints) -> Ints:
    return cards // 4 + 1


def is_flush(cards: Ints) -> np.ndarray:
    return np.asarray((cards % 4 == cards[..., :1] % 4).all(axis=-1))


def count_show(rank_points: Ints, cards: Ints, starter: Ints, *, is_crib: bool = False) -> Ints:
    suited = cards % 4 == starter[..., None] % 4
    flush = np.where(suited.all(axis=-1), 5, 0 if is_crib else 4 * is_flush(cards))
    nobs = (suited & (rank_of(cards) == Rank.JACK)).any(axis=-1)
    points: Ints = rank_points[holdings(rank_of(cards)), rank_of(starter)] + flush + nobs
    return points
