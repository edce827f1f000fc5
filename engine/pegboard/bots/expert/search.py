"""Choosing a card: the play is searched to its end over all that the opponent may hold.

Each likely reply is followed, and from there both players go by the habits. These look only at a
player's own cards, so the search never counts on a card that it has not seen.
"""

from dataclasses import dataclass

import numpy as np

from pegboard.bots.expert.arrays import Floats, normalised, shifts
from pegboard.bots.expert.beliefs import Belief, infer, suit_points
from pegboard.bots.expert.board import POINT, Position
from pegboard.bots.expert.crib import crib_points
from pegboard.bots.expert.holdings import holding
from pegboard.bots.expert.lines import Lines
from pegboard.bots.expert.tables import SHOW_SIZE, shipped
from pegboard.engine import Card, View, score_hand

RAREST = 1e-4
"""Holdings less likely than this are left out."""

_MOST_PEGGED = 31


@dataclass(frozen=True, slots=True)
class PlayValue:
    """One card that may be played. Points are a mean over all that the opponent may hold."""

    card: Card
    points: float
    """What the player pegs from this card to the end of the play, less what the opponent does."""
    winning_chance: float


def value_plays(view: View) -> list[PlayValue]:
    """Each card of `view.playable`, best first."""
    assert view.starter
    tables, position, belief = shipped(), Position.of(view), infer(view)
    habits, ranks = tables.habits, sorted({card.rank for card in view.playable})

    likely = np.flatnonzero(belief.chances >= RAREST)
    cards, theirs = np.repeat(ranks, len(likely)), np.tile(likely, len(ranks))
    chances = np.tile(normalised(belief.chances[likely]), len(ranks))
    everywhere = np.ones_like(theirs)
    lines = Lines(
        pile=everywhere * belief.pile,
        held=everywhere * holding(view.hand),
        need=everywhere * position.need,
        other_held=belief.held.take(theirs),
        other_need=everywhere * position.opponent_need,
    ).after(habits.piles, cards)

    parents, replies, chances = lines.likely_moves(habits, chances, belief.plain.take(theirs))
    cards, theirs = cards.take(parents), theirs.take(parents)
    need, their_need = lines.select(parents).after(habits.piles, replies).play_out(habits)

    pegged, conceded = position.need - need, position.opponent_need - their_need
    their_hand = tables.rank_points[belief.kept, view.starter.rank].take(theirs)
    wins = _after_the_play(view, position, belief)[pegged, conceded + their_hand]
    wins[their_need <= 0] = 0
    wins[need <= 0] = 1
    by_card = np.bincount(cards, chances * wins).clip(0, 1).tolist()
    points = np.bincount(cards, chances * (pegged - conceded)).tolist()
    values = [PlayValue(card, points[card.rank], by_card[card.rank]) for card in view.playable]
    return sorted(values, key=lambda v: -round(v.winning_chance + POINT * v.points, 12))


def _after_the_play(view: View, position: Position, belief: Belief) -> Floats:
    """Our chance by what we peg, and by what the opponent pegs and holds in ranks."""
    assert view.starter
    kept = view.hand + view.played_by(view.seat)
    crib = crib_points([view.discards], (view.starter,), kept + view.discards, position.role)[0, 0]
    mine: Floats = np.ones(1)
    theirs = suit_points(view, belief)
    if position.is_dealer:
        mine = crib
    else:
        theirs = np.convolve(theirs, crib)
    mine, theirs = shifts(mine, _MOST_PEGGED + 1), shifts(theirs, _MOST_PEGGED + SHOW_SIZE)
    after = position.after_the_show()[score_hand(kept, view.starter) :]
    return mine @ after[: mine.shape[1], : theirs.shape[1]] @ theirs.T
