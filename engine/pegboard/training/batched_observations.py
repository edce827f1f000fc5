"""What `observe` gives for one view, for the seat to move in each of many games.

Nearly all features are 0 or 1. Those are put together as bits, and unpacked at once.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.typing import NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.training.actions import ACTIONS, DISCARDS, PLAYS
from pegboard.training.games import GO, NO_TURN, Games
from pegboard.training.observations import FEATURES, SIZE, TURN_SIZE, Observation

_Bits = tuple[int, int, Ints]
"""Where some features start, how many they are, and for each game an integer with their bits."""

_AT = {name: place.start for name, place in FEATURES.items()}
_RANKS = 13
_TURN_BITS = np.array(
    [
        0 if card == NO_TURN else 1 << card // 4 | is_mine << TURN_SIZE - 1
        for card in (*range(52), GO, NO_TURN)
        for is_mine in (True, False)
    ]
)
"""By a turn of `Games`, as the first seat sees it. A go follows the kings, as a fourteenth rank."""


def observe_games(state: Games, games: Ints) -> Observation:
    me = state.movers(games)
    both = np.array([me, me ^ 1])
    rows = _unpack(_bits(state, games), len(games), SIZE).astype(np.float32)
    amounts = np.empty((5, len(games)), np.float32)
    amounts[:2] = (state.target - state.scores[both]) / 121
    amounts[2:4] = np.bitwise_count(state.held[both]) / 6
    amounts[4] = state.count[games] / 31
    rows[:, _AT["points_to_go"] : FEATURES["count"].stop] = amounts.T
    return {"observation": rows, "action_mask": action_masks(state, games)}


def action_masks(state: Games, games: Ints) -> NDArray[np.int8]:
    discards = ~state.is_in_play[games] * (2 ** len(DISCARDS) - 1)
    parts = (
        (PLAYS.start, len(PLAYS), state.playable(games)),
        (DISCARDS.start, len(DISCARDS), discards),
    )
    return _unpack(parts, len(games), ACTIONS)


def _bits(state: Games, games: Ints) -> Iterator[_Bits]:
    me, seats = state.movers(games), state.to_move[games]
    is_in_play, pile = state.is_in_play[games].astype(np.intp), state.pile[games]
    yield _AT["hand"], 52, state.held[me]
    yield _AT["discards"], 52, state.discards[me]
    yield _AT["starter"], 52, is_in_play << state.starter[games]
    yield _AT["i_played"], 52, state.played[me]
    yield _AT["opponent_played"], 52, state.played[me ^ 1]
    for start in range(_AT["pile"], FEATURES["pile"].stop, _RANKS):
        yield start, _RANKS, 1 << (pile & 15) >> 1
        pile = pile >> 4
    for number, turns in enumerate(state.turns.take(games, axis=1) ^ seats.astype(np.uint8)):
        yield _AT["turns"] + number * TURN_SIZE, TURN_SIZE, _TURN_BITS.take(turns)
    yield _AT["phase"], 2, 1 << is_in_play
    yield _AT["counting"], 1, np.ones_like(games)
    yield _AT["is_dealer"], 1, state.dealer[games] ^ seats ^ 1


def _unpack(parts: Iterable[_Bits], games: int, size: int) -> NDArray[np.int8]:
    words = np.zeros((size // 64 + 1, games), "<i8")
    for start, width, bits in parts:
        word, place = divmod(start, 64)
        words[word] |= bits << place
        if place + width > 64:
            words[word + 1] |= bits >> 64 - place
    rows = words.T.copy().view(np.uint8)
    return np.unpackbits(rows, axis=1, count=size, bitorder="little").view(np.int8)
