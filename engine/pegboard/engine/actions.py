"""What a player can do, and the prompts that ask for it."""

from dataclasses import dataclass, field
from enum import Enum, auto

from pegboard.engine.cards import Card, Cards


@dataclass(frozen=True, slots=True)
class Ready:
    """Accept a seat, and add up to 64 bytes of your own to every shuffle."""

    randomness: bytes = b""


@dataclass(frozen=True, slots=True)
class Decline:
    """Turn an invitation down, or withdraw it."""

    reason: str = field(default="", compare=False)


@dataclass(frozen=True, slots=True)
class Discard:
    cards: Cards


@dataclass(frozen=True, slots=True)
class PlayCard:
    card: Card


@dataclass(frozen=True, slots=True)
class Claim:
    points: int


@dataclass(frozen=True, slots=True)
class CallMuggins:
    """Name the points that the opponent overlooked. 0 accepts their claim."""

    points: int


@dataclass(frozen=True, slots=True)
class ResignGame:
    game_number: int
    """Named so that a repeat cannot resign the next game too."""


@dataclass(frozen=True, slots=True)
class ResignMatch:
    pass


Move = Discard | PlayCard | Claim | CallMuggins
"""An action within a game."""

Action = Move | Ready | Decline | ResignGame | ResignMatch


class Phase(Enum):
    """What a game is waiting for."""

    DISCARD = auto()
    PLAY = auto()
    CLAIM = auto()
    MUGGINS = auto()
    OVER = auto()


# For the code that runs at every move: on Python 3.11, `Phase.PLAY` costs as much as a call.
DISCARD, PLAY, CLAIM, MUGGINS, OVER = Phase


@dataclass(frozen=True, slots=True)
class AskReady:
    """Answer with `Ready` or `Decline`."""


@dataclass(frozen=True, slots=True)
class AskDiscard:
    """Answer with a `Discard` of two of these cards."""

    cards: Cards


@dataclass(frozen=True, slots=True)
class AskPlay:
    """Answer with a `PlayCard` of one of these cards."""

    cards: Cards


@dataclass(frozen=True, slots=True)
class AskClaim:
    """Answer with a `Claim` from 0 to `most`, for the last hand shown."""

    most: int


@dataclass(frozen=True, slots=True)
class AskMuggins:
    """Answer with a `CallMuggins` from 0 to `most`, for the last hand shown."""

    most: int


Ask = AskReady | AskDiscard | AskPlay | AskClaim | AskMuggins


@dataclass(frozen=True, slots=True)
class Prompt:
    """A seat's legal options, when it must act."""

    id: str
    ask: Ask
    seconds_left: float | None = None
    """Seconds, reserve included. None without a clock."""
