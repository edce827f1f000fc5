"""What one stream has yet to be told.

A feed keeps only a place in each match, and makes its updates when the stream can take them. So a
slow reader gets fewer and fuller updates, and costs no more memory than a quick one.
"""

import asyncio
from dataclasses import dataclass
from itertools import islice

from pegboard.engine import Seat
from pegboard.server.background import Now
from pegboard.server.errors import Reason, Refusal
from pegboard.server.matches.history import head_of
from pegboard.server.matches.table import Table, no_such_match
from pegboard.server.matches.updates import update_since
from pegboard.server.store import EMPTY, Head
from pegboard.v1 import play_service_pb2 as pb

HEARTBEAT_SECONDS = 10
MOST_WAITING = 10_000
"""Answers and matches that may wait for a reader before it is cut off."""

# These keep a batch well under the 4 MB that gRPC clients take by default.
_MATCHES_IN_A_BATCH = 200
_EVENTS_IN_A_BATCH = 5000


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
        self._cut_off: Refusal | None = None
        self.ended: set[str] = set()
        """Matches whose last update has gone."""
        self._owes_heartbeat = False
        self._beat()

    def __contains__(self, match_id: str) -> bool:
        return match_id in self._places or match_id in self.ended

    def show(self, table: Table, viewer: Seat | None, seen: Head | None) -> None:
        """Follow a match from `seen` until it ends."""
        if table.id not in self and not self._cut_off:
            self._places[table.id] = _Place(table, viewer, seen)
            table.watch(self._note_news)
            self._note_news(table)

    def answer(self, answer: pb.Answer) -> None:
        self._answers_waiting += 1
        self._wait(answer.match_id).append(answer)

    def cut_off(self, refusal: Refusal) -> None:
        """Let go of everything, and end the stream for this reason."""
        self._cut_off = self._cut_off or refusal
        self.close()
        self._has_news.set()

    def close(self) -> None:
        self._next_beat.cancel()
        self._waiting.clear()
        for match_id in list(self._places):
            self._drop(match_id)

    async def next_batch(self) -> list[pb.Notice]:
        """Whatever is ready, as soon as anything is."""
        notices: list[pb.Notice] = []
        while not notices:
            await self._has_news.wait()
            if self._cut_off:
                raise self._cut_off
            if self._owes_heartbeat:
                self._owes_heartbeat = False
                notices.append(
                    pb.Notice(heartbeat=pb.Heartbeat(interval_seconds=HEARTBEAT_SECONDS))
                )
            self._take_news(notices)
            if not self._waiting:
                self._has_news.clear()
        return notices

    def _take_news(self, notices: list[pb.Notice]) -> None:
        now, events = self._now(), 0
        for match_id in list(islice(self._waiting, _MATCHES_IN_A_BATCH)):
            answers = self._waiting.pop(match_id)
            self._answers_waiting -= len(answers)
            if (place := self._places.get(match_id)) and (notice := self._tell(place, now)):
                notices.append(notice)
                events += len(notice.update.events)
            notices += [pb.Notice(answer=answer) for answer in answers]
            if events > _EVENTS_IN_A_BATCH:
                break

    def _tell(self, place: _Place, now: float) -> pb.Notice | None:
        table = place.table
        if not table.exists:  # a failover lost it
            self._drop(table.id)
            return pb.Notice(answer=refused(table.id, "", no_such_match(table.id)))
        history = table.history
        if place.seen == history.head and not place.is_new:
            return None
        notice = pb.Notice(update=update_since(history, place.viewer, place.seen, now))
        place.seen, place.is_new = history.head, False
        if history.match.result:
            self._drop(table.id)
        return notice

    def _drop(self, match_id: str) -> None:
        self._places.pop(match_id).table.unwatch(self._note_news)
        self.ended.add(match_id)

    def _note_news(self, table: Table) -> None:
        self._wait(table.id)

    def _wait(self, match_id: str) -> list[pb.Answer]:
        if len(self._waiting) + self._answers_waiting > MOST_WAITING:
            sentence = "This stream was not read, and fell too far behind. Connect and resume."
            self.cut_off(Refusal(Reason.READER_TOO_SLOW, sentence))
        self._has_news.set()
        return [] if self._cut_off else self._waiting.setdefault(match_id, [])

    def _beat(self) -> None:
        self._owes_heartbeat = True
        self._has_news.set()
        self._next_beat = asyncio.get_running_loop().call_later(HEARTBEAT_SECONDS, self._beat)


def seen_at(resume_point: str) -> Head:
    return head_of(resume_point) if resume_point else EMPTY


def refused(match_id: str, prompt_id: str, refusal: Refusal) -> pb.Answer:
    # The ids are the client's own text: an honest one is short, and any other need not come back.
    return pb.Answer(match_id=match_id[:64], prompt_id=prompt_id[:64], refused=refusal.message())
