"""Cards as people type them."""

from pegboard.engine import DECK, Card, CardError, format_cards, parse_cards
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show, stretched

WORDS = [*"♣♦♥♠♧♢♡♤❤\ufe0f", "10", *ODD_TEXT]


def seeds():
    return [text.encode() for text in ("TH 5c", "10♥,5♣", "H10-C5", "5H5C5DJS", format_cards(DECK))]


def check(data):
    text = stretched(data, 250_000).decode(errors="surrogateescape")
    try:
        cards = parse_cards(text)
    except CardError as error:
        check_is_fit_to_show(str(error), 700)
        return
    assert len(set(cards)) == len(cards) and set(cards) <= set(DECK)
    assert parse_cards(format_cards(cards)) == cards
    if len(cards) == 1:
        assert Card(text) is cards[0]
