"""The bot itself. It imports its judgement late, so that only those who use it wait for NumPy."""

from collections.abc import Sequence

from pegboard.bots.bot import Bot
from pegboard.engine import Card, View

PLAIN = 0.25
"""The chance that the opponent is a plain player, before they have laid a card in this deal."""


class Expert(Bot):
    """Plays for the best chance of winning, or for game points where a skunk pays extra."""

    def discard(self, view: View) -> Sequence[Card]:
        from pegboard.bots.expert.board import Position
        from pegboard.bots.expert.discards import value_discards

        return value_discards(view.hand, Position.of(view))[0].discard

    def play(self, view: View) -> Card:
        from pegboard.bots.expert.search import value_plays

        if view.playable[0].rank is view.playable[-1].rank:
            return view.playable[0]
        return value_plays(view, PLAIN)[0].card
