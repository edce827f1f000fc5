"""Checking each game against what the server promised before it, and the cards that we saw."""

import os
from collections.abc import MutableMapping

from pegboard.client.update import MatchUpdate
from pegboard.engine import Event, MatchView, UnfairDeal, View, check_deals
from pegboard.engine.events import CutForDeal, GameEnded, GameStarted
from pegboard.engine.match import next_first_dealer
from pegboard.v1.player_pb2 import PLAYER_KIND_HOUSE_BOT

Pledges = MutableMapping[str, dict[str, str]]
"""For each unfinished match, what has been fixed so far. It is plain JSON, so it can be saved."""


class DealChecker:
    """Follows one match."""

    def __init__(self, match_id: str, pledges: Pledges) -> None:
        self._match_id = match_id
        self._pledges = pledges
        self._events: list[Event] = []
        self._last_event = 0
        self._last_view: View | None = None
        self._last_seen: object = None
        self._offer: tuple[MatchUpdate, bytes] | None = None
        """The invitation that we answered, and our randomness, unless the server refused it."""

    def offer(self, invitation: MatchUpdate, randomness: bytes) -> bytes:
        """The randomness to send: fresh if none is given, and the same if we are asked again."""
        self._offer = self._offer or (invitation, randomness or os.urandom(16))
        return randomness or self._offer[1]

    def settle_offer(self, randomness: bytes, *, is_accepted: bool) -> None:
        """Raises `UnfairDeal`."""
        if is_accepted:
            self._check_offer()
        elif self._offer and self._offer[1] == randomness:
            self._offer = None  # another of the player's streams may have answered first

    def see(self, update: MatchUpdate) -> None:
        """Raises `UnfairDeal`."""
        match, last_event = update.engine.match, update.engine.last_event
        if last_event - len(update.message.events) != self._last_event:
            self._events.clear()  # a gap: what follows may belong to another deal
        elif last_event == self._last_event and update.view != self._last_view:
            self._events.clear()  # after a failover, other moves have made as many events
        self._last_event, self._last_view = last_event, update.view
        games = []
        for event in update.events:
            self._events.append(event)
            if isinstance(event, GameEnded):
                games.append(self._events)
                self._events = []

        try:
            if match is not self._last_seen:
                self._last_seen = match
                self._check_pledges(update)
            randomness = match.randomness[0] or b"", match.randomness[1] or b""
            for events in games:
                self._check_offer()  # a server must not escape by never answering it
                check_deals(events, match.commitment, randomness)
                _check_first_dealer(events, match)
        finally:
            if match.result:
                self._pledges.pop(self._match_id, None)

    def _check_offer(self) -> None:
        if self._offer:
            # The invitation may have come from a call, before the stream showed its commitment.
            invitation, randomness = self._offer
            self._check_pledges(invitation)
            if not invitation.engine.match.seeded:
                self._pledge(f"seat {invitation.seat:d}'s randomness", randomness.hex())

    def _check_pledges(self, update: MatchUpdate) -> None:
        match = update.engine.match
        self._pledge("its commitment", match.commitment.hex())
        self._pledge("whether the deals are seeded", str(match.seeded))
        dealing = update.message.match.options
        first_dealer = dealing.first_dealer if dealing.HasField("first_dealer") else "cut"
        self._pledge("who deals first", f"{first_dealer} {dealing.next_dealer}")
        for seat, place in enumerate(update.message.match.seats):
            is_house = place.player.kind == PLAYER_KIND_HOUSE_BOT
            if place.HasField("player"):
                self._pledge(f"who has seat {seat}", "the house" if is_house else place.player.id)
            if is_house and place.randomness:
                # It could have been chosen after ours was seen, to pick the cards.
                raise UnfairDeal(f"In match {self._match_id}, a house bot added randomness.")
            if place.ready:
                self._pledge(f"seat {seat}'s randomness", place.randomness.hex())

    def _pledge(self, name: str, value: str) -> None:
        """Raises `UnfairDeal` if it had another value before."""
        pledged = self._pledges.get(self._match_id, {})
        if name not in pledged:
            self._pledges[self._match_id] = {**pledged, name: value}
        elif pledged[name] != value:
            raise UnfairDeal(f"In match {self._match_id}, the server changed {name}.")


def _check_first_dealer(events: list[Event], match: MatchView) -> None:
    """Whoever chooses the dealer chooses who gets which hand."""
    ended, due = events[-1], match.options.first_dealer
    assert isinstance(ended, GameEnded)
    if before := match.results[: ended.number - 1]:
        due = next_first_dealer(before[-1], match.options.next_dealer)
    kinds = set(map(type, events))
    if due is None and GameStarted in kinds and CutForDeal not in kinds:
        raise UnfairDeal(f"In game {ended.number}, there was no cut for deal.")
    if due not in (None, ended.result.first_dealer):
        raise UnfairDeal(f"In game {ended.number}, the wrong player dealt first.")
