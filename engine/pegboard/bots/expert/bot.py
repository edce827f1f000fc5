"""The bot itself. It imports its judgement late, so that only those who use it wait for NumPy."""

from collections.abc import Sequence

from pegboard.bots.bot import Bot
from pegboard.engine import Card, View


class Expert(Bot):
    """Makes the move with the best chance of winning the game."""

    def discard(self, view: View) -> Sequence[Card]:
        from pegboard.bots.expert.board import Position
        from pegboard.bots.expert.discards import value_discards

        return value_discards(view.hand, Position.of(view))[0].discard

    def play(self, view: View) -> Card:
        from pegboard.bots.expert.search import value_plays

        if view.playable[0].rank is view.playable[-1].rank:
            return view.playable[0]
        return value_plays(view)[0].card
