"""What the opponent may hold, from what good players keep and from how this one has played."""

from math import perm
from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, normalised, with_bonus
from pegboard.bots.expert.board import Position
from pegboard.bots.expert.habits import plain_chances
from pegboard.bots.expert.holdings import (
    COUNTS,
    GO,
    KEEPS,
    SIZE,
    WITHOUT,
    holding,
    ranks_left,
    ways,
)
from pegboard.bots.expert.lines import Lines, Player
from pegboard.bots.expert.piles import EMPTY, Piles
from pegboard.bots.expert.tables import DEALER, LONG_GAME, PONE, shipped
from pegboard.bots.expert.tactics import tactics_at
from pegboard.engine import Card, Rank, Seat, View

SURPRISE = 0.03
"""The chance of any legal card, however bad: no play rules a holding out but an illegal one."""

_MOST_GOES = 3
"""Between two cards: one each to end the count, and one from a player with nothing to lead."""


class Belief(NamedTuple):
    """The hands that the opponent may have kept."""

    kept: Ints
    held: Ints
    """What is left of each."""
    chances: Floats
    plain: Floats
    """For each: the chance that whoever played it like this is a plain player."""
    pile: int


def infer(view: View, plain: float = 0) -> Belief:
    """`plain` is the chance that the opponent is a plain player, before any card of this deal."""
    assert view.starter
    tables, habits = shipped(), shipped().habits
    mine = view.hand + view.played_by(view.seat)
    left = ranks_left((*mine, *view.discards, view.starter))
    start = at_the_deal(view).opponent
    tactics = tactics_at(start)
    rates = np.array([tactics.rates[KEEPS], tables.rates[start.role, KEEPS]])
    chances = normalised(ways(KEEPS, left) * rates) * [[1 - plain], [plain]]
    possible = np.flatnonzero(chances.any(axis=0))
    kept, held, chances = KEEPS[possible], KEEPS[possible], chances[:, possible]
    my_holding, pile, pegged = holding(mine), EMPTY, _heels(view)
    for seat, move in moves_so_far(view, habits.piles)[0]:
        if seat is view.seat:
            my_holding = WITHOUT[my_holding, move]
        else:
            fits = COUNTS[held, move] > 0 if move != GO else _must_say_go(habits.piles, pile, held)
            kept, held, chances = kept[fits], held[fits], chances[:, fits]
            if move != GO:
                their_need = start.need - pegged[seat]
                need = start.opponent_need - pegged[view.seat]
                boldness = tactics.boldness(their_need, need, SIZE[held[0]] + SIZE[my_holding])
                shows = tables.rank_points[kept, view.starter.rank]
                opponent = Player(held, their_need, boldness.take(shows))
                lines = Lines.of(pile, opponent, Player(my_holding, need))
                chances = chances * _likelihood(move, lines)
                held = WITHOUT[held, move]
        pegged[seat] += int(habits.piles.points[pile, move])
        pile = habits.piles.after[pile, move]
    either = chances.sum(axis=0)
    return Belief(kept, held, normalised(either), chances[1] / either, int(pile))


def at_the_deal(view: View) -> Position:
    """The position before the starter was turned, for a view of the play."""
    piles, pile, pegged = shipped().habits.piles, EMPTY, _heels(view)
    for seat, move in moves_so_far(view, piles)[0]:
        pegged[seat] += int(piles.points[pile, move])
        pile = piles.after[pile, move]
    now = Position.of(view)
    return now._replace(
        need=min(now.need + pegged[view.seat], LONG_GAME),
        opponent_need=min(now.opponent_need + pegged[view.seat.other], LONG_GAME),
    )


def _heels(view: View) -> list[int]:
    """What each seat pegged for the starter."""
    assert view.starter
    return [2 * (seat is view.dealer and view.starter.rank is Rank.JACK) for seat in Seat]


def moves_so_far(view: View, piles: Piles) -> tuple[list[tuple[Seat, int]], int]:
    """The play in strict turns, with the goes that nobody says aloud, and the pile it leaves."""
    moves: list[tuple[Seat, int]] = []
    seat, pile = view.dealer.other, EMPTY
    laid = [(player, int(card.rank)) for player, card in view.turns if card]
    for player, rank in [*laid, (view.to_move[0], GO)]:
        for _ in range(_MOST_GOES + 1):
            fits = piles.laid[pile, rank] == rank if rank else piles.counts[pile] == view.count
            if seat is player and fits:
                break
            moves.append((seat, GO))
            seat, pile = seat.other, piles.after[pile, GO]
        else:
            raise ValueError("This view's count does not follow from its turns. Use `view_for`.")
        if rank:
            moves.append((seat, rank))
            seat, pile = seat.other, piles.after[pile, rank]
    return moves, int(pile)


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


def _likelihood(rank: int, lines: Lines) -> Floats:
    """How often a good player, and a plain one, would lay this rank from each holding."""
    choices, good = lines.good_chances(shipped().habits)
    by_player = np.array([good, plain_chances(choices)])
    chosen: Floats = (by_player * (choices.laid == rank)).sum(axis=1)
    return chosen + SURPRISE
