"""What `observe` gives for one view, for the seat to move in each of many games.

Nearly all features are 0 or 1. Those are put together as bits, and unpacked at once.
"""

from collections.abc import Iterable, Iterator, Sequence
from functools import reduce

import numpy as np
from numpy.typing import NDArray

from pegboard.bots.expert.arrays import Ints
from pegboard.training.actions import ACTIONS, DISCARDS, PLAYS
from pegboard.training.games import BITS_IN_A_RANK, BITS_IN_A_TURN, GO, MOVER, OPPONENT, Games
from pegboard.training.observations import FEATURES, SIZE, TURN_SIZE, Observation

_Bits = tuple[int, int, Ints]
"""Where some features start, how many they are, and for each game an integer with their bits."""

_AT = {name: place.start for name, place in FEATURES.items()}
_RANKS = 13
_AT_A_TIME = 3
"""How many of a pile's ranks, or of the turns, are looked up together."""
_EVERY_SEAT = sum(1 << BITS_IN_A_TURN * turn for turn in range(10))


def _table(features: Sequence[int], size: int) -> Ints:
    """From the bits of `size` features for each number, those for several numbers side by side."""
    shifted = [np.array(features) << size * place for place in reversed(range(_AT_A_TIME))]
    return np.ravel(reduce(np.bitwise_or.outer, shifted))


_BY_RANKS = _table([1 << rank >> 1 if rank < GO else 0 for rank in range(16)], _RANKS)
_BY_TURNS = _table(
    [
        (1 << rank - 1) | (is_mine << TURN_SIZE - 1) if rank else 0
        for rank in range(16)
        for is_mine in (True, False)
    ],
    TURN_SIZE,
)
"""As the first seat sees them."""


def observe_games(games: Games) -> Observation:
    rows = _unpack(_bits(games), len(games.seat), SIZE).astype(np.float32)
    rows[:, _AT["points_to_go"] : FEATURES["count"].stop] = np.vstack(
        [
            (games.target - games.scores) / np.float32(121),
            np.bitwise_count(games.held) / np.float32(6),
            games.count.astype(np.float32) / 31,
        ]
    ).T
    return {"observation": rows, "action_mask": action_masks(games)}


def action_masks(games: Games) -> NDArray[np.int8]:
    plays = PLAYS.start, len(PLAYS), games.playable()
    discards = DISCARDS.start, len(DISCARDS), ~games.is_in_play * (2 ** len(DISCARDS) - 1)
    return _unpack([plays, discards], len(games.seat), ACTIONS)


def _bits(games: Games) -> Iterator[_Bits]:
    is_in_play = games.is_in_play.astype(np.intp)
    yield _AT["hand"], 52, games.held[MOVER]
    yield _AT["discards"], 52, games.discards[MOVER]
    yield _AT["starter"], 52, is_in_play << games.starter
    yield _AT["i_played"], 52, games.played[MOVER]
    yield _AT["opponent_played"], 52, games.played[OPPONENT]
    yield from _looked_up("pile", games.pile, BITS_IN_A_RANK, _BY_RANKS, _RANKS)
    turns = games.turns ^ (games.seat.astype(np.intp) * _EVERY_SEAT)
    yield from _looked_up("turns", turns, BITS_IN_A_TURN, _BY_TURNS, TURN_SIZE)
    yield _AT["phase"], 2, is_in_play + 1
    yield _AT["counting"], 1, np.array(1)
    yield _AT["is_dealer"], 1, games.is_dealer.astype(np.intp)


def _looked_up(name: str, numbers: Ints, bits: int, table: Ints, size: int) -> Iterator[_Bits]:
    """`numbers` has one in every so many `bits`, and each of those has `size` features."""
    end, width = FEATURES[name].stop, size * _AT_A_TIME
    for start in range(_AT[name], end, width):
        yield start, min(width, end - start), table.take(numbers & (len(table) - 1))
        numbers = numbers >> bits * _AT_A_TIME


def _unpack(parts: Iterable[_Bits], count: int, size: int) -> NDArray[np.int8]:
    """`parts` come in order. Each 64-bit word is stored once it is full."""
    rows, word, filling = np.zeros((count, size // 64 + 1), "<i8"), 0, np.array(0)
    for start, width, bits in parts:
        if start // 64 > word:
            rows[:, word], word, filling = filling, start // 64, np.array(0)
        filling = filling | (bits << start % 64)
        if start % 64 + width > 64:
            rows[:, word], word, filling = filling, word + 1, bits >> (64 - start % 64)
    rows[:, word] = filling
    return np.unpackbits(rows.view(np.uint8), axis=1, count=size, bitorder="little").view(np.int8)
