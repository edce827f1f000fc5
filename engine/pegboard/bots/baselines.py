"""The three bots that strength is measured against. Their definitions never change.

Ties that remain go to the first choice with the cards sorted as in a new pack: clubs from ace to
king, then diamonds, hearts and spades. The order is part of the definition: `greedy` ties often,
and breaking its ties by rank would always keep the low cards, which is worth two games in 100.
"""

from collections.abc import Callable, Sequence
from itertools import combinations
from operator import attrgetter

from pegboard.bots.averages import mean_crib, mean_hand
from pegboard.bots.bot import Bot
from pegboard.engine import Card, Cards, View, count_hand, score_pile, total
from pegboard.engine.cards import in_order
from pegboard.engine.show import flush, score_ranks

_CARELESSNESS = 1 / 3
"""How often `random` overlooks one combination in a hand that has any."""
_AS_IN_A_NEW_PACK = attrgetter("suit", "rank")


class RandomBot(Bot):
    """Any legal choice. It also miscounts, so that a learner has muggins to call."""

    def discard(self, view: View) -> Sequence[Card]:
        return self.random.sample(view.hand, 2)

    def play(self, view: View) -> Card:
        return self.random.choice(view.playable)

    def claim(self, view: View) -> int:
        hand = view.shown[-1]
        found = count_hand(hand.cards, view.starter, is_crib=hand.is_crib)
        if found and self.random.random() < _CARELESSNESS:
            return total(found) - self.random.choice(found).points
        return total(found)


class Greedy(Bot):
    """Keeps what scores most without a starter, and plays what scores most now."""

    def discard(self, view: View) -> Sequence[Card]:
        def worth(keep: Cards, _: Cards) -> int:
            return score_ranks([card.rank for card in keep]) + flush(keep, None, is_crib=False)

        return _best_discard(view, worth)

    def play(self, view: View) -> Card:
        return _best_play(view, lambda card: (_scores_now(view, card), card.rank))


class Steady(Bot):
    """Keeps the best hand and crib on average, and avoids leaving a count of 5 or 21."""

    def discard(self, view: View) -> Sequence[Card]:
        sign = 1 if view.is_dealer else -1

        def worth(keep: Cards, thrown: Cards) -> float:
            # Rounded so that equal means tie, whatever the order they were added up in.
            return round(1e9 * (mean_hand(keep, thrown) + sign * mean_crib(*thrown)))

        return _best_discard(view, worth)

    def play(self, view: View) -> Card:
        def worth(card: Card) -> tuple[int, bool, int]:
            return _scores_now(view, card), view.count + card.value not in (5, 21), card.rank

        return _best_play(view, worth)


def _best_discard(view: View, worth: Callable[[Cards, Cards], float]) -> Cards:
    """`worth` takes the four cards that are kept, and the two that are thrown."""
    six = sorted(view.hand, key=_AS_IN_A_NEW_PACK)
    throws = list(combinations(six, 2))[::-1]  # backwards, each is what the next keep leaves
    worths = list(map(worth, combinations(six, 4), throws))
    return in_order(throws[worths.index(max(worths))])


def _best_play(view: View, worth: Callable[[Card], tuple[int, ...]]) -> Card:
    return view.playable[0] if len(view.playable) == 1 else max(view.playable, key=worth)


def _scores_now(view: View, card: Card) -> int:
    return total(score_pile((*view.pile, card))) if view.pile else 0
