"""Moves as numbers. Trained policies depend on them, so they never change."""

import operator
from itertools import combinations
from typing import SupportsIndex

from pegboard.engine import (
    DECK,
    CallMuggins,
    Claim,
    Discard,
    IllegalMove,
    Move,
    Phase,
    PlayCard,
    Rule,
    View,
)
from pegboard.engine.legality import check_discard, check_points

PLAYS = range(52)
"""A card, by its place in the sorted deck."""
DISCARDS = range(52, 67)
"""Two cards, by their places in the sorted hand: (0, 1), (0, 2), … (4, 5)."""
POINTS = range(67, 97)
"""0 to 29, claimed or called."""
ACTIONS = POINTS.stop

_PLACES = list(combinations(range(6), 2))


def legal_actions(view: View) -> list[int]:
    if view.viewer not in view.to_move:
        return []
    if view.phase is Phase.PLAY:
        return [PLAYS[card.index] for card in view.playable]
    return list(DISCARDS if view.phase is Phase.DISCARD else POINTS)


def move_for(action: SupportsIndex, view: View) -> Move:
    """The move that an action stands for in this view. Raises `IllegalMove` if it is masked."""
    number, legal = operator.index(action), legal_actions(view)
    if number not in legal:
        raise IllegalMove(
            Rule.WRONG_ACTION if legal else Rule.NOT_YOUR_TURN,
            f"Action {number} is not legal here. The action mask allows {legal or 'none'}.",
        )
    if number in PLAYS:
        return PlayCard(DECK[number])
    if number in DISCARDS:
        return Discard(tuple([view.hand[place] for place in _PLACES[DISCARDS.index(number)]]))
    points = POINTS.index(number)
    return Claim(points) if view.phase is Phase.CLAIM else CallMuggins(points)


def action_for(move: Move, view: View) -> int:
    """The action that stands for a move in this view."""
    if isinstance(move, PlayCard):
        return PLAYS[move.card.index]
    if isinstance(move, Discard):
        check_discard(move.cards, view.hand)
        first, second = sorted(map(view.hand.index, move.cards))
        return DISCARDS[_PLACES.index((first, second))]
    return POINTS[check_points(move.points)]
