"""A match's log: every change to a match is made here."""

from __future__ import annotations

import asyncio
from collections.abc import Callable
from contextlib import suppress

from pegboard.engine import Action, Match, Ready, Seat
from pegboard.server.common import metrics
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.common.ids import is_id
from pegboard.server.matches import telemetry
from pegboard.server.matches.idle import IDLE_SECONDS, Abandoning
from pegboard.server.matches.kinds import MATCH, PLAYING
from pegboard.server.matches.lists import Listing, listing_of
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state import clocks, entries
from pegboard.server.matches.state.actions import Repeat, judge, seat_for
from pegboard.server.matches.state.history import Change, History
from pegboard.server.matches.state.summary import Summary
from pegboard.server.players.player import Player
from pegboard.server.presence.presence import Presence
from pegboard.server.store import Entry, Store, StoreUnavailable
from pegboard.server.store.cache import LogCache
from pegboard.server.store.due import LEASE_SECONDS
from pegboard.server.store.heartbeats import ServerHeartbeats
from pegboard.server.store.log import Log

_DAY = 86_400

OnWork = Callable[["MatchLog"], None]
"""Hears when a change leaves work that no caller will do, such as a house bot's turn."""


class MatchLog(Log[History, Change]):
    kind = MATCH

    def __init__(
        self,
        match_id: str,
        store: Store,
        now: Now,
        heartbeats: ServerHeartbeats,
        presence: Presence,
        abandoning: Abandoning,
        on_work: OnWork,
    ) -> None:
        if not is_id(match_id):
            raise no_such_match(match_id)
        super().__init__(match_id, store, now)
        self._heartbeats = heartbeats
        self._presence = presence
        self._abandoning = abandoning
        self._on_work = on_work
        self._listed: Summary | None = None
        """The match as this process last put it in the lists."""

    async def invite(self, invitation: MatchEntry) -> None:
        """If the match exists already, it stands as it is."""
        is_new = await self.create(invitation)
        with suppress(StoreUnavailable):
            async with self._lock:
                await self._relist(self.state.summary)
        if is_new:
            self._on_work(self)

    async def act(self, player: Player, prompt_id: str, action: Action) -> int:
        """Returns the number of the first event that the action caused."""

        def decide(history: History, now: float) -> Change:
            change = judge(history, player, prompt_id, action, now)
            if other_has_gone and change.match.game and not history.match.game:
                return _lapse(history, seat_for(history, player), now)
            if history.match.options.clock:
                seat = seat_for(history, player)
                return clocks.spare_reserve(self._heartbeats, seat, history, now) or change
            return change

        other_has_gone = isinstance(action, Ready) and await self._has_other_gone(player)
        try:
            change = None
            while not change or not change.events:  # a restarted clock goes first, and has none
                change = await self.change(decide)
        except Repeat as repeat:
            return repeat.event_number
        metrics.MOVES.inc()
        return change.step.last_event - len(change.events) + 1

    async def lapse_if_host_has_gone(self) -> None:
        """For a seat in the lobby."""

        def decide(history: History, now: float) -> Change | None:
            is_open = not history.match.result and not history.summary.players[Seat.SECOND]
            return _lapse(history, Seat.SECOND, now) if is_open else None

        if not await self._presence.is_online(self.state.summary.sitters[0].player_id):
            await self.change(decide)

    async def _has_other_gone(self, player: Player) -> bool:
        """Only where it matters. A tournament has its own rules for those who are absent."""
        summary = self.state.summary if self.exists else (await self.read()).summary
        clock = summary.options.clock
        if not clock or clock.per_move_seconds >= _DAY or summary.invitation.HasField("fixture"):
            return False
        others = [
            each for each in (await self.read()).summary.players if each and each.id != player.id
        ]
        return bool(others) and not await self._presence.is_online(others[0].id)

    async def call_off(self) -> None:
        """End the match with no winner, unless it has ended."""

        def decide(history: History, now: float) -> Change | None:
            record = entries.new_record(now)
            record.called_off = True
            return None if history.match.result else history.propose(record)

        await self.change(decide)

    async def update_lists_and_due_time(self) -> None:
        async with self._lock:
            history = self.state
            await self._relist(history.summary)
            if history.match.game and self._now() >= history.changed_at + IDLE_SECONDS:
                await self._store.index_put(PLAYING, self.id, None)
            due = self._due(history.match, history.summary, history.changed_at)
            await self.set_due(self.head, due)

    def fold(self, history: History | None, entry: Entry) -> History:
        if history is None:
            self._listed = None
            return History(self.id, entry)
        history.replay(entry)
        return history

    def when_empty(self) -> History:
        raise no_such_match(self.id)

    def entry_for(self, change: Change) -> Entry:
        return change.step.entry

    def due_after(self, change: Change) -> float | None:
        if change.time >= self.state.changed_at + IDLE_SECONDS:
            self._listed = None  # it may have left the watch list
        return self._due(change.match, change.summary, change.time)

    async def apply(self, change: Change, entry: Entry) -> History:
        history = self.state
        if self._leaves_work(change.match, change.summary):
            # First, so that whoever hears that a match has ended finds it in their history.
            with suppress(StoreUnavailable):
                await self._relist(change.summary)
            self._on_work(self)
        telemetry.note(history, change)
        history.add(change)
        return history

    @property
    def weight(self) -> int:
        """Only an ended match counts: a client that polls would have a live one replayed often."""
        return self.head.length if self.exists and self.state.match.result else 0

    async def _relist(self, summary: Summary) -> None:
        if summary is self._listed:
            return
        listed: Listing = listing_of(self._listed) if self._listed else {}
        await asyncio.gather(
            *[
                self._store.index_put(index, self.id, score)
                for index, score in listing_of(summary).items()
                if index not in listed or listed[index] != score
            ]
        )
        self._listed = summary

    def _due(self, match: Match, summary: Summary, changed_at: float) -> float | None:
        now, deadline = self._now(), match.next_deadline()
        due = self._abandoning.due(match, summary, changed_at, now)
        if self._leaves_work(match, summary):
            due = now + LEASE_SECONDS
        if deadline and (due is None or deadline[0] < due):
            return deadline[0]
        return due

    def _leaves_work(self, match: Match, summary: Summary) -> bool:
        if summary is not self._listed or summary.result:
            return True
        return summary.house_to_move(match) is not None


MatchLogs = LogCache[MatchLog]


def _lapse(history: History, seat: Seat, now: float) -> Change:
    """The invitation ends, because the seat opposite this one has gone."""
    record = entries.new_record(now, seat)
    record.timed_out = record.other_has_gone = True
    return history.propose(record)


def no_such_match(match_id: str) -> Refusal:
    return Refusal(
        Reason.MATCH_NOT_FOUND, f"There is no match {quote(match_id)} here.", match_id=match_id
    )
