"""Every set of up to four ranks, numbered. Suits count for nothing in the play.

Holdings are numbered by size, so 0 is the empty hand and a single card's number is its rank.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations_with_replacement
from math import comb

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.engine import Card

GO = 0
"""The move of a player who lays no card. The other moves are the ranks, 1 to 13."""
MOVES = 14

HOLDINGS = [
    ranks for size in range(5) for ranks in combinations_with_replacement(range(1, MOVES), size)
]
_NUMBERS = {ranks: number for number, ranks in enumerate(HOLDINGS)}

SIZE: Ints = np.array([len(ranks) for ranks in HOLDINGS])
THROWS: Ints = np.flatnonzero(SIZE == 2)
KEEPS: Ints = np.flatnonzero(SIZE == 4)

COUNTS: Ints = np.array([[ranks.count(move) for move in range(MOVES)] for ranks in HOLDINGS])
"""How many cards of each rank a holding has."""

CHOICES: Ints = np.array([[*sorted(set(ranks)), GO, GO, GO, GO][:4] for ranks in HOLDINGS]).T.copy()
"""A column for each holding: its different ranks from the lowest, filled up with `GO`."""

# A holding as one number, with a base-5 digit for each rank.
_DIGITS = np.array([0, *5 ** np.arange(13)])
_KEYS = COUNTS @ _DIGITS
_BY_KEY = np.argsort(_KEYS)
_BINOMIALS = np.array([[comb(n, k) for k in range(5)] for n in range(5)], dtype=float)


def _with_key(keys: Ints) -> Ints:
    return _BY_KEY[np.searchsorted(_KEYS[_BY_KEY], keys)]


WITHOUT: Ints = _with_key(_KEYS[:, None] - _DIGITS * (COUNTS > 0))
"""What is left of a holding after each move."""

CRIBS: Ints = _with_key(_KEYS[THROWS, None] + _KEYS[THROWS])
"""The four cards that two throws make."""

_BY_RANKS = _with_key(np.add.outer(*[np.add.outer(_DIGITS, _DIGITS)] * 2)).ravel()
"""The holding that any four moves make."""


def holding(cards: Iterable[Card]) -> int:
    return _NUMBERS[tuple(sorted([card.rank for card in cards]))]


def holdings(ranks: Ints) -> Ints:
    """The holding that the ranks along the last axis make."""
    cells = ranks[..., 0]
    for place in range(1, ranks.shape[-1]):
        cells = cells * MOVES + ranks[..., place]
    return _BY_RANKS.take(cells)


def ranks_left(seen: Iterable[Card]) -> Ints:
    """How many cards of each rank are not among these."""
    left = [0] + [4] * 13
    for card in seen:
        left[card.rank] -= 1
    return np.array(left)


# For each of a holding's ranks, where "so many of this rank" stands in a table by rank and count.
_CELLS = CHOICES * 5 + np.take_along_axis(COUNTS.T, CHOICES, axis=0)


def ways(among: Ints, left: Ints) -> Floats:
    """In how many ways each holding can be drawn, when `left` cards of each rank are left."""
    by_rank = _BINOMIALS[left].reshape(*left.shape[:-1], -1)
    found: Floats = by_rank.take(_CELLS.take(among, axis=1), axis=-1).prod(axis=-2)
    return found


@cache
def sixes() -> tuple[Ints, Floats]:
    """By keep and throw, a number for the six cards. By that, the ways that they can be dealt."""
    counts = COUNTS[KEEPS, None].astype(np.int8) + COUNTS[THROWS].astype(np.int8)
    keys = np.where(counts.max(axis=-1) > 4, 0, _KEYS[KEEPS, None] + _KEYS[THROWS])
    found, first, numbers = np.unique(keys, return_index=True, return_inverse=True)
    dealt = _BINOMIALS[4].take(counts.reshape(-1, MOVES)[first], mode="clip").prod(axis=-1)
    return numbers.reshape(keys.shape), dealt * (found > 0)
