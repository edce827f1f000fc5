"""Mark Glickman's Glicko-2, with rating periods of any length. It is pure."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

PROVISIONAL_DEVIATION = 110

_SCALE = 400 / math.log(10)
_TAU = 0.5
"""How fast volatility may change."""
_TOLERANCE = 1e-6


class Rating(NamedTuple):
    rating: float = 1500
    deviation: float = 350
    volatility: float = 0.06


class Game(NamedTuple):
    opponent: Rating
    won: bool


def after_rest(player: Rating, periods: float) -> Rating:
    """Less is known of a player who has been away."""
    deviation = math.hypot(player.deviation, _SCALE * player.volatility * math.sqrt(periods))
    return player._replace(deviation=min(deviation, Rating().deviation))


def after_games(player: Rating, games: Sequence[Game], periods: float = 1) -> Rating:
    """`periods` is the time since the rating was last worked out."""
    information = surprise = 0.0
    for opponent, won in games:
        weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
        expected = 1 / (1 + math.exp(-weight * (player.rating - opponent.rating) / _SCALE))
        information += weight**2 * expected * (1 - expected)
        surprise += weight * (won - expected)

    volatility = _new_volatility(player, 1 / information, surprise / information)
    before = after_rest(player._replace(volatility=volatility), periods).deviation / _SCALE
    variance = 1 / (1 / before**2 + information)
    return Rating(
        player.rating + _SCALE * variance * surprise, _SCALE * math.sqrt(variance), volatility
    )


def _new_volatility(player: Rating, variance: float, improvement: float) -> float:
    known = (player.deviation / _SCALE) ** 2 + variance
    old = math.log(player.volatility**2)

    def slope(x: float) -> float:
        total = known + math.exp(x)
        return math.exp(x) * (improvement**2 - total) / (2 * total**2) - (x - old) / _TAU**2

    if improvement**2 > known:
        bound = math.log(improvement**2 - known)
    else:
        bound = old - _TAU
        while slope(bound) < 0:
            bound -= _TAU
    return math.exp(_root(slope, old, bound) / 2)


def _root(function: Callable[[float], float], a: float, b: float) -> float:
    """Between `a` and `b`, by the Illinois method."""
    at_a, at_b = function(a), function(b)
    while abs(b - a) > _TOLERANCE:
        c = a + (a - b) * at_a / (at_b - at_a)
        at_c = function(c)
        a, at_a = (b, at_b) if at_c * at_b <= 0 else (a, at_a / 2)
        b, at_b = c, at_c
    return a
