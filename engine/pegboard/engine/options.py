"""What the players agree on before a match."""

from dataclasses import dataclass
from enum import Enum, auto

from pegboard.engine.errors import OptionsError
from pegboard.engine.results import WIN_POINTS
from pegboard.engine.seats import Seat

MOST_GAMES = 100
LONGEST_CLOCK = 30 * 24 * 3600


class Counting(Enum):
    """Who counts the show."""

    AUTOMATIC = auto()
    MANUAL = auto()
    MUGGINS = auto()


@dataclass(frozen=True, slots=True)
class Rules:
    """The options of one game."""

    target: int = 121
    counting: Counting = Counting.AUTOMATIC
    skunk_points: int = WIN_POINTS
    """The game points for a skunk, where a win is 2. It tells the players what they play for."""

    def __post_init__(self) -> None:
        if self.target not in (61, 121):
            raise OptionsError(f"A game is played to 61 or 121, not to {self.target}.")
        if self.skunk_points not in (2, 3, 4):
            raise OptionsError(f"A skunk is worth 2, 3 or 4 game points, not {self.skunk_points}.")

    @property
    def skunk_pays_extra(self) -> bool:
        return self.skunk_points > WIN_POINTS


class Length(Enum):
    BEST_OF = auto()
    """The match stops once a player has won more than half of its games."""
    FIXED = auto()
    """Every game is played, so the match can be drawn."""


class NextDealer(Enum):
    """Who deals first in each game after the first."""

    LOSER = auto()
    ALTERNATE = auto()


class OnTimeout(Enum):
    FORFEIT = auto()
    """The seat loses the match."""
    MOVE = auto()
    """A move is made for the seat, which forfeits when it runs out a third time in a row."""


@dataclass(frozen=True, slots=True)
class Clock:
    """Seconds for each move, and a reserve for the whole match that slower moves draw on."""

    per_move_seconds: float
    reserve_seconds: float = 0
    on_timeout: OnTimeout = OnTimeout.FORFEIT

    def __post_init__(self) -> None:
        if not 1 <= self.per_move_seconds <= LONGEST_CLOCK:
            given = _in_words(self.per_move_seconds)
            raise OptionsError(f"The time for a move is from 1 second to 30 days, not {given}.")
        if not 0 <= self.reserve_seconds <= LONGEST_CLOCK:
            given = _in_words(self.reserve_seconds)
            raise OptionsError(f"The reserve is from 0 to 30 days, not {given}.")


def _in_words(seconds: float) -> str:
    return (
        f"{seconds / 86_400:,.2f} days"
        if LONGEST_CLOCK < seconds < 1e12
        else f"{seconds:g} seconds"
    )


@dataclass(frozen=True, slots=True)
class MatchOptions:
    rules: Rules = Rules()  # frozen, so safe to share
    games: int = 1
    length: Length = Length.BEST_OF
    first_dealer: Seat | None = None
    """Who deals first in the first game. Without one, the players cut."""
    next_dealer: NextDealer = NextDealer.LOSER
    clock: Clock | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.games <= MOST_GAMES:
            raise OptionsError(f"A match has 1 to {MOST_GAMES} games, not {self.games}.")
        if self.length is Length.BEST_OF and self.games % 2 == 0:
            raise OptionsError(
                f"Best of {self.games} could be drawn. Choose an odd number, or a fixed length."
            )
