"""A ladder's log with its ratings, and the log of a version's samples."""

import asyncio

from pegboard.server.common.background import Now
from pegboard.server.ladders.fitting import Fit, Games
from pegboard.server.ladders.kinds import LADDER, SAMPLES
from pegboard.server.ladders.ladder import Ladder, not_found
from pegboard.server.ladders.log_pb2 import LadderEntry, Sample
from pegboard.server.store import Entry, Store
from pegboard.server.store.log import Log


class LadderLog(Log[Ladder, LadderEntry]):
    kind = LADDER

    def __init__(self, id_: str, store: Store, now: Now) -> None:
        super().__init__(id_, store, now)
        self._fit, self._fitted_to = Fit(), (0, 0)
        self._fitting = asyncio.Lock()

    def fold(self, ladder: Ladder | None, entry: Entry) -> Ladder:
        stored = LadderEntry.FromString(entry.data)
        ladder = ladder or Ladder(self.id, stored.code)
        ladder.apply(stored)
        return ladder

    def when_empty(self) -> Ladder:
        raise not_found()

    def entry_for(self, change: LadderEntry) -> Entry:
        change.time_ms = int(self._now() * 1000)
        return super().entry_for(change)

    def due_after(self, change: LadderEntry) -> None:
        return None

    async def fit(self) -> Fit:
        async with self._fitting:
            if (now := (len(self.state.reported), len(self.state.removed))) != self._fitted_to:
                self._fit = await asyncio.to_thread(Games(self.state).fit, self._fit)
                self._fitted_to = now
            return self._fit


class SampleLog(Log[list[Sample], Sample]):
    kind = SAMPLES

    def fold(self, samples: list[Sample] | None, entry: Entry) -> list[Sample]:
        return [*(samples or ()), Sample.FromString(entry.data)]

    def when_empty(self) -> list[Sample]:
        return []

    def due_after(self, change: Sample) -> None:
        return None
