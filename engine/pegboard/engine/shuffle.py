"""Deals that anyone can check. docs/fair-deals.md gives the method and its limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import count
from typing import Protocol

from pegboard.engine.cards import DECK, Card, Cards, check_cards, in_order
from pegboard.engine.seats import SEATS, Seat, by_seat

_NAMES = [card.name.encode() for card in DECK]


class Decks(Protocol):
    """Where a game's cards come from."""

    @property
    def secret(self) -> bytes:
        """What is revealed when the game ends."""

    def cut(self, number: int) -> tuple[Card, Card]:
        """Each seat's card in the game's first, second, … cut for deal."""

    def deal(self, number: int) -> Cards:
        """The top of the deck for the game's first, second, … deal: at least 13 cards."""


def cut_for_deal(decks: Decks) -> Iterator[tuple[tuple[Card, Card], Seat | None]]:
    """Each cut and who deals by it: the lower rank, or nobody yet when the ranks are equal."""
    for number in count(1):
        first, second = cards = decks.cut(number)
        if first.rank is not second.rank:
            yield cards, SEATS[second.rank < first.rank]
            return
        yield cards, None


def deal_out(deck: Cards, dealer: Seat) -> tuple[tuple[Cards, Cards], Card]:
    """Six cards each, one at a time and pone first, and the card that will be the starter."""
    return by_seat(dealer, in_order(deck[1:12:2]), in_order(deck[0:12:2])), deck[12]


@dataclass(frozen=True, slots=True)
class Shuffle:
    """One game's shuffles, from its secret and each seat's randomness."""

    secret: bytes
    randomness: tuple[bytes, bytes] = (b"", b"")

    def cut(self, number: int) -> tuple[Card, Card]:
        first, second, *_ = self._deck(f"cut{number}")
        return first, second

    def deal(self, number: int) -> Cards:
        return self._deck(f"deal{number}")

    def _deck(self, label: str) -> Cards:
        first, second = self.randomness
        start = sha256(f"{self.secret.hex()}:{first.hex()}:{second.hex()}:{label}:".encode())
        digests = []
        for name in _NAMES:
            line = start.copy()
            line.update(name)
            digests.append(line.digest())
        return tuple([DECK[index] for index in sorted(range(52), key=digests.__getitem__)])


@dataclass(frozen=True, slots=True)
class Stacked:
    """Chosen cards, for replaying a record or setting up a position. Then it shuffles."""

    deals: Sequence[Cards] = ()
    cuts: Sequence[tuple[Card, Card]] = ()
    rest: Decks = Shuffle(b"")  # frozen, so safe to share
    secret: bytes = b""

    def cut(self, number: int) -> tuple[Card, Card]:
        return self.cuts[number - 1] if number <= len(self.cuts) else self.rest.cut(number)

    def deal(self, number: int) -> Cards:
        return self.deals[number - 1] if number <= len(self.deals) else self.rest.deal(number)


def stack(*, pone: Sequence[Card], dealer: Sequence[Card], starter: Card) -> Cards:
    """The top of a deck that deals these six cards each, and turns this starter."""
    check_cards(pone, count=6)
    check_cards(dealer, count=6)
    deck = (*[card for pair in zip(pone, dealer, strict=True) for card in pair], starter)
    check_cards(deck)
    return deck


def commitment_to(secret: bytes, game_number: int) -> bytes:
    """The match's commitment, if `secret` is really that game's: it hashed that many times."""
    for _ in range(game_number):
        secret = sha256(secret).digest()
    return secret


@dataclass(frozen=True, slots=True)
class Secrets:
    """A match's secrets, as a chain: each game's is the hash of the next game's.

    So one commitment covers every game, and revealing a secret tells nothing of a later one.
    """

    chain: tuple[bytes, ...]
    """The commitment, then each game's secret."""
    seeded: bool = False
    """Whether the deals come from a seed alone, without the seats' randomness."""

    @staticmethod
    def ending_in(last: bytes, games: int, *, seeded: bool = False) -> Secrets:
        chain = [last]
        for _ in range(games):
            chain.append(sha256(chain[-1]).digest())
        return Secrets(tuple(reversed(chain)), seeded)

    @staticmethod
    def from_seed(seed: str, games: int = 1) -> Secrets:
        return Secrets.ending_in(sha256(f"seed:{seed}".encode()).digest(), games, seeded=True)

    @property
    def commitment(self) -> bytes:
        return self.chain[0]

    def decks(self, game_number: int, randomness: tuple[bytes, bytes]) -> Decks:
        return Shuffle(self.chain[game_number], randomness)
