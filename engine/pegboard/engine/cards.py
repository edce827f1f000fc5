"""The 52 cards, and how people type them."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence
from enum import IntEnum
from functools import total_ordering
from operator import attrgetter
from typing import NoReturn, final

from pegboard.engine.errors import CardError


class Rank(IntEnum):
    """Ace is low everywhere."""

    ACE = 1
    TWO = 2
    THREE = 3
    FOUR = 4
    FIVE = 5
    SIX = 6
    SEVEN = 7
    EIGHT = 8
    NINE = 9
    TEN = 10
    JACK = 11
    QUEEN = 12
    KING = 13

    @property
    def letter(self) -> str:
        return "A23456789TJQK"[self - 1]


class Suit(IntEnum):
    """Suits have an order only so that cards can be sorted."""

    CLUBS = 0
    DIAMONDS = 1
    HEARTS = 2
    SPADES = 3

    @property
    def letter(self) -> str:
        return "CDHS"[self]

    @property
    def symbol(self) -> str:
        return "♣♦♥♠"[self]


@final
@total_ordering
class Card:
    """One of the 52 cards: `Card("TH")`. Cards sort by rank, then by suit.

    There is one object for each card, which keeps comparing them fast.
    """

    __slots__ = ("index", "name", "rank", "suit", "value")

    rank: Rank
    suit: Suit
    value: int
    """What it adds to a fifteen or to the count: 1 for an ace, 10 for a court card."""
    index: int
    """Its place in the sorted deck, 0 to 51."""
    name: str

    def __new__(cls, text: str) -> Card:
        return _BY_NAME.get(text) or parse_cards(text, count=1)[0]

    @staticmethod
    def of(rank: int, suit: Suit) -> Card:
        return DECK[(Rank(rank) - 1) * 4 + Suit(suit)]

    def __lt__(self, other: Card) -> bool:
        return self.index < other.index if isinstance(other, Card) else NotImplemented

    def __hash__(self) -> int:
        # Not the object's address: a set of cards must iterate alike in every process.
        return self.index

    def __setattr__(self, name: str, value: object) -> NoReturn:
        raise AttributeError("A card cannot be changed.")

    def __delattr__(self, name: str) -> NoReturn:
        raise AttributeError("A card cannot be changed.")

    def __reduce__(self) -> tuple[type[Card], tuple[str]]:
        return Card, (self.name,)

    def __str__(self) -> str:
        return self.name

    def __repr__(self) -> str:
        return f"Card({self.name!r})"


def _print_card(rank: Rank, suit: Suit) -> Card:
    card = object.__new__(Card)
    face = {
        "rank": rank,
        "suit": suit,
        "value": min(int(rank), 10),
        "index": (rank - 1) * 4 + suit,
        "name": rank.letter + suit.letter,
    }
    for field, value in face.items():
        object.__setattr__(card, field, value)
    return card


Cards = tuple[Card, ...]

DECK: Cards = tuple(_print_card(rank, suit) for rank in Rank for suit in Suit)
"""All the cards, sorted."""

_BY_NAME = {card.name: card for card in DECK}
_INDEX = attrgetter("index")

_RANKS = {rank.letter: rank for rank in Rank} | {"1": Rank.ACE, "10": Rank.TEN, "0": Rank.TEN}
_SUITS = {sign: suit for suit in Suit for sign in (suit.letter, suit.symbol, "♧♢♡♤"[suit])}
_SUITS["❤"] = Suit.HEARTS  # what a phone's keyboard offers first
_RANK = "10|[0-9ATJQK]"
_SUIT = f"[{''.join(_SUITS)}]"
_CARD = re.compile(f"({_RANK})({_SUIT})|({_SUIT})({_RANK})", re.IGNORECASE)
_SEPARATORS = re.compile(r"[\s,\-\u2010-\u2015\u2212]+")
_EMOJI_SELECTORS = dict.fromkeys((0xFE0E, 0xFE0F))
_LONGEST_TEXT = 1000  # normalising a long row of accents takes time by its square


def parse_cards(text: str, *, count: int | None = None) -> Cards:
    """Read cards as people type them: `TH 5c`, `10♥,5♣`, `H10-C5`, `5H5C5DJS`.

    Raises `CardError` for an unknown or repeated card, or if there are not `count` of them.
    """
    if len(text) > _LONGEST_TEXT:
        raise CardError(f"{text[:24]!r}… has {len(text):,} characters, too many to be cards.")
    plain = unicodedata.normalize("NFKC", text).translate(_EMOJI_SELECTORS)
    cards = tuple(card for word in _SEPARATORS.split(plain) for card in _read_word(word))
    check_cards(cards, count=count)
    return cards


def _read_word(word: str) -> Iterable[Card]:
    position = 0
    while position < len(word):
        found = _CARD.match(word, position)
        if not found:
            raise CardError(
                f"{_unread(word, position)} is not a card. "
                "Write a rank (A, 2-9, T, J, Q, K) and a suit (C, D, H, S), as in TH."
            )
        rank, suit = found[1] or found[4], found[2] or found[3]
        yield Card.of(_RANKS[rank.upper()], _SUITS[suit.upper()])
        position = found.end()


def _unread(word: str, position: int) -> str:
    """What stands between `position` and the next card, and its word if that holds more."""
    following = _CARD.search(word, position + 2)
    unread = word[position : following.start() if following else None]
    return repr(word[:24]) if unread == word else f"{unread[:24]!r} in {word[:24]!r}"


def check_cards(cards: Sequence[Card], *, count: int | None = None) -> None:
    """Raise `CardError` if a card is repeated, or if there are not `count` of them."""
    for position, card in enumerate(cards):
        if card in cards[:position]:
            raise CardError(f"{card} is there twice, and the deck has only one.")
    if count is not None and len(cards) != count:
        wanted = "1 card" if count == 1 else f"{count} cards"
        got = f"{len(cards)}: {format_cards(cards)}" if cards else "none"
        raise CardError(f"Expected {wanted} but got {got}.")


def format_cards(cards: Iterable[Card]) -> str:
    return " ".join([card.name for card in cards])


def in_order(cards: Iterable[Card]) -> Cards:
    """The same as `tuple(sorted(cards))`, without a Python call for each comparison."""
    return tuple(sorted(cards, key=_INDEX))


def either(cards: Sequence[Card]) -> str:
    """Cards as a choice in a sentence: "4C, 5H or 6D"."""
    *most, last = (card.name for card in cards)
    return f"{', '.join(most)} or {last}" if most else last
