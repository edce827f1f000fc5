"""Counting a hand or the crib in the show."""

from collections.abc import Iterable, Sequence
from functools import cache
from itertools import combinations

from pegboard.engine.cards import DECK, Card, Rank, check_cards, in_order
from pegboard.engine.combinations import Combination, CombinationKind, Combinations

BEST_HAND = 29

_Places = tuple[int, ...]
_Pattern = tuple[CombinationKind, int, _Places]
"""A combination before it has cards: its kind, its points, and places among the sorted ranks."""


def score_hand(hand: Sequence[Card], starter: Card, *, is_crib: bool = False) -> int:
    """The points in four cards and the starter.

    This is the fast path: it trusts that the five cards differ, where `count_hand` checks.
    """
    a, b, c, d = hand
    key = _KEYS[a.index] + _KEYS[b.index] + _KEYS[c.index] + _KEYS[d.index] + _KEYS[starter.index]
    try:
        points = _RANK_POINTS[key]
    except KeyError:
        points = _RANK_POINTS[key] = score_ranks([card.rank for card in (a, b, c, d, starter)])
    if a.suit is b.suit is c.suit is d.suit:
        points += flush(hand, starter, is_crib=is_crib)
    jack = _JACKS[starter.suit]
    return points + 1 if jack is a or jack is b or jack is c or jack is d else points


def count_hand(
    hand: Sequence[Card], starter: Card | None, *, is_crib: bool = False
) -> Combinations:
    """Each combination in four cards and the starter, in the order people call them."""
    check_cards(hand, count=4)
    cards = in_order([*hand, starter] if starter else hand)
    check_cards(cards)
    found = [
        Combination(kind, points, tuple([cards[place] for place in places]))
        for kind, points, places in _patterns(tuple([card.rank for card in cards]))
    ]
    if points := flush(hand, starter, is_crib=is_crib):
        suited = cards if points == 5 else in_order(hand)
        found.append(Combination(CombinationKind.FLUSH, points, suited))
    if starter and _JACKS[starter.suit] in hand:
        found.append(Combination(CombinationKind.NOBS, 1, (_JACKS[starter.suit],)))
    return tuple(found)


def score_ranks(ranks: Sequence[int]) -> int:
    """The points for fifteens, pairs and runs among these ranks: all but flush and nobs."""
    return _rank_points(tuple(sorted(ranks)))


def flush(hand: Sequence[Card], starter: Card | None, *, is_crib: bool) -> int:
    suits = {card.suit for card in hand}
    if len(suits) > 1:
        return 0
    if starter and starter.suit in suits:
        return 5
    return 0 if is_crib else 4


@cache
def _rank_points(ranks: tuple[int, ...]) -> int:
    return sum([points for _, points, _ in _patterns(ranks)])


@cache
def _patterns(ranks: tuple[int, ...]) -> tuple[_Pattern, ...]:
    values = [min(rank, 10) for rank in ranks]
    fifteens = [
        places
        for size in range(2, len(ranks) + 1)
        for places, chosen in _choices(values, size)
        if sum(chosen) == 15
    ]
    pairs = [places for places, (a, b) in _choices(ranks, 2) if a == b]
    return (
        *[(CombinationKind.FIFTEEN, 2, places) for places in fifteens],
        *[(CombinationKind.PAIR, 2, places) for places in pairs],
        *[(CombinationKind.RUN, len(places), places) for places in _longest_runs(ranks)],
    )


def _longest_runs(ranks: tuple[int, ...]) -> list[_Places]:
    for size in range(len(ranks), 2, -1):
        if runs := [places for places, chosen in _choices(ranks, size) if chosen in _RUNS]:
            return runs
    return []


def _choices(numbers: Sequence[int], size: int) -> Iterable[tuple[_Places, tuple[int, ...]]]:
    """Each way to choose that many of the numbers: their places, and the numbers themselves."""
    return zip(combinations(range(len(numbers)), size), combinations(numbers, size), strict=True)


# A hand's ranks as one number, with a base-5 digit for how many there are of each rank.
_KEYS: list[int] = [5 ** (card.rank - 1) for card in DECK]
_RANK_POINTS: dict[int, int] = {}
_JACKS = [card for card in DECK if card.rank is Rank.JACK]
_RUNS = {tuple(range(lowest, end)) for lowest in range(1, 12) for end in range(lowest + 3, 15)}
