"""What one stream has yet to be sent.

A feed keeps only a place in each match, and makes its updates when the stream can take them. So a
slow reader gets fewer and fuller updates, and costs no more memory than a quick one.
"""

import asyncio
from dataclasses import dataclass
from itertools import islice
from typing import Self

from pegboard.codec.wire import Fields
from pegboard.engine import Seat
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.matches.match_log import MatchLog, no_such_match
from pegboard.server.matches.state.history import head_of
from pegboard.server.matches.streams.updates import events_since, write_update
from pegboard.server.store import EMPTY, Head
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1.news_pb2 import News

HEARTBEAT_SECONDS = 10
MOST_WAITING = 10_000
"""Answers and matches that may wait for a reader before it is cut off."""

# These keep a batch well under the 4 MB that gRPC clients take by default.
_MATCHES_IN_A_BATCH = 200
_ITEMS_IN_A_BATCH = 5000  # events and answers
_LONGEST_ID = 64

_NOTICES = Fields(pb.PlayResponse).notices  # it is the same field in each of the three responses
_NOTICE, _ANSWER, _ACCEPTED = Fields(pb.Notice), Fields(pb.Answer), Fields(pb.ActResponse)


@dataclass(slots=True)
class _Place:
    log: MatchLog
    viewer: Seat | None
    seen: Head | None
    """What the reader has. None if they want the view as it stands, without the events so far."""
    is_new: bool = True


class Feed:
    def __init__(self, now: Now) -> None:
        self._now = now
        self._places: dict[str, _Place] = {}
        self._waiting: dict[str, list[bytes]] = {}
        """The matches that have changed, oldest first, and the answers that are to follow."""
        self._answers_waiting = 0
        self._loop = asyncio.get_running_loop()
        self._reader: asyncio.Future[None] | None = None
        """Set while the stream waits for news."""
        self._is_closed = False
        self.ended: set[str] = set()
        """Matches whose last update has gone."""
        self._owes_heartbeat = False
        self._news: News | None = None
        self._beat()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._places or match_id in self.ended

    @property
    def match_count(self) -> int:
        return len(self._places)

    def show(self, log: MatchLog, viewer: Seat | None, seen: Head | None) -> None:
        """Follow a match from `seen` until it ends."""
        if log.id not in self and not self._is_closed:
            self._places[log.id] = _Place(log, viewer, seen)
            log.watch(self._note_change)
            self._note_change(log)

    def tell(self, news: News) -> None:
        self._news = news
        self._wake()

    def log_of(self, match_id: str) -> MatchLog | None:
        place = self._places.get(match_id)
        return place.log if place else None

    def accept(self, match_id: str, prompt_id: str, event_number: int) -> None:
        accepted = _ANSWER.accepted.holding(_ACCEPTED.event_number[event_number])
        self._answers_waiting += 1
        self._wait(match_id).append(_answer(match_id, prompt_id, accepted))

    def refuse(self, match_id: str, prompt_id: str, refusal: Refusal) -> None:
        self._answers_waiting += 1
        self._wait(match_id[:_LONGEST_ID]).append(_refused(match_id, prompt_id, refusal))

    def close(self) -> None:
        """Stop watching every match. Actions that are still queued get no answer after this."""
        self._is_closed = True
        self._next_beat.cancel()
        self._waiting.clear()
        for match_id in list(self._places):
            self._drop(match_id)

    async def next_response(self) -> bytes:
        """An encoded response with whatever is ready, as soon as anything is."""
        while True:
            if self._is_closed:
                sentence = "This stream was not read, and fell too far behind. Connect and resume."
                raise Refusal(Reason.READER_TOO_SLOW, sentence)
            if not self._waiting and not self._owes_heartbeat and not self._news:
                self._reader = self._loop.create_future()
                await self._reader
            elif notices := self._take_notices():
                return notices

    def _take_notices(self) -> bytes:
        notices: list[bytes] = []
        if self._owes_heartbeat:
            self._owes_heartbeat = False
            notices.append(_NOTICES.once({"heartbeat": {"interval_seconds": HEARTBEAT_SECONDS}}))
        if self._news:
            notices.append(_NOTICES.holding(_NOTICE.news.holding(self._news.SerializeToString())))
            self._news = None
        now, size = self._now(), 0
        for match_id in list(islice(self._waiting, _MATCHES_IN_A_BATCH)):
            answers = self._waiting.pop(match_id)
            if place := self._places.get(match_id):
                size += self._add_update(place, notices, now)
            if answers:
                notices += answers
                self._answers_waiting -= len(answers)
                size += len(answers)
            if size > _ITEMS_IN_A_BATCH:
                break
        return b"".join(notices)

    def _add_update(self, place: _Place, notices: list[bytes], now: float) -> int:
        """Returns the number of events in it."""
        log = place.log
        if not log.exists:  # the store has lost it
            self._drop(log.id)
            notices.append(_refused(log.id, "", no_such_match(log.id)))
            return 0
        history = log.state
        if place.seen == history.head and not place.is_new:
            return 0
        event_count = events_since(history, place.seen)
        update = write_update(history, place.viewer, event_count, now)
        notices.append(_NOTICES.holding(_NOTICE.update.holding(update)))
        place.seen, place.is_new = history.head, False
        if history.match.result:
            self._drop(log.id)
        return event_count

    def _drop(self, match_id: str) -> None:
        self._places.pop(match_id).log.unwatch(self._note_change)
        self.ended.add(match_id)

    def _note_change(self, log: MatchLog) -> None:
        self._wait(log.id)

    def _wait(self, match_id: str) -> list[bytes]:
        if len(self._waiting) + self._answers_waiting > MOST_WAITING:
            self.close()
        self._wake()
        return [] if self._is_closed else self._waiting.setdefault(match_id, [])

    def _beat(self) -> None:
        self._owes_heartbeat = True
        self._wake()
        self._next_beat = self._loop.call_later(HEARTBEAT_SECONDS, self._beat)

    def _wake(self) -> None:
        if reader := self._reader:
            self._reader = None
            if not reader.done():  # it is, if the stream has been cancelled
                reader.set_result(None)


def seen_at(resume_point: str) -> Head:
    return head_of(resume_point) if resume_point else EMPTY


def _refused(match_id: str, prompt_id: str, refusal: Refusal) -> bytes:
    return _answer(match_id, prompt_id, _ANSWER.refused.once(refusal.message()))


def _answer(match_id: str, prompt_id: str, outcome: bytes) -> bytes:
    # The ids are the client's own text: an honest one is short, and any other need not come back.
    match = _ANSWER.match_id.holding(match_id[:_LONGEST_ID].encode())
    prompt = _ANSWER.prompt_id.holding(prompt_id[:_LONGEST_ID].encode())
    return _NOTICES.holding(_NOTICE.answer.holding(match + prompt + outcome))
