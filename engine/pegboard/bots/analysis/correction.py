"""Taking the expert's optimism out of its chances near the game hole.

Its model of the opponent is weaker than the expert itself. When both players are about to go out,
that leaves the chance of whoever is choosing about 2 in 100 too high. The correction is fitted to
self-play, and benchmarks/calibration.py checks it on other games. It never reorders the moves.
"""

from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from pegboard.bots.expert.board import Position, game_points
from pegboard.bots.expert.discards import DiscardValue
from pegboard.bots.expert.search import PlayValue

Value = TypeVar("Value", DiscardValue, PlayValue)

_OPTIMISM = 0.1
"""A chance `p` is too high by this times `p * (1 - p)`."""
_IN_FULL, _NOT_AT_ALL = 15, 25
"""By what the player who is behind needs. Nobody this near the game hole can be skunked."""


def corrected(values: Iterable[Value], position: Position) -> tuple[Value, ...]:
    behind = max(position.need, position.opponent_need)
    if behind >= _NOT_AT_ALL:
        return tuple(values)
    optimism = _OPTIMISM * min((_NOT_AT_ALL - behind) / (_NOT_AT_ALL - _IN_FULL), 1)
    lowered = []
    for value in values:
        chance = value.winning_chance * (1 - optimism * (1 - value.winning_chance))
        lowered.append(replace(value, winning_chance=chance, game_points=game_points(chance)))
    return tuple(lowered)
