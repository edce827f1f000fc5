"""A player's results. Each entry also holds their form after it, so the log's end is enough."""

from dataclasses import dataclass, field

from pegboard.server.ratings import form as forms
from pegboard.server.ratings.kinds import RATING
from pegboard.server.ratings.log_pb2 import Form, RatingEntry, Result
from pegboard.server.store import Entry
from pegboard.server.store.log import Log


@dataclass
class Results:
    """Those of a player's results that have been read."""

    player_id: str
    form: Form
    entries: list[bytes] = field(default_factory=list)
    revisions: dict[str, int] = field(default_factory=dict)
    """The latest revision of each result, by its key."""

    @staticmethod
    def of(player_id: str) -> "Results":
        return Results(player_id, forms.new_form(player_id))

    def add(self, data: bytes) -> None:
        record = RatingEntry.FromString(data)
        self.form = record.after
        self.entries.append(data)
        self.revisions[record.result.key] = record.result.revision


class RatingLog(Log[Results, RatingEntry]):
    kind = RATING
    _has_begun_reading = False

    async def read_from(self, start: int) -> Results:
        """Skip no more than `start` entries. What has been read once is kept."""
        async with self._lock:
            if not self._has_begun_reading:
                self.skipped, self._has_begun_reading = start, True
            elif start < self.skipped:
                # It goes at least twice as far back, so that older and older results cost little.
                self.skipped = max(min(start, self.skipped - self.weight), 0)
                self._forget()
            if not self.exists:
                await self._catch_up()
        return self.state

    def fold(self, results: Results | None, entry: Entry) -> Results:
        results = results or self.when_empty()
        results.add(entry.data)
        return results

    def when_empty(self) -> Results:
        return Results.of(self.id)

    def due_after(self, change: RatingEntry) -> None:
        return None


def add_result(result: Result, results: Results, now: float) -> RatingEntry | None:
    """None if it has been counted. A later revision is a correction, and needs the whole log."""
    record = RatingEntry(time_ms=round(now * 1000), result=result)
    if result.key not in results.revisions:
        record.after.CopyFrom(forms.after(results.form, result, record.time_ms))
        return record
    if results.revisions[result.key] >= result.revision:
        return None
    log = [RatingEntry.FromString(data) for data in results.entries]
    if counted := [e.result for e in log if e.result.key == result.key and e.result.spreads]:
        record.is_correction = True
        record.result.opponent_rating = counted[0].opponent_rating
        record.result.opponent_deviation = counted[0].opponent_deviation
        record.result.opponent.CopyFrom(counted[0].opponent)
    record.after.CopyFrom(forms.refold(forms.new_form(results.player_id), [*log, record]))
    return record
