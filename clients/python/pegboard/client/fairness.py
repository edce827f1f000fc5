"""Checking each game against what the server promised before it, and the cards that we saw."""

from collections.abc import MutableMapping

from pegboard.client.update import MatchUpdate
from pegboard.engine import Event, UnfairDeal, check_deals
from pegboard.engine.events import GameEnded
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
        self._last_seen: object = None

    def pledge(self, name: str, value: str) -> None:
        """Raises `UnfairDeal` if it had another value before."""
        pledged = self._pledges.get(self._match_id, {})
        if name not in pledged:
            self._pledges[self._match_id] = {**pledged, name: value}
        elif pledged[name] != value:
            raise UnfairDeal(f"In match {self._match_id}, the server changed {name}.")

    def pledge_randomness(self, seat: int, randomness: bytes) -> None:
        self.pledge(f"seat {seat:d}'s randomness", randomness.hex())

    def see(self, update: MatchUpdate) -> None:
        """Raises `UnfairDeal`."""
        match, last_event = update.engine.match, update.engine.last_event
        if last_event - len(update.message.events) != self._last_event:
            self._events.clear()  # a gap: what follows may belong to another deal
        self._last_event = last_event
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
                check_deals(events, match.commitment, randomness)
        finally:
            if match.result:
                self._pledges.pop(self._match_id, None)

    def _check_pledges(self, update: MatchUpdate) -> None:
        match = update.engine.match
        self.pledge("its commitment", match.commitment.hex())
        self.pledge("whether the deals are seeded", str(match.seeded))
        for seat, place in enumerate(update.message.match.seats):
            if place.player.kind == PLAYER_KIND_HOUSE_BOT and place.randomness:
                # It could have been chosen after ours was seen, to pick the cards.
                raise UnfairDeal(f"In match {self._match_id}, a house bot added randomness.")
            if place.ready:
                self.pledge_randomness(seat, place.randomness)
