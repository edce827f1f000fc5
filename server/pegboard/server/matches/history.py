"""A match as a fold over its log: each entry is replayed through the engine. It does no I/O."""

from __future__ import annotations

from dataclasses import replace
from typing import NamedTuple

from pegboard.engine import Action, Event, Match, Seat
from pegboard.engine.seats import SEATS
from pegboard.server.matches import entries
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.summary import Summary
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
    match: Match
    summary: Summary
    events: list[Event]


class History:
    def __init__(self, match_id: str, invitation: Entry) -> None:
        self.summary = summary = Summary.of(match_id, [invitation])
        self.match = Match.invite(summary.options, summary.secrets, summary.expires_at)
        self.head = Head(1, invitation.id)
        self.events: list[Event] = []
        """With every card. They reach a viewer only through the engine's projection."""
        first, second = (_prompt_id(self.head, seat) for seat in SEATS)
        self.steps = [Step(invitation, 0, (first, second))]

    def propose_action(self, seat: Seat, action: Action, now: float) -> Change:
        """Raises `IllegalMove`."""
        record = entries.new_record(now, seat)
        match, events = self.match.act(seat, action, record.time_ms / 1000)
        entries.write_action(record, action)
        return self._propose(record, match, events)

    def propose(self, record: MatchEntry) -> Change:
        return self._propose(record, *self._play(record))

    def replay(self, entry: Entry) -> None:
        try:
            record = MatchEntry.FromString(entry.data)
            self.add(self._change(entry, record, *self._play(record)))
        except Exception as error:
            # Whatever it was, it must not reach a client as that client's own illegal move.
            where = f"Entry {self.head.length + 1} of match {self.summary.id}"
            raise RuntimeError(f"{where} does not replay.") from error

    def add(self, change: Change) -> None:
        self.steps.append(change.step)
        self.events += change.events
        self.head = self.head.after(change.step.entry)
        self.match, self.summary = change.match, change.summary

    def step_at(self, head: Head) -> Step | None:
        """None if the head is from another history, such as one that a failover lost."""
        if 0 < head.length <= len(self.steps) and self.steps[head.length - 1].entry.id == head.id:
            return self.steps[head.length - 1]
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
        return self._change(new_entry(record.SerializeToString()), record, match, events)

    def _change(
        self, entry: Entry, record: MatchEntry, match: Match, events: list[Event]
    ) -> Change:
        prompts = list(self.steps[-1].prompts)
        for seat in SEATS:
            if match.prompts[seat] is None:
                prompts[seat] = ""
            elif match.prompts[seat] != self.match.prompts[seat]:
                prompts[seat] = _prompt_id(self.head.after(entry), seat)
        step = Step(entry, match.last_event, (prompts[0], prompts[1]))
        return Change(step, match, self.summary.after(record), events)


def point_of(head: Head) -> str:
    """A place in a log as clients hold it. It is tied to its entry, not just to a length."""
    return f"{head.length}-{head.id.hex()}"


def head_of(point: str) -> Head:
    """The place that a resume point or a prompt id names. Nonsense names no place in any log."""
    try:
        length, entry_id, *_ = point[:40].split("-")
        return Head(int(length), bytes.fromhex(entry_id))
    except ValueError:
        return Head(-1, b"")


def _prompt_id(head: Head, seat: Seat) -> str:
    return f"{point_of(head)}-{seat:d}"
