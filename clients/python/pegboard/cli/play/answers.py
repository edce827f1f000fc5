"""From what a person typed to a move.

A number is always a card's place in the hand, as drawn under it, and never a rank: "5 6" is the
fifth and sixth cards. A name has a suit, which A, T, J, Q or K may drop if only one is held.
"""

import re
import unicodedata

from pegboard.cli.errors import Mistake
from pegboard.cli.words import means, word
from pegboard.engine import (
    Ask,
    AskClaim,
    AskDiscard,
    AskMuggins,
    CallMuggins,
    Card,
    CardError,
    Cards,
    Claim,
    Discard,
    Move,
    PlayCard,
    View,
    format_cards,
    parse_cards,
)
from pegboard.engine.legality import check_card, check_discard, check_points

_PARTS = re.compile(r"[^\s,\[\]\-\u2010-\u2015\u2212]+")
_NUMBER = re.compile("[0-9]{1,9}")
_LONGEST_QUOTE = 24


def read_move(typed: str, ask: Ask, view: View) -> Move:
    """Raises `Mistake` or `IllegalMove`, so a slip costs no trip to the server."""
    typed = unicodedata.normalize("NFKC", typed).strip()
    if isinstance(ask, AskClaim):
        return Claim(_points(typed, ask.most))
    if isinstance(ask, AskMuggins):
        accepts = not typed or means("keys.no", typed)
        return CallMuggins(0 if accepts else _points(typed, ask.most))
    cards = tuple(card for part in _PARTS.findall(typed) for card in _cards(part, view.hand))
    if isinstance(ask, AskDiscard):
        check_discard(cards, view.hand)
        return Discard(cards)
    if not cards and len(view.playable) == 1:
        cards = view.playable
    if len(cards) != 1:
        raise Mistake(word("slip.one_card"))
    check_card(cards[0], view.hand, view.count)
    return PlayCard(cards[0])


def _points(typed: str, most: int) -> int:
    if not _NUMBER.fullmatch(typed):
        raise Mistake(word("slip.points", most=most))
    return check_points(int(typed))


def _cards(part: str, hand: Cards) -> Cards:
    if _NUMBER.fullmatch(part):
        return (_numbered(int(part), hand),)
    alike = tuple(card for card in hand if card.rank.letter == part.upper())
    if len(alike) > 1:
        raise Mistake(word("slip.which", cards=format_cards(alike)))
    try:
        return alike or parse_cards(part)
    except CardError:
        raise Mistake(word("slip.not_a_card", typed=part[:_LONGEST_QUOTE], card=hand[0])) from None


def _numbered(number: int, hand: Cards) -> Card:
    if 1 <= number <= len(hand):
        return hand[number - 1]
    meant = next((card for card in hand if card.rank == number), hand[-1])
    raise Mistake(word("slip.no_such_place", number=number, most=len(hand), card=meant))
