"""What a record says. None stands for what it leaves for the engine to work out.

Each part remembers its line for error messages. Lines play no part in equality.
"""

import unicodedata
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, field
from enum import IntEnum

from pegboard.engine.cards import Card, Cards
from pegboard.engine.options import MOST_GAMES, Rules
from pegboard.engine.record.errors import RecordError, quoted
from pegboard.engine.record.tags import LONGEST_VALUE, Tags
from pegboard.engine.results import Ending
from pegboard.engine.seats import Seat

FORMAT_VERSION = 1

OWN_TAGS = frozenset(
    {
        *("pegboard", "first", "second", "game", "target", "counting", "startscore", "result"),
        *("skunkpoints", "commitment", "secret", "firstrandomness", "secondrandomness"),
    }
)
"""The names that the format gives a meaning to, which no free tag may take."""

ENDINGS = {
    Ending.PEGGED_OUT: "wins",
    Ending.RESIGNED: "wins by resignation",
    Ending.OUT_OF_TIME: "wins on time",
}
"""The ways in which a game that has started can end."""


@dataclass(frozen=True, slots=True)
class _Written:
    _: KW_ONLY
    line: int | None = field(default=None, compare=False, repr=False)


@dataclass(frozen=True, slots=True)
class Cut(_Written):
    cards: tuple[Card, Card]
    """By seat."""


@dataclass(frozen=True, slots=True)
class Hand(_Written):
    is_dealers: bool
    cards: Cards
    """All six, sorted."""
    discards: Cards = ()
    """Empty if the game stopped before this hand laid away."""
    timed_out: bool = False


@dataclass(frozen=True, slots=True)
class Starter(_Written):
    card: Card
    points: int | None = None


@dataclass(frozen=True, slots=True)
class Played(_Written):
    """A card in the play, and what is said before the next one."""

    card: Card
    timed_out: bool = False
    points: int | None = None
    gos: int = 0
    """1 if the opponent cannot play on, and 2 if neither can."""
    go_points: int | None = None
    count: int | None = None


class Showing(IntEnum):
    """The order of the show."""

    PONE = 0
    DEALER = 1
    CRIB = 2


@dataclass(frozen=True, slots=True)
class Said:
    """A claim or a muggins call."""

    points: int
    timed_out: bool = False


@dataclass(frozen=True, slots=True)
class Counted(_Written):
    """A hand or the crib in the show."""

    showing: Showing
    points: int | None = None
    """What it really holds."""
    claim: Said | None = None
    call: Said | None = None


@dataclass(frozen=True, slots=True)
class Score(_Written):
    scores: tuple[int, int]


@dataclass(frozen=True, slots=True)
class RecordedDeal(_Written):
    dealer: Seat | None = None
    hands: tuple[Hand, ...] = ()
    """In the order in which they laid away."""
    starter: Starter | None = None
    play: tuple[Played, ...] = ()
    show: tuple[Counted, ...] = ()
    score: Score | None = None


@dataclass(frozen=True, slots=True)
class Result(_Written):
    winner: Seat
    ending: Ending = Ending.PEGGED_OUT
    scores: tuple[int, int] | None = None


@dataclass(frozen=True, slots=True)
class Record(_Written):
    """One game, as it was written down. `replay` finds out whether it can have happened."""

    players: tuple[str, str]
    """By seat."""
    rules: Rules
    deals: tuple[RecordedDeal, ...]
    number: int = 1
    """Its place in the match."""
    start_scores: tuple[int, int] = (0, 0)
    cuts: tuple[Cut, ...] = ()
    result: Result | None = None
    """As stated. A replay's `game.result` is the engine's, stated or not."""
    secret: bytes = b""
    commitment: bytes = b""
    randomness: tuple[bytes, bytes] = (b"", b"")
    tags: Mapping[str, str] = field(default_factory=Tags)
    """Free tags, such as Date and Event. Their values may hold control characters."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "tags", Tags(self.tags.items()))
        for name in self.tags:
            if name.casefold() in OWN_TAGS:
                raise RecordError(f"The format has its own use for {name}. Rename that tag.")
        for player in self.players:
            check_player(player)
        check_game_number(self.number)
        if self.result and self.result.ending not in ENDINGS:
            raise RecordError(f"A game that was dealt cannot end as {self.result.ending.name}.")
        if not self.deals:
            raise RecordError("This game has no deal. Add one, or put these tags above their game.")


def check_player(name: str) -> str:
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in name):
        raise RecordError(f"The name {quoted(name)} has a control character. Take it out.")
    if len(name) > LONGEST_VALUE:
        raise RecordError(f"A name is too long. Keep it to {LONGEST_VALUE} characters.")
    return name


def check_game_number(number: int) -> int:
    # Checking a commitment takes one hash for each game, and game 0 would need none.
    if not 1 <= number <= MOST_GAMES:
        raise RecordError(f"A game's number is its place in the match. Give 1 to {MOST_GAMES}.")
    return number
