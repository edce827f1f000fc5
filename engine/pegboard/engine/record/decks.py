"""Stacking the decks that deal a record's cards."""

from pegboard.engine.cards import Cards
from pegboard.engine.record.errors import IllegalRecord
from pegboard.engine.record.model import Record, RecordedDeal
from pegboard.engine.shuffle import Shuffle, Stacked, stack


def decks_for(record: Record) -> Stacked:
    """Cards that the record never reached come from its secret, so they are the real ones."""
    shuffle = Shuffle(record.secret, record.randomness)
    deals = [_deck(deal, number, shuffle) for number, deal in enumerate(record.deals, 1)]
    return Stacked(tuple(deals), tuple([cut.cards for cut in record.cuts]), shuffle, record.secret)


def _deck(deal: RecordedDeal, number: int, shuffle: Shuffle) -> Cards:
    earlier, later = deal.hands
    for card in later.cards:
        if card in earlier.cards:
            raise IllegalRecord(f"{card} is in both hands. Correct one of them.", later.line)
    held = earlier.cards + later.cards
    if deal.starter is None:
        starter = next(card for card in shuffle.deal(number)[12:] if card not in held)
    elif (starter := deal.starter.card) in held:
        raise IllegalRecord(
            f"{starter} is the starter and also in a hand. Correct one of them.", deal.starter.line
        )
    pone, dealer = (later, earlier) if earlier.is_dealers else (earlier, later)
    return stack(pone=pone.cards, dealer=dealer.cards, starter=starter)
