"""A seat's view as numbers from 0 to 1, the same way round for either seat."""

from collections.abc import Mapping
from itertools import accumulate
from types import MappingProxyType
from typing import TypedDict

import numpy as np
from numpy.typing import NDArray

from pegboard.engine import Counting, Phase, View
from pegboard.training.actions import ACTIONS, legal_actions

_RANKS = 13
_GO, _MINE, TURN_SIZE = _RANKS, _RANKS + 1, _RANKS + 2
_SIZES = {
    "hand": 52,
    "discards": 52,
    "starter": 52,
    "i_played": 52,
    "opponent_played": 52,
    "shown": 52,
    "pile": 7 * _RANKS,  # an eighth card ends the play
    "turns": 10 * TURN_SIZE,  # eight cards and at most two gos
    "phase": len(Phase),
    "counting": len(Counting),
    "points_to_go": 2,
    "cards_held": 2,
    "count": 1,
    "is_dealer": 1,
    "is_crib": 1,
    "claim": 1,
}
SIZE = sum(_SIZES.values())

FEATURES: Mapping[str, slice] = MappingProxyType(
    {
        name: slice(end - size, end)
        for (name, size), end in zip(_SIZES.items(), accumulate(_SIZES.values()), strict=True)
    }
)
"""Where each part of a view stands in the vector."""


class Observation(TypedDict):
    observation: NDArray[np.float32]
    action_mask: NDArray[np.int8]


def observe(view: View) -> Observation:
    """What the environment shows a seat with this view."""
    vector = np.zeros(SIZE, np.float32)
    vector[[FEATURES[name].start + place for name, at in _ones(view).items() for place in at]] = 1
    for name, values in _amounts(view).items():
        vector[FEATURES[name]] = values
    mask = np.zeros(ACTIONS, np.int8)
    mask[legal_actions(view)] = 1
    return {"observation": vector, "action_mask": mask}


def _ones(view: View) -> dict[str, list[int]]:
    me = view.seat
    cards = {
        "hand": view.hand,
        "discards": view.discards,
        "starter": (view.starter,) if view.starter else (),
        "i_played": view.played_by(me),
        "opponent_played": view.played_by(me.other),
        "shown": view.shown[-1].cards if view.shown else (),
    }
    # A game that is won by the eighth card leaves all eight on the table.
    latest_first = view.pile[::-1][:7]
    turns = list(enumerate(view.turns))
    return {name: [card.index for card in held] for name, held in cards.items()} | {
        "pile": [n * _RANKS + card.rank - 1 for n, card in enumerate(latest_first)],
        "turns": [n * TURN_SIZE + (card.rank - 1 if card else _GO) for n, (_, card) in turns]
        + [n * TURN_SIZE + _MINE for n, (seat, _) in turns if seat is me],
        "phase": [view.phase.value - 1],
        "counting": [view.rules.counting.value - 1],
    }


def _amounts(view: View) -> dict[str, float | list[float]]:
    seats = view.seat, view.seat.other
    shown = view.shown[-1] if view.shown else None
    return {
        "points_to_go": [(view.rules.target - view.scores[seat]) / 121 for seat in seats],
        "cards_held": [view.cards_held[seat] / 6 for seat in seats],
        "count": view.count / 31,
        "is_dealer": view.is_dealer,
        "is_crib": bool(shown and shown.is_crib),
        "claim": (shown.claim or 0) / 29 if shown else 0,
    }
