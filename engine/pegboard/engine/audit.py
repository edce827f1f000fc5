"""Checking that a finished game was dealt from the shuffle that was committed to."""

from collections.abc import Sequence

from pegboard.engine import events as ev
from pegboard.engine.cards import Card, Cards, format_cards
from pegboard.engine.errors import UnfairDeal
from pegboard.engine.events import Event
from pegboard.engine.seats import SEATS
from pegboard.engine.shuffle import Shuffle, commitment_to, deal_out


def check_deals(
    events: Sequence[Event], commitment: bytes, randomness: tuple[bytes, bytes]
) -> None:
    """Raise `UnfairDeal` unless every card in `events` came from the committed shuffle.

    `events` are one game's as any viewer saw them. They end with its `GameEnded`, and may lack
    a beginning: cards seen before the first `Dealt` belong to no known deal and are passed over.
    """
    ended = events[-1]
    assert isinstance(ended, ev.GameEnded), "a game can be checked only once it has ended"
    if commitment_to(ended.secret, ended.number) != commitment:
        raise UnfairDeal(f"The secret of game {ended.number} is not the one committed to.")
    shuffle = Shuffle(ended.secret, randomness)

    def expect(seen: Sequence[Card], among: Cards, what: str) -> None:
        if any(card not in among for card in seen):
            raise UnfairDeal(
                f"In game {ended.number}, {what} had {format_cards(seen)}, "
                f"but the shuffle gives {format_cards(among)}."
            )

    cuts = [event for event in events if isinstance(event, ev.CutForDeal)]
    for number, cut in enumerate(cuts, 1):
        for seen, due in zip(cut.cards, shuffle.cut(number), strict=True):
            expect([seen], (due,), "the cut for deal")

    dealt: ev.Dealt | None = None
    for event in events:
        if isinstance(event, ev.Dealt):
            dealt = event
            hands, starter = deal_out(shuffle.deal(dealt.number), dealt.dealer)
            what = f"a hand of deal {dealt.number}"
            for seat in SEATS:
                expect(dealt.hands[seat], hands[seat], what)
        elif dealt is None:
            continue
        elif isinstance(event, ev.StarterTurned):
            expect([event.card], (starter,), f"the starter of deal {dealt.number}")
        elif isinstance(event, ev.CardPlayed):
            expect([event.card], hands[event.seat], what)
        elif isinstance(event, ev.HandShown):
            expect(event.cards, hands[0] + hands[1] if event.is_crib else hands[event.seat], what)
