"""The decisions of any record, by playing it through the engine."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pegboard.engine import Phase, Seat, View, view_for
from pegboard.engine.events import TimedOut
from pegboard.engine.record import Record, Step, replay
from pegboard.engine.seats import by_seat
from pegboard.training.actions import ACTIONS, action_for
from pegboard.training.observations import SIZE, observe


class ReplayedGame(NamedTuple):
    """The arrays have a row for each decision."""

    players: tuple[str, str]
    winner: Seat | None
    observations: NDArray[np.float32]
    masks: NDArray[np.int8]
    actions: NDArray[np.intp]
    seats: NDArray[np.intp]


def replay_with_engine(record: Record) -> ReplayedGame:
    """A move that was made for a player who ran out of time is no decision, and is left out."""
    replayed = replay(record)
    steps = [step for step in replayed.steps if not isinstance(step.events[0], TimedOut)]
    steps.sort(key=_with_pone_first)
    observations = np.empty((len(steps), SIZE), np.float32)
    masks = np.empty((len(steps), ACTIONS), np.int8)
    actions, seats = np.empty((2, len(steps)), np.intp)
    for row, step in enumerate(steps):
        view = _view(step)
        seen = observe(view)
        observations[row], masks[row] = seen["observation"], seen["action_mask"]
        actions[row], seats[row] = action_for(step.move, view), step.seat
    result = replayed.game.result
    winner = result.winner if result else None
    return ReplayedGame(record.players, winner, observations, masks, actions, seats)


def _with_pone_first(step: Step) -> tuple[int, bool, bool]:
    deal, is_discard = step.before.deal, step.before.phase is Phase.DISCARD
    return deal.number, not is_discard, is_discard and step.seat is deal.dealer


def _view(step: Step) -> View:
    """At a table either may lay away first. In the environments pone always does."""
    view = view_for(step.before, step.seat)
    if view.phase is not Phase.DISCARD:
        return view
    return replace(view, cards_held=by_seat(step.seat, 6, 4 if view.is_dealer else 6))
