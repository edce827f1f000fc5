"""What one stream has yet to be told.

A feed keeps only a place in each match, and makes its updates when the stream can take them. So a
slow reader gets fewer and fuller updates, and costs no more memory than a quick one.
"""

import asyncio
from dataclasses import dataclass
from itertools import islice
from typing import TypeVar

from google.protobuf.internal.containers import RepeatedCompositeFieldContainer

from pegboard.engine import Seat
from pegboard.server.background import Now
from pegboard.server.errors import Reason, Refusal
from pegboard.server.matches.history import head_of
from pegboard.server.matches.table import Table, no_such_match
from pegboard.server.matches.updates import write_update
from pegboard.server.store import EMPTY, Head
from pegboard.v1 import play_service_pb2 as pb

HEARTBEAT_SECONDS = 10
MOST_WAITING = 10_000
"""Answers and matches that may wait for a reader before it is cut off."""

# These keep a batch well under the 4 MB that gRPC clients take by default.
_MATCHES_IN_A_BATCH = 200
_ITEMS_IN_A_BATCH = 5000  # events and answers

Response = TypeVar("Response", pb.PlayResponse, pb.WatchResponse, pb.SpectateResponse)
Notices = RepeatedCompositeFieldContainer[pb.Notice]


@dataclass(slots=True)
class _Place:
    table: Table
    viewer: Seat | None
    seen: Head | None
    """What the reader has. None if they want the view as it stands, without the events so far."""
    is_new: bool = True


class Feed:
    def __init__(self, now: Now) -> None:
        self._now = now
        self._places: dict[str, _Place] = {}
        self._waiting: dict[str, list[pb.Answer]] = {}
        """The matches with news, oldest first, and the answers that are to follow that news."""
        self._answers_waiting = 0
        self._has_news = asyncio.Event()
        self._is_closed = False
        self.ended: set[str] = set()
        """Matches whose last update has gone."""
        self._owes_heartbeat = False
        self._beat()

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._places or match_id in self.ended

    def show(self, table: Table, viewer: Seat | None, seen: Head | None) -> None:
        """Follow a match from `seen` until it ends."""
        if table.id not in self and not self._is_closed:
            self._places[table.id] = _Place(table, viewer, seen)
            table.watch(self._note_news)
            self._note_news(table)

    def answer(self, answer: pb.Answer) -> None:
        self._answers_waiting += 1
        self._wait(answer.match_id).append(answer)

    def close(self) -> None:
        """Let go of everything. Actions that are still in hand add nothing after this."""
        self._is_closed = True
        self._next_beat.cancel()
        self._waiting.clear()
        for match_id in list(self._places):
            self._drop(match_id)

    async def fill(self, response: Response) -> Response:
        """Add whatever is ready, as soon as anything is."""
        notices = response.notices
        while not notices:
            await self._has_news.wait()
            if self._is_closed:
                sentence = "This stream was not read, and fell too far behind. Connect and resume."
                raise Refusal(Reason.READER_TOO_SLOW, sentence)
            if self._owes_heartbeat:
                self._owes_heartbeat = False
                notices.add().heartbeat.interval_seconds = HEARTBEAT_SECONDS
            self._take_news(notices)
            if not self._waiting:
                self._has_news.clear()
        return response

    def _take_news(self, notices: Notices) -> None:
        now, size = self._now(), 0
        for match_id in list(islice(self._waiting, _MATCHES_IN_A_BATCH)):
            answers = self._waiting.pop(match_id)
            if place := self._places.get(match_id):
                size += self._tell(place, notices, now)
            for answer in answers:
                notices.add(answer=answer)
            self._answers_waiting -= len(answers)
            size += len(answers)
            if size > _ITEMS_IN_A_BATCH:
                break

    def _tell(self, place: _Place, notices: Notices, now: float) -> int:
        """Returns the number of events told."""
        table = place.table
        if not table.exists:  # a failover lost it
            self._drop(table.id)
            notices.add(answer=refused(table.id, "", no_such_match(table.id)))
            return 0
        history = table.history
        if place.seen == history.head and not place.is_new:
            return 0
        update = notices.add().update
        write_update(update, history, place.viewer, place.seen, now)
        place.seen, place.is_new = history.head, False
        if history.match.result:
            self._drop(table.id)
        return len(update.events)

    def _drop(self, match_id: str) -> None:
        self._places.pop(match_id).table.unwatch(self._note_news)
        self.ended.add(match_id)

    def _note_news(self, table: Table) -> None:
        self._wait(table.id)

    def _wait(self, match_id: str) -> list[pb.Answer]:
        if len(self._waiting) + self._answers_waiting > MOST_WAITING:
            self.close()
        self._has_news.set()
        return [] if self._is_closed else self._waiting.setdefault(match_id, [])

    def _beat(self) -> None:
        self._owes_heartbeat = True
        self._has_news.set()
        self._next_beat = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._beat)


def seen_at(resume_point: str) -> Head:
    return head_of(resume_point) if resume_point else EMPTY


def refused(match_id: str, prompt_id: str, refusal: Refusal) -> pb.Answer:
    # The ids are the client's own text: an honest one is short, and any other need not come back.
    return pb.Answer(match_id=match_id[:64], prompt_id=prompt_id[:64], refused=refusal.message())
