"""What the opponent may hold, from what good players keep and from how this one has played."""

from collections.abc import Iterator
from math import perm
from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, normalised, with_bonus
from pegboard.bots.expert.habits import chances_of
from pegboard.bots.expert.holdings import COUNTS, GO, KEEPS, WITHOUT, holding, ranks_left, ways
from pegboard.bots.expert.piles import EMPTY, Piles
from pegboard.bots.expert.tables import DEALER, PONE, shipped
from pegboard.engine import Card, Rank, Seat, View

DOUBT = 0.4
"""How loosely the opponent is taken to follow the habits, in points."""
SURPRISE = 0.03
"""The chance of any legal card, however bad: no play rules a holding out but an illegal one."""


class Belief(NamedTuple):
    """The hands that the opponent may have kept."""

    kept: Ints
    held: Ints
    """What is left of each."""
    chances: Floats
    pile: int


def infer(view: View) -> Belief:
    assert view.starter
    tables, habits = shipped(), shipped().habits
    mine = view.hand + view.played_by(view.seat)
    left = ranks_left((*mine, *view.discards, view.starter))
    chances = ways(KEEPS, left) * tables.rates[_their_role(view), KEEPS]
    kept = held = KEEPS
    my_holding, pile = holding(mine), EMPTY
    for seat, move in moves_so_far(view, habits.piles):
        if seat is view.seat:
            my_holding = WITHOUT[my_holding, move]
        else:
            fits = COUNTS[held, move] > 0 if move != GO else _must_say_go(habits.piles, pile, held)
            kept, held, chances = kept[fits], held[fits], chances[fits]
            if move != GO:
                chances = chances * _likelihood(move, pile, held, my_holding)
                held = WITHOUT[held, move]
        pile = habits.piles.after[pile, move]
    possible = chances > 0
    return Belief(kept[possible], held[possible], normalised(chances[possible]), int(pile))


def moves_so_far(view: View, piles: Piles) -> Iterator[tuple[Seat, int]]:
    """The play in strict turns, with the goes that nobody says aloud."""
    seat, pile = view.dealer.other, EMPTY
    for player, card in view.turns:
        if card is None:
            continue
        while seat is not player or piles.laid[pile, card.rank] == GO:
            yield seat, GO
            seat, pile = seat.other, piles.after[pile, GO]
        yield seat, card.rank
        seat, pile = seat.other, piles.after[pile, card.rank]
    while seat not in view.to_move or piles.counts[pile] != view.count:
        yield seat, GO
        seat, pile = seat.other, piles.after[pile, GO]


def suit_points(view: View, belief: Belief) -> Floats:
    """The distribution of the opponent's points for a flush and nobs."""
    assert view.starter
    played = view.played_by(view.seat.other)
    points = np.array([1.0, 0, 0, 0, 0, 0, 0])
    suits = {card.suit for card in played}
    if len(suits) <= 1:
        flush = shipped().flushes[_their_role(view)]
        alike = max(len(played) - 1, 0)
        by_accident = (1 - flush) * perm(12, alike) / perm(51, alike) * (len(played) < 4)
        points = with_bonus(points, 4 + (view.starter.suit in suits), flush / (flush + by_accident))

    jack = Card.of(Rank.JACK, view.starter.suit)
    seen = (*view.hand, *view.discards, view.starter, *view.played_by(view.seat), *played)
    nobs = float(jack in played)
    if jack not in seen:
        nobs = belief.chances @ COUNTS[belief.held, Rank.JACK] / ranks_left(seen)[Rank.JACK]
    return with_bonus(points, 1, nobs)


def _their_role(view: View) -> int:
    return PONE if view.is_dealer else DEALER


def _must_say_go(piles: Piles, pile: int, held: Ints) -> np.ndarray:
    return np.asarray(piles.choices(np.array([pile]), held).laid[0] == GO)


def _likelihood(rank: int, pile: int, held: Ints, my_holding: int) -> Floats:
    habits, piles = shipped().habits, np.array([pile])
    choices = habits.piles.choices(piles, held)
    worth = habits.worth(choices, habits.cells(piles, np.array([my_holding]), held, choices))
    chosen: Floats = (chances_of(worth, DOUBT) * (choices.laid == rank)).sum(axis=0)
    return chosen + SURPRISE
