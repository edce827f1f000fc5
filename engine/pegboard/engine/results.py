"""How games and matches end."""

from dataclasses import dataclass
from enum import Enum, auto

from pegboard.engine.seats import Seat

WIN_POINTS = 2
"""The game points for a win. `Rules.skunk_points` may give more for a skunk."""
SKUNK_SPREAD = 31
"""The least spread of a skunk: the loser is on 90 or less, or in a game to 61 on 30."""


class Ending(Enum):
    PEGGED_OUT = auto()
    RESIGNED = auto()
    OUT_OF_TIME = auto()
    NO_SHOW = auto()
    """The invitation expired before both seats were ready."""
    DECLINED = auto()
    """A seat turned the invitation down, or withdrew it."""
    CALLED_OFF = auto()
    """A director stopped the match. A game that was under way has no result."""


class Skunk(Enum):
    NONE = auto()
    SINGLE = auto()
    DOUBLE = auto()


@dataclass(frozen=True, slots=True)
class GameResult:
    winner: Seat
    ending: Ending
    scores: tuple[int, int]
    """As they stood at the end, and never above the target."""
    target: int
    first_dealer: Seat

    @property
    def spread(self) -> int:
        """The target less the loser's score."""
        return self.target - self.scores[self.winner.other]

    @property
    def skunk(self) -> Skunk:
        """A street of 30 holes short is a skunk, and in a game to 121 two are a double."""
        if self.spread > 60 and self.target == 121:
            return Skunk.DOUBLE
        return Skunk.SINGLE if self.spread >= SKUNK_SPREAD else Skunk.NONE


@dataclass(frozen=True, slots=True)
class MatchResult:
    winner: Seat | None
    """None if the match was drawn or called off, or never started."""
    ending: Ending
    wins: tuple[int, int]
    """Games won."""


def tally(results: tuple[GameResult, ...]) -> tuple[int, int]:
    """Games won by each seat."""
    second = sum([result.winner for result in results])
    return len(results) - second, second
