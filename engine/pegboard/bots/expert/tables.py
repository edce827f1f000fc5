"""What self-play has taught, and the file that keeps it."""

import threading
from dataclasses import dataclass, fields
from functools import cache
from importlib.resources import files
from typing import IO, Any

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.bots.expert.habits import Habits
from pegboard.bots.expert.piles import Piles

FILE = "tables.npz"

PONE, DEALER = 0, 1
LONG_GAME = 121
"""The tables are for a game to 121. One to 61 is its last 61 holes."""
SHOW_SIZE = 30
"""A hand or a crib holds 0 to 29 points."""
PLAY_SIZE = 24
"""Pegging more than 23 in a deal is so rare that it is counted as 23."""


@dataclass(frozen=True, slots=True)
class Tables:
    """A table that goes by role has pone first and the dealer second."""

    habits: Habits
    rank_points: Ints
    """By holding and starter: the points in the show, but for flush and nobs."""
    rates: Floats
    """By role and holding: how readily those four cards are kept, or those two thrown."""
    flushes: Floats
    """By role: how often the hand that is kept is a flush."""
    hands: Floats
    """By role and starter: the distribution of the hand's points."""
    cribs: Floats
    """The distribution of the crib's points."""
    pegged: Floats
    """By role and holding: the distribution of what it pegs in the play."""
    conceded: Floats
    """By role and holding: the distribution of what the opponent pegs against it."""
    dead_heats: Floats
    """By what the dealer and pone need: how often the dealer is first, if both peg that much."""
    dealer_wins: Floats
    """By the dealer's score and pone's, in a game to 121: the dealer's chance before the deal."""
    dealer_skunks: Floats
    """By the same scores: the dealer's chance of winning by a skunk, less that of losing by one."""

    def save(self, file: IO[bytes]) -> None:
        arrays: dict[str, Any] = {name: getattr(self, name) for name in _ARRAYS}
        arrays |= self.habits.piles._asdict()
        small: dict[str, Any] = {
            name: array.astype(np.float32 if array.dtype.kind == "f" else np.int32)
            for name, array in arrays.items()
        }
        np.savez_compressed(file, habits=self.habits.values, totals=self.habits.totals, **small)

    @staticmethod
    def read(file: IO[bytes]) -> "Tables":
        with np.load(file) as saved:

            def wide(name: str) -> Any:
                array = saved[name]
                return array.astype(float if array.dtype.kind == "f" else np.intp)

            # These are most of the memory, and are no slower for being narrow.
            points, laid = saved["points"].astype(np.int8), saved["laid"].astype(np.int8)
            piles = Piles(saved["after"], points, laid, saved["counts"], saved["lengths"])
            return Tables(Habits(piles, saved["habits"], saved["totals"]), *map(wide, _ARRAYS))


_ARRAYS = [field.name for field in fields(Tables)][1:]
_LOADING = threading.Lock()


def shipped() -> Tables:
    """The tables in the package, read once however many threads ask."""
    with _LOADING:
        return _read_shipped()


@cache
def _read_shipped() -> Tables:
    with (files("pegboard.bots.expert") / FILE).open("rb") as file:
        return Tables.read(file)
