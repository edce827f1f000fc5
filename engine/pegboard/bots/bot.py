"""The class that a bot's author fills in."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random

from pegboard.engine import Card, GameResult, Seat, View, format_cards, score_hand
from pegboard.engine.events import DealEnded


class Bot(ABC):
    """A player that decides from one seat's view.

    Write `discard` and `play`; the rest has defaults. One instance plays one match, so whatever
    it remembers is about that match. Load anything large at module level.
    """

    # Set by the driver before each decision, so that a subclass need not call `__init__`.
    _seed: str = ""
    _view: View | None = None
    _random: Random | None = None

    @abstractmethod
    def discard(self, view: View) -> Sequence[Card]:
        """Two cards of `view.hand` to lay away."""

    @abstractmethod
    def play(self, view: View) -> Card:
        """One card of `view.playable`."""

    def claim(self, view: View) -> int:
        """The points to claim for `view.shown[-1]`, when hands are counted manually."""
        return true_count(view)

    def muggins(self, view: View) -> int:
        """The points that the opponent overlooked in `view.shown[-1]`, or 0 to accept."""
        return true_count(view) - (view.shown[-1].claim or 0)

    def deal_ended(self, deal: DealEnded, seat: Seat) -> None:  # noqa: B027  # optional
        """Hear how a deal went. `seat` is this bot's."""

    def game_ended(self, result: GameResult, seat: Seat) -> None:  # noqa: B027  # optional
        """Hear how a game ended. `seat` is this bot's."""

    @property
    def random(self) -> Random:
        """Randomness for this decision, from the bot's seed and the position.

        So a decision comes out the same whenever and wherever it is made, however often.
        """
        if self._random is None:
            self._random = Random(f"{self._seed}|{_position(self._view) if self._view else ''}")
        return self._random


def true_count(view: View) -> int:
    """The points in the hand that is being counted."""
    assert view.starter, "hands are shown only after the starter is turned"
    hand = view.shown[-1]
    return score_hand(hand.cards, view.starter, is_crib=hand.is_crib)


def _position(view: View) -> str:
    played = format_cards([turn.card for turn in view.turns if turn.card])
    return (
        f"{view.game_number}|{view.deal_number}|{view.phase.name}|{view.my_score}|"
        f"{view.opponent_score}|{format_cards(view.hand)}|{played}|{len(view.shown)}"
    )
