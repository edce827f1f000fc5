"""Learning the play: habits by trial, and then what each hand pegs with them."""

from collections.abc import Iterator
from math import prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.bots.expert.arrays import Floats, Ints, histograms
from pegboard.bots.expert.habits import (
    STANCES,
    STEPS_IN_A_POINT,
    STEPS_IN_A_TOTAL_POINT,
    Habits,
)
from pegboard.bots.expert.holdings import COUNTS, GO, HOLDINGS, KEEPS, SIZE, ranks_left, ways
from pegboard.bots.expert.piles import EMPTY
from pegboard.bots.expert.tables import DEALER, PLAY_SIZE, PONE

_BATCH = 20_000
"""Deals played at once: few enough to stay in the processor's cache."""
_MEMORY = 0.85
"""How much of the evidence outlasts each lesson. The rest was of weaker play."""
_TRUST = 6
"""The trials at which a value owes as much to its own cards as to the pile's average."""


class Turns(NamedTuple):
    """One player's turn in each of many deals."""

    points: Ints
    cell: Ints
    """Where the habits value the card that was laid, or -1 if they do not."""
    regret: Floats
    """How much better the player thought another card."""


def play_out(
    habits: Habits, pone: Ints, dealer: Ints, random: np.random.Generator, whim: float
) -> Iterator[Turns]:
    """Turn by turn from pone's lead. Each player misjudges each card by up to `whim` points."""
    held, waiting, pile = pone, dealer, np.full(len(pone), EMPTY)
    while held.any() or waiting.any() or pile.any():
        choices = habits.piles.choices(pile, held)
        cells = habits.cells(pile, waiting, held, choices)
        worth = habits.worth(choices, cells)
        chosen = (worth + whim * random.random(worth.shape) ** 3).argmax(axis=0)
        chosen = chosen * len(pile) + np.arange(len(pile))
        laid, points, pile, rest = (array.take(chosen) for array in choices)
        cell = np.where((laid != GO) & (rest > 0), cells.take(chosen), -1)
        yield Turns(points, cell, worth.max(axis=0) - worth.take(chosen))
        held, waiting = waiting, rest


def meetings(rates: Floats) -> Floats:
    """How likely each of pone's keeps is to meet each of the dealer's."""
    deck = ranks_left([])
    pone = ways(KEEPS, deck) * rates[PONE, KEEPS]
    found: Floats = pone[:, None] * ways(KEEPS, deck - COUNTS[KEEPS]) * rates[DEALER, KEEPS]
    return found


class Learner:
    """Improves the habits in place, by averaging what followed each card that was tried."""

    def __init__(self, habits: Habits, random: np.random.Generator) -> None:
        self._habits, self._random = habits, random
        self._trials, self._points, self._totals = np.zeros((3, len(habits.values)))

    def take_lesson(self, meetings: Floats, deals: int, whim: float) -> None:
        self._trials *= _MEMORY
        self._points *= _MEMORY
        self._totals *= _MEMORY
        odds = meetings.cumsum()
        pairs = odds.searchsorted(np.sort(self._random.random(deals)) * odds[-1])
        for start in range(0, deals, _BATCH):
            pone, dealer = np.divmod(pairs[start : start + _BATCH], len(KEEPS))
            self._note(list(play_out(self._habits, KEEPS[pone], KEEPS[dealer], self._random, whim)))
        self._revalue(self._habits.values, self._points, STEPS_IN_A_POINT)
        self._revalue(self._habits.totals, self._totals, STEPS_IN_A_TOTAL_POINT)

    def _note(self, turns: list[Turns]) -> None:
        to_come, total = np.zeros((2, len(turns[0].points)))
        for turn in reversed(turns):
            valued = turn.cell >= 0
            np.add.at(self._trials, turn.cell[valued], 1.0)
            np.add.at(self._points, turn.cell[valued], to_come[valued])
            np.add.at(self._totals, turn.cell[valued], total[valued])
            total = total + turn.points
            # The regret is given back, so that a card is not blamed for a later whim.
            to_come = -(turn.points + turn.regret + to_come)

    def _revalue(self, table: NDArray[np.int8], sums: Floats, steps_in_a_point: int) -> None:
        start = 0
        for size in (1, 2, 3):
            shape = (int(np.count_nonzero(size == SIZE)), STANCES, self._habits.piles_by_size[size])
            block = slice(start, start + prod(shape))
            trials, points = self._trials[block].reshape(shape), sums[block].reshape(shape)
            by_stance = _average(points.sum((0, 2)), trials.sum((0, 2)), np.zeros(STANCES))
            by_pile = _average(points.sum(0), trials.sum(0), by_stance[:, None])
            steps = np.rint(_average(points, trials, by_pile) * steps_in_a_point)
            table[block] = steps.clip(-127, 127).ravel()
            start = block.stop


def _average(points: Floats, trials: Floats, expected: Floats) -> Floats:
    return (points + _TRUST * expected) / (trials + _TRUST)


def pegging_by_hand(
    habits: Habits, meetings: Floats, random: np.random.Generator, whim: float, stride: int
) -> tuple[Floats, Floats]:
    """What each keep pegs and concedes in each role, against every `stride`th opposing keep."""
    pone, dealer = np.indices(meetings.shape)
    weights = meetings * ((pone + dealer) % stride == 0)
    played = np.flatnonzero(weights)
    points = np.zeros((2, weights.size), np.intp)
    for start in range(0, len(played), _BATCH):
        batch = played[start : start + _BATCH]
        hands = KEEPS[pone.take(batch)], KEEPS[dealer.take(batch)]
        turns = [turn.points for turn in play_out(habits, *hands, random, whim)]
        points[:, batch] = sum(turns[PONE::2]), sum(turns[DEALER::2])
    by_pone, by_dealer = points.clip(max=PLAY_SIZE - 1).reshape(2, *weights.shape)

    def by_role(as_pone: Ints, as_dealer: Ints) -> Floats:
        table = np.zeros((2, len(HOLDINGS), PLAY_SIZE))
        table[PONE, KEEPS] = histograms(as_pone, weights, PLAY_SIZE)
        table[DEALER, KEEPS] = histograms(as_dealer.T, weights.T, PLAY_SIZE)
        return table

    return by_role(by_pone, by_dealer), by_role(by_dealer, by_pone)
