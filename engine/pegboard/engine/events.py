"""What happens in a match, one fact at a time."""

from dataclasses import dataclass
from enum import Enum, auto

from pegboard.engine.board import Pegs
from pegboard.engine.cards import Card, Cards
from pegboard.engine.combinations import Combinations
from pegboard.engine.results import GameResult, MatchResult
from pegboard.engine.seats import Seat
from pegboard.engine.show import count_hand

__all__ = [
    "CardPlayed",
    "Claimed",
    "CountEnded",
    "CutForDeal",
    "DealEnded",
    "Dealt",
    "Discarded",
    "Event",
    "GameEnded",
    "GameStarted",
    "HandCounted",
    "HandShown",
    "MatchEnded",
    "MugginsCalled",
    "Readied",
    "SaidGo",
    "ScoreReason",
    "Scored",
    "StarterTurned",
    "TimedOut",
]


@dataclass(frozen=True, slots=True)
class Readied:
    seat: Seat
    randomness: bytes
    """What went into the shuffle: nothing, in a seeded match."""


@dataclass(frozen=True, slots=True)
class GameStarted:
    number: int
    scores: tuple[int, int] = (0, 0)
    """Always 0-0 in a match. A record may begin in the middle of a game."""


@dataclass(frozen=True, slots=True)
class CutForDeal:
    cards: tuple[Card, Card]
    dealer: Seat | None
    """None when the ranks are equal, and the players cut again."""


@dataclass(frozen=True, slots=True)
class Dealt:
    number: int
    dealer: Seat
    hands: tuple[Cards, Cards]
    """Sorted. A viewer gets an empty hand in place of any but their own."""


@dataclass(frozen=True, slots=True)
class Discarded:
    seat: Seat
    cards: Cards
    """Empty for every viewer but that seat."""


@dataclass(frozen=True, slots=True)
class StarterTurned:
    card: Card


@dataclass(frozen=True, slots=True)
class CardPlayed:
    seat: Seat
    card: Card
    count: int


@dataclass(frozen=True, slots=True)
class SaidGo:
    seat: Seat


@dataclass(frozen=True, slots=True)
class CountEnded:
    """Nobody can play on: the cards are turned over, and any next card starts from 0."""


@dataclass(frozen=True, slots=True)
class HandShown:
    seat: Seat
    cards: Cards
    is_crib: bool


@dataclass(frozen=True, slots=True)
class Claimed:
    seat: Seat
    points: int


@dataclass(frozen=True, slots=True)
class MugginsCalled:
    seat: Seat
    points: int
    """0 if the claim was accepted."""


@dataclass(frozen=True, slots=True)
class HandCounted:
    """The true count of the hand last shown, once any claim and call have been made."""

    seat: Seat
    cards: Cards
    starter: Card
    is_crib: bool
    points: int

    @property
    def combinations(self) -> Combinations:
        return count_hand(self.cards, self.starter, is_crib=self.is_crib)


class ScoreReason(Enum):
    HEELS = auto()
    PLAY = auto()
    HAND = auto()
    CRIB = auto()
    MUGGINS = auto()
    """Points that the opponent overlooked."""
    OVERCLAIM = auto()
    """The excess of the opponent's claim."""
    OVERCALL = auto()
    """The excess of the opponent's muggins call."""


@dataclass(frozen=True, slots=True)
class Scored:
    """A peg moved. No other event changes a score."""

    seat: Seat
    reason: ScoreReason
    points: int
    """In full, even where the score stops at the target."""
    pegs: Pegs
    combinations: Combinations = ()
    """For his heels and the play. A hand's are in its `HandCounted`."""


@dataclass(frozen=True, slots=True)
class DealEnded:
    """A deal is over, because its crib is counted or because the game is."""

    number: int
    dealer: Seat
    shown: tuple[Cards, ...]
    """Pone's hand, the dealer's hand and the crib, as far as they were shown."""
    starter: Card | None
    points: tuple[int, int]
    """How far each seat's front peg moved in this deal."""
    scores: tuple[int, int]


@dataclass(frozen=True, slots=True)
class TimedOut:
    """The seat's clock ran out. A forfeit, or the move made for it, follows."""

    seat: Seat


@dataclass(frozen=True, slots=True)
class GameEnded:
    number: int
    result: GameResult
    secret: bytes
    """What this game's shuffles were made from. Empty for a stacked deck."""


@dataclass(frozen=True, slots=True)
class MatchEnded:
    result: MatchResult


Event = (
    Readied
    | GameStarted
    | CutForDeal
    | Dealt
    | Discarded
    | StarterTurned
    | CardPlayed
    | SaidGo
    | CountEnded
    | HandShown
    | Claimed
    | MugginsCalled
    | HandCounted
    | Scored
    | DealEnded
    | TimedOut
    | GameEnded
    | MatchEnded
)
