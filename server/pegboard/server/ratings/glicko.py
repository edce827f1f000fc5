"""Mark Glickman's Glicko, a game at a time, with figures that suit cribbage. It is pure."""

import math
from collections.abc import Iterable
from typing import NamedTuple

PROVISIONAL_DEVIATION = 60

_SCALE = 400 / math.log(10)
_DRIFT = 4
"""By how much a player's strength may change in a week."""
_LEAST_DEVIATION = 15
"""Bots play thousands of games in no time. Their ratings must still follow a new version."""
_SHARE = 0.7
"""Of what a game would tell. Games against one opponent all share the error in their rating."""
_WINS_TO_COUNT = 5
_HIGHEST_BY_NEWCOMERS = 1550


class Rating(NamedTuple):
    """With a deviation of 0 it is fixed, as a house bot's is."""

    rating: float = 1500
    deviation: float = 100
    wins: int = 0


def after_rest(player: Rating, weeks: float) -> Rating:
    """Less is known of a player who has been away."""
    deviation = player.deviation and math.hypot(player.deviation, _DRIFT * math.sqrt(weeks))
    return player._replace(deviation=min(deviation, Rating().deviation))


def after_games(player: Rating, opponent: Rating, wins: Iterable[bool]) -> Rating:
    """Both move after each game, so that a long match counts as its games would one by one."""
    for won in wins:
        player, opponent = _after(player, opponent, won), _after(opponent, player, not won)
    return player


def _after(player: Rating, opponent: Rating, won: bool) -> Rating:
    # Anyone can make accounts that lose on purpose. A loss to one is left out too, or it is unfair.
    is_fresh = opponent.deviation and opponent.wins < _WINS_TO_COUNT
    is_newcomer = player.deviation > PROVISIONAL_DEVIATION and player.rating < _HIGHEST_BY_NEWCOMERS
    if not player.deviation or (is_fresh and not is_newcomer):
        return player._replace(wins=player.wins + won)
    weight = 1 / math.sqrt(1 + 3 * (opponent.deviation / _SCALE / math.pi) ** 2)
    expected = 1 / (1 + math.exp(-weight * (player.rating - opponent.rating) / _SCALE))
    information = weight**2 * expected * (1 - expected) * (_SHARE if opponent.deviation else 1)
    variance = 1 / ((_SCALE / player.deviation) ** 2 + information)
    return Rating(
        player.rating + _SCALE * variance * weight * (won - expected),
        max(_SCALE * math.sqrt(variance), _LEAST_DEVIATION),
        player.wins + won,
    )
