"""Numbering the piles, and asking the engine what each card scores on each."""

from functools import cache
from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.holdings import GO, MOVES
from pegboard.bots.expert.piles import EMPTY, Piles
from pegboard.engine import Card, CombinationKind, Suit, score_pile

_PATTERNS = (CombinationKind.PAIR, CombinationKind.RUN)
_CARDS_IN_A_DEAL = 8


class _Pile(NamedTuple):
    total: int
    tail: tuple[int, ...]
    """The last ranks, as far back as they could still join a pair or a run."""


def number_piles() -> Piles:
    found, lengths = [_Pile(0, ())], [0]
    numbers = {found[0]: EMPTY}
    moves = []
    for number, pile in enumerate(found):  # it grows as it is read, shortest first
        for rank in range(1, MOVES):
            count = pile.total + min(rank, 10)
            if count > 31 or lengths[number] == _CARDS_IN_A_DEAL:
                break
            ranks = (*pile.tail, rank)
            # Two cards are kept whole, because the lead says much about the leader's hand.
            tail = ranks if lengths[number] < 2 else _live_tail(ranks, 31 - count)
            after = found[0] if count == 31 else _Pile(count, tail)
            if after not in numbers:
                numbers[after] = len(found)
                found.append(after)
                lengths.append(lengths[number] + 1)
            points = _pattern_points(ranks) + 2 * (count in (15, 31))
            moves.append((number, rank, numbers[after], points))
    return _tabulate(np.array(moves), [pile.total for pile in found], lengths)


def _tabulate(moves: np.ndarray, counts: list[int], lengths: list[int]) -> Piles:
    piles = len(counts)
    after, points = np.full((2, piles, MOVES), EMPTY), np.zeros((2, piles, MOVES), np.intp)
    laid = np.full((2, piles, MOVES), GO)
    after[0, 1:] = piles + np.arange(1, piles)[:, None]  # the first go
    points[1] = 1  # the second
    pile, rank, next_pile, scored = moves.T
    after[:, pile, rank], points[:, pile, rank], laid[:, pile, rank] = next_pile, scored, rank
    after, points, laid = (table.reshape(-1, MOVES) for table in (after, points, laid))  # type: ignore[assignment]
    return Piles(after, points, laid, np.array(counts * 2), np.array(lengths))


@cache
def _pattern_points(ranks: tuple[int, ...]) -> int:
    scored = score_pile([Card.of(rank, Suit.CLUBS) for rank in ranks])
    return sum(combination.points for combination in scored if combination.kind in _PATTERNS)


def _live_tail(ranks: tuple[int, ...], room: int) -> tuple[int, ...]:
    while ranks and _room_to_extend(ranks) > room:
        ranks = ranks[1:]
    return ranks


@cache
def _room_to_extend(ranks: tuple[int, ...]) -> int:
    """The least that more cards must add to the count, to make a pair or a run with all these."""
    low, high = min(ranks), max(ranks)
    if low == high:
        return min(low, 10)  # a run would need more: even 3-2-A adds as much as a second 3
    if len(set(ranks)) < len(ranks):
        return 31
    gaps = [rank for rank in range(low, high) if rank not in ranks]
    return sum(min(rank, 10) for rank in gaps or [low - 1 or high + 1])
