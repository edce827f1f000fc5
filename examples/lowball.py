"""The smallest bot: pegboard arena examples/lowball.py random"""

from collections.abc import Sequence

from pegboard.bots import Bot, Card, View


class Lowball(Bot):
    def discard(self, view: View) -> Sequence[Card]:
        return sorted(view.hand)[-2:]

    def play(self, view: View) -> Card:
        return min(view.playable)
