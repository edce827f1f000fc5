"""The cards of one deal, and how far it has got."""

from __future__ import annotations

from typing import NamedTuple

from pegboard.engine.cards import Card, Cards, in_order
from pegboard.engine.play import Play
from pegboard.engine.seats import Seat, with_seat


class Shown(NamedTuple):
    """A hand or the crib, face up."""

    seat: Seat
    cards: Cards
    is_crib: bool
    claim: int | None = None
    """What its owner claimed, under manual counting or muggins."""


class Deal(NamedTuple):
    number: int
    dealer: Seat
    dealt: tuple[Cards, Cards]
    starter: Card
    """Face down until both have laid away."""
    scores_before: tuple[int, int]
    play: Play
    """Its hands are what each seat holds now: six cards, until that seat lays away."""
    discards: tuple[Cards, Cards] = ((), ())
    shown: tuple[Shown, ...] = ()

    @property
    def pone(self) -> Seat:
        return self.dealer.other

    @property
    def turned_starter(self) -> Card | None:
        return self.starter if self.discards[0] and self.discards[1] else None

    def kept(self, seat: Seat) -> Cards:
        thrown = self.discards[seat]
        return tuple([card for card in self.dealt[seat] if card not in thrown])

    def next_to_show(self) -> Shown | None:
        """Pone's hand, then the dealer's, then the crib."""
        match len(self.shown):
            case 0:
                return Shown(self.pone, self.kept(self.pone), False)
            case 1:
                return Shown(self.dealer, self.kept(self.dealer), False)
            case 2:
                return Shown(self.dealer, in_order(self.discards[0] + self.discards[1]), True)
        return None

    # These three spell out what `_replace` would do in twice the time.

    def with_discard(self, seat: Seat, cards: Cards) -> Deal:
        number, dealer, dealt, starter, scores, play, discards, shown = self
        kept = tuple([card for card in dealt[seat] if card not in cards])
        play = Play(with_seat(play.hands, seat, kept), dealer.other)
        discards = with_seat(discards, seat, cards)
        return Deal(number, dealer, dealt, starter, scores, play, discards, shown)

    def with_play(self, play: Play) -> Deal:
        number, dealer, dealt, starter, scores, _, discards, shown = self
        return Deal(number, dealer, dealt, starter, scores, play, discards, shown)

    def with_shown(self, shown: tuple[Shown, ...]) -> Deal:
        number, dealer, dealt, starter, scores, play, discards, _ = self
        return Deal(number, dealer, dealt, starter, scores, play, discards, shown)
