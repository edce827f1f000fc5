"""Checking that a finished game was dealt from the shuffle that was committed to."""

from collections.abc import Sequence

from pegboard.engine import events as ev
from pegboard.engine.cards import Card, Cards, format_cards
from pegboard.engine.errors import UnfairDeal
from pegboard.engine.events import Event
from pegboard.engine.options import MOST_GAMES
from pegboard.engine.seats import SEATS, Seat
from pegboard.engine.shuffle import Shuffle, commitment_to, cut_for_deal, deal_out


def check_deals(
    events: Sequence[Event], commitment: bytes, randomness: tuple[bytes, bytes]
) -> None:
    """Raise `UnfairDeal` unless every card in `events` came from the committed shuffle.

    `events` are one game's as any viewer saw them. They end with its `GameEnded`, and may lack
    a beginning: cards seen before the first `Dealt` belong to no known deal and are passed over.
    """
    ended = events[-1] if events else None
    if not isinstance(ended, ev.GameEnded):
        raise ValueError("A game can be checked only once it has ended.")
    started = [event.number for event in events if isinstance(event, ev.GameStarted)]
    if started and started != [ended.number]:
        raise UnfairDeal(f"Game {started[0]} ended with the secret of game {ended.number}.")
    in_a_match = 1 <= ended.number <= MOST_GAMES
    if not in_a_match or commitment_to(ended.secret, ended.number) != commitment:
        raise UnfairDeal(f"The secret of game {ended.number} is not the one committed to.")

    shuffle = Shuffle(ended.secret, randomness)
    try:
        _check_game(events, shuffle, ended.result.first_dealer, from_start=bool(started))
    except UnfairDeal as fault:
        raise UnfairDeal(f"In game {ended.number}, {fault}.") from None


def _check_game(
    events: Sequence[Event], shuffle: Shuffle, first_dealer: Seat, *, from_start: bool
) -> None:
    cuts = [event for event in events if isinstance(event, ev.CutForDeal)]
    if cuts:
        _check_cuts(cuts, shuffle, first_dealer, from_start=from_start)

    # A server free to skip a deal, or to say who deals it, could choose among the hands.
    due = 1 if from_start or cuts else None
    deal: _DealCheck | None = None
    for event in events:
        if isinstance(event, ev.Dealt):
            if due not in (None, event.number):
                raise UnfairDeal(f"deal {event.number} came in place of deal {due}")
            if event.dealer != (first_dealer if event.number % 2 else first_dealer.other):
                raise UnfairDeal(f"deal {event.number} was dealt out of turn")
            deal, due = _DealCheck(event, shuffle), event.number + 1
        elif deal:
            deal.see(event)
        elif due and isinstance(event, ev.StarterTurned | ev.CardPlayed | ev.HandShown):
            raise UnfairDeal("cards were shown before any were dealt")


def _check_cuts(
    seen: list[ev.CutForDeal], shuffle: Shuffle, first_dealer: Seat, *, from_start: bool
) -> None:
    cuts = [ev.CutForDeal(cards, dealer) for cards, dealer in cut_for_deal(shuffle)]
    due = cuts if from_start else cuts[-len(seen) :]
    seen_cards, due_cards = ([card for cut in each for card in cut.cards] for each in (seen, due))
    if seen_cards != due_cards:
        raise _differs("the cut for deal", seen_cards, due_cards)
    if seen != due or cuts[-1].dealer != first_dealer:
        raise UnfairDeal("the deal did not go to the lower card of the cut")


class _DealCheck:
    """One deal's true cards, and where each has been seen so far."""

    def __init__(self, dealt: ev.Dealt, shuffle: Shuffle) -> None:
        self.name = f"deal {dealt.number}"
        self.hands, self.starter = deal_out(shuffle.deal(dealt.number), dealt.dealer)
        self.kept: set[Card] = set()
        self.laid_away: set[Card] = set()
        for seat in SEATS:
            if dealt.hands[seat] and sorted(dealt.hands[seat]) != list(self.hands[seat]):
                raise _differs(f"a hand of {self.name}", dealt.hands[seat], self.hands[seat])

    def see(self, event: Event) -> None:
        if isinstance(event, ev.StarterTurned):
            self.see_starter(event.card)
        elif isinstance(event, ev.Discarded):
            self.see_cards(event.cards, self.hands[event.seat], self.laid_away)
        elif isinstance(event, ev.CardPlayed):
            self.see_cards((event.card,), self.hands[event.seat], self.kept)
        elif isinstance(event, ev.HandShown | ev.HandCounted):
            if isinstance(event, ev.HandCounted):
                self.see_starter(event.starter)
            if event.is_crib:
                self.see_cards(event.cards, self.hands[0] + self.hands[1], self.laid_away)
            else:
                self.see_cards(event.cards, self.hands[event.seat], self.kept)

    def see_starter(self, card: Card) -> None:
        if card is not self.starter:
            raise _differs(f"the starter of {self.name}", [card], [self.starter])

    def see_cards(self, cards: Cards, among: Cards, place: set[Card]) -> None:
        if len(set(cards).intersection(among)) != len(cards):
            raise _differs(f"a hand of {self.name}", cards, among)
        place.update(cards)
        if both := self.kept & self.laid_away:
            raise UnfairDeal(f"{min(both)} was both in a hand and in the crib of {self.name}")
        if any(len(self.kept.intersection(hand)) > 4 for hand in self.hands):
            raise UnfairDeal(f"a player kept more than four cards in {self.name}")


def _differs(what: str, seen: Sequence[Card], due: Sequence[Card]) -> UnfairDeal:
    return UnfairDeal(f"{what} had {format_cards(seen)}, but the shuffle gives {format_cards(due)}")
