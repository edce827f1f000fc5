"""What the engine refuses. Malformed input and an illegal move are different errors."""

from enum import Enum, auto


class CardError(ValueError):
    """Text that is not the cards that were asked for."""


class OptionsError(ValueError):
    """Options that no match can have."""


class UnfairDeal(Exception):
    """Cards that did not come from the shuffle that was committed to."""


class Rule(Enum):
    """The rule that an illegal move breaks."""

    NOT_YOUR_TURN = auto()
    WRONG_ACTION = auto()
    DISCARD_TWO = auto()
    CARD_NOT_HELD = auto()
    OVER_THIRTY_ONE = auto()
    POINTS_OUT_OF_RANGE = auto()
    RANDOMNESS_TOO_LONG = auto()
    GAME_OVER = auto()
    MATCH_OVER = auto()


class IllegalMove(Exception):
    """A well-formed move that the rules forbid.

    `facts` holds what the sentence says, so that a client can word it in another language.
    """

    def __init__(self, rule: Rule, message: str, facts: dict[str, str] | None = None) -> None:
        super().__init__(rule, message, facts)
        self.rule = rule
        self.message = message
        self.facts = facts or {}

    def __str__(self) -> str:
        return self.message
