"""The way from the environment to the arena and the server."""

from abc import abstractmethod
from collections.abc import Sequence
from typing import SupportsIndex

from pegboard.bots import Bot
from pegboard.engine import Card, Discard, PlayCard, View
from pegboard.training.actions import move_for
from pegboard.training.observations import Observation, observe


class PolicyBot(Bot):
    """A bot that lays away and plays by a trained policy. Like any bot, it counts truly."""

    @abstractmethod
    def choose(self, observation: Observation) -> SupportsIndex:
        """An action that `observation["action_mask"]` allows."""

    def discard(self, view: View) -> Sequence[Card]:
        move = move_for(self.choose(observe(view)), view)
        assert isinstance(move, Discard), "every other action is masked"
        return move.cards

    def play(self, view: View) -> Card:
        move = move_for(self.choose(observe(view)), view)
        assert isinstance(move, PlayCard), "every other action is masked"
        return move.card
