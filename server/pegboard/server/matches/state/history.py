"""A match as a fold over its log: each entry is replayed through the engine. It does no I/O."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from pegboard.engine import Action, Event, Match, Seat
from pegboard.engine.seats import SEATS
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.summary import Summary
from pegboard.server.store import Entry, Head, new_entry


class Step(NamedTuple):
    """An entry, and how things stood after it."""

    entry: Entry
    last_event: int
    prompts: tuple[str, str]
    """The id of each seat's open prompt, or ""."""


class Change(NamedTuple):
    """What an entry would make of a history. Nothing has changed until it is added."""

    step: Step
    head: Head
    point: str
    match: Match
    summary: Summary
    events: list[Event]
    time: float


class EncodedEvents(NamedTuple):
    """A run of events as a spectator sees them, encoded."""

    events: list[bytes]
    with_hidden_cards: list[int]
    """The numbers of those in which a seat may see more."""


class EncodedUpdate(NamedTuple):
    """A spectator's update, encoded. A seat's is made from it."""

    event_count: int
    start: bytes
    """The match, and the place in it."""
    table: bytes
    events: EncodedEvents


class History:
    def __init__(self, match_id: str, invitation: Entry) -> None:
        self.summary = summary = Summary.of(match_id, [invitation])
        self.match = Match.invite(summary.options, summary.secrets, summary.expires_at)
        self.head = Head(1, invitation.id)
        self.changed_at = summary.created_at
        self.point = _point_of(self.head)
        """The head as clients hold it, to resume from."""
        self.prompts = f"{self.point}-0", f"{self.point}-1"
        self.steps = [Step(invitation, 0, self.prompts)]
        self.events: list[Event] = []
        """With every card. They reach a viewer only through the engine's projection."""
        self.shared_update: EncodedUpdate | None = None
        """Kept by whoever first makes an update at this head."""
        self.encoded_events: EncodedEvents | None = None
        """From the first event, once someone has asked for a long run of them."""

    def propose_action(self, seat: Seat, action: Action, now: float) -> Change:
        """Raises `IllegalMove`."""
        time_ms = round(now * 1000)
        match, events = self.match.act(seat, action, time_ms / 1000)
        record = entries.record_of(action, seat, time_ms)
        if self.match.game and match.results is self.match.results:  # a move that ends nothing
            entry = new_entry(record.SerializeToString())
            return self._change(entry, match, self.summary, events, time_ms)
        return self._propose(record, match, events)

    def propose(self, record: MatchEntry) -> Change:
        return self._propose(record, *self._play(record))

    def replay(self, entry: Entry) -> None:
        try:
            record = MatchEntry.FromString(entry.data)
            match, events = self._play(record)
            self.add(self._change(entry, match, self.summary.after(record), events, record.time_ms))
        except Exception as error:
            # Whatever it was, it must not reach a client as that client's own illegal move.
            where = f"Entry {self.head.length + 1} of match {self.summary.id}"
            raise RuntimeError(f"{where} does not replay.") from error

    def add(self, change: Change) -> None:
        step, self.head, self.point, self.match, self.summary, events, self.changed_at = change
        self.steps.append(step)
        self.events += events
        self.prompts, self.shared_update = step.prompts, None

    def step_at(self, head: Head) -> Step | None:
        """None if the head is from another history, such as one from before a restore."""
        if 0 < head.length <= len(self.steps):
            step = self.steps[head.length - 1]
            return step if step.entry.id == head.id else None
        return None

    def _play(self, record: MatchEntry) -> tuple[Match, list[Event]]:
        seat, now = SEATS[record.seat], record.time_ms / 1000
        if action := entries.read_action(record):
            return self.match.act(seat, action, now)
        match record.WhichOneof("kind"):
            case "timed_out":
                return self.match.time_out(seat, now)
            case "called_off":
                return self.match.call_off()
            case "clocks_paused":  # until they resume, the engine plays an untimed match
                untimed = replace(self.match.options, clock=None)
                return self.match._replace(options=untimed, expires_at=None), []
            case "clocks_resumed" | "clocks_restarted" | "seated":
                summary = self.summary.after(record)
                match = self.match._replace(options=summary.options, expires_at=summary.expires_at)
                return match.restart_clocks(now), []
        raise ValueError("The entry is of no known kind.")

    def _propose(self, record: MatchEntry, match: Match, events: list[Event]) -> Change:
        if len(match.results) > len(self.match.results):
            record.game_outcome.CopyFrom(entries.write_game_result(match.results[-1]))
        if match.result:
            record.match_outcome.CopyFrom(entries.write_match_result(match.result))
        entry = new_entry(record.SerializeToString())
        return self._change(entry, match, self.summary.after(record), events, record.time_ms)

    def _change(
        self, entry: Entry, match: Match, summary: Summary, events: list[Event], time_ms: int
    ) -> Change:
        head = self.head.after(entry)
        point = _point_of(head)
        (first, second), before, now = self.prompts, self.match.prompts, match.prompts
        if now[0] != before[0]:
            first = "" if now[0] is None else f"{point}-0"
        if now[1] != before[1]:
            second = "" if now[1] is None else f"{point}-1"
        step = Step(entry, match.last_event, (first, second))
        return Change(step, head, point, match, summary, events, time_ms / 1000)


def _point_of(head: Head) -> str:
    """It is tied to its entry, not just to a length. A prompt's id is this and the seat."""
    return f"{head.length}-{head.id.hex()}"


def head_of(point: str) -> Head:
    """The place that a resume point or a prompt id names. Nonsense names no place in any log."""
    try:
        length, entry_id, *_ = point[:40].split("-")
        return Head(int(length), bytes.fromhex(entry_id))
    except ValueError:
        return Head(-1, b"")
