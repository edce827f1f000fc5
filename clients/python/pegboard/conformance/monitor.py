"""What the client has been told and has sent, and whether it had any right to send it."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable

from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message

from pegboard.conformance.services import reason_of
from pegboard.conformance.verdict import Fault
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1.action_pb2 import Prompt
from pegboard.v1.error_pb2 import Error
from pegboard.v1.event_pb2 import Event
from pegboard.v1.match_pb2 import Update

_PASSING = ("STORE_UNAVAILABLE", "SHUTTING_DOWN", "RATE_LIMITED")
_OVERTAKEN = ("PROMPT_SPENT", "MATCH_OVER")
"""A sound client gets these too, when the match moves on while its action is on the way."""
_EVENTS_QUOTED = 4


class Monitor:
    def __init__(self) -> None:
        self.fault: Fault | None = None
        """The first that it has seen."""
        self.last_try = "It made no call."
        """For a client that has no stream: the nearest that it has come to one."""
        self.unanswered: dict[str, Prompt] = {}
        """By match."""
        self.events: defaultdict[str, dict[int, Event]] = defaultdict(dict)
        """By match and number."""
        self._resume_points: set[tuple[str, str]] = set()
        self._times_asked: Counter[tuple[str, str]] = Counter()
        self._times_refused: Counter[tuple[str, str]] = Counter()
        self._sent: dict[tuple[str, str], pb.ActRequest] = {}
        self._refusals: dict[str, str] = {}
        """By match, since the last event."""

    def delivered(self, update: Update) -> None:
        match_id = update.match.id
        self.events[match_id].update({event.number: event for event in update.events})
        self._resume_points.add((match_id, update.resume_point))
        if update.events:
            self._refusals.pop(match_id, None)
        if update.HasField("prompt"):
            self.unanswered[match_id] = update.prompt
            self._times_asked[match_id, update.prompt.id] += 1
        else:
            self.unanswered.pop(match_id, None)

    def resumed(self, points: Iterable[pb.Resume]) -> None:
        for point in points:
            if (
                point.resume_point
                and (point.match_id, point.resume_point) not in self._resume_points
            ):
                self._note_fault(
                    "A resume point from one of that match's updates, or none.",
                    f"It resumed with {_written(point)}, and would never hear what it had missed.",
                )

    def sent(self, request: pb.ActRequest) -> None:
        self._sent[request.match_id, request.prompt_id] = request
        if request.action.WhichOneof("kind") in ("decline", "resign_game", "resign_match"):
            got = f"It gave up, with {_written(request.action)}."
            self._note_fault("Every match accepted and played.", got, request.match_id)

    def forwarded(self, request: pb.ActRequest) -> None:
        """The action has gone on to the server."""
        prompt = self.unanswered.get(request.match_id)
        if prompt and prompt.id == request.prompt_id:
            del self.unanswered[request.match_id]

    def refused(self, match_id: str, prompt_id: str, error: Error) -> None:
        key, reason = (match_id, prompt_id), reason_of(error)
        what = _written(self._sent[key]) if key in self._sent else "a message"
        got = self._refusals[match_id] = f"It sent {what} and got {reason}: {error.message}"
        if reason in _OVERTAKEN:
            self._times_refused[key] += 1
            if prompt_id and self._times_refused[key] > self._times_asked[key]:
                expected = "An answer to the prompt in the latest update, and to no older one."
                self._note_fault(expected, got, match_id)
        elif reason not in _PASSING:
            expected = "One of the prompt's options, with the ids of the match and the prompt."
            self._note_fault(expected, got, match_id)

    def unreadable(self, got: str) -> None:
        self._note_fault("A request that the server can read. See docs/protocol.md.", got)

    def silence(self, seconds: float, *, has_stream: bool) -> Fault:
        """The fault of a client that has kept everybody waiting."""
        if not has_stream:
            return Fault(f"A Play or Watch stream, within {seconds:g} s.", self.last_try)
        match_id, prompt = next(iter(self.unanswered.items()))
        return Fault(
            f"An answer within {seconds:g} s to the prompt {_written(prompt)}.",
            self._refusals.get(match_id, "No answer reached the server."),
            last_events=self.last_events(match_id),
        )

    def last_events(self, match_id: str = "") -> tuple[str, ...]:
        """By default, of the newest match."""
        events = self.events.get(match_id or next(reversed(self.events), ""), {})
        latest = [events[number] for number in sorted(events)[-_EVENTS_QUOTED:]]
        kinds = [(event, str(event.WhichOneof("kind"))) for event in latest]
        return tuple(f"{kind} {_written(getattr(event, kind))}" for event, kind in kinds)

    def _note_fault(self, expected: str, got: str, match_id: str = "") -> None:
        self.fault = self.fault or Fault(expected, got, last_events=self.last_events(match_id))


def _written(message: Message) -> str:
    """As JSON, in which seat 0 and an empty list are there to be seen."""
    fields = MessageToDict(
        message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )
    return json.dumps(fields, ensure_ascii=False)
