"""Nobody loses on time because a server was away.

Every process keeps its heartbeat in one index, beside the time at which the last lapse in any of
them was noticed: a kill, a restart, a store outage, a sleeping laptop, or a change to the
machine's clock in either direction.
"""

import asyncio
import secrets
from collections.abc import Sequence

import structlog

from pegboard.server.common import metrics
from pegboard.server.common.background import Now
from pegboard.server.store import Store, StoreUnavailable
from pegboard.server.store.contract import HEARTBEATS, StoreEmptied
from pegboard.server.store.kinds import Kind

log = structlog.get_logger()

BEAT_SECONDS = 1
LAPSE_SECONDS = 2

_LAPSE = "lapse"
_EMPTIED = "the store has been emptied: restore a backup, and restart the server"


class ServerHeartbeats:
    def __init__(self, store: Store, now: Now, timed: Sequence[Kind] = ()) -> None:
        """Logs of the `timed` kinds are all made due at once if the clock is set back."""
        self._store = store
        self._timed = timed
        self._now = now
        self._process = secrets.token_hex(8)
        self._own_beat = 0.0
        self._oldest_beat = 0.0
        self._last_lapse = 0.0
        self._was_whole = True
        self.store_problem: str | None = None
        """Why the store cannot be used. Anyone may be shown it, so it names no address."""

    @property
    def store_answers(self) -> bool:
        return self.store_problem is None

    def lapsed_since(self, moment: float) -> bool:
        """Whether any server is known to have been away since then."""
        return self._last_lapse > moment or self._is_stale(self._own_beat)

    def all_heard_after(self, moment: float) -> bool:
        """Whether every server has since been heard from, or counted as a lapse."""
        return self._oldest_beat >= moment

    async def beat(self) -> None:
        try:
            await self._beat()
        except StoreUnavailable as error:
            is_emptied = isinstance(error, StoreEmptied)
            problem = _EMPTIED if is_emptied else "the store does not answer"
            if problem != self.store_problem:
                metrics.STORE_OUTAGES.inc()
                log.warning("store_unavailable", cause=str(error))
            self._own_beat, self.store_problem = 0, problem
        else:
            if not self.store_answers:
                log.info("store_available")
            self.store_problem = None

    async def _beat(self) -> None:
        # A lapse is always stored before the beat or the removal that would hide it.
        now, was_whole = self._now(), self._was_whole
        if abs(now - self._own_beat) > LAPSE_SECONDS:
            await self._store_is_whole()
            await self._come_back(now)
        elif not await self._store_is_whole() or not was_whole:  # it lasted until now
            await self._store.index_put(HEARTBEATS, _LAPSE, now)

        _, page = await asyncio.gather(  # together, so that they share one trip to the store
            self._store.index_put(HEARTBEATS, self._process, now),
            self._store.index_page(HEARTBEATS),
        )
        beats = dict(page)
        last_lapse = beats.pop(_LAPSE, now)
        if is_in_the_future(max(last_lapse, self._last_lapse), self._now()):
            last_lapse = self._last_lapse = self._now()
            await self._store.index_put(HEARTBEATS, _LAPSE, last_lapse)
        for process, beat in list(beats.items()):
            if process != self._process and self._is_stale(beat):
                last_lapse = self._now()
                await self._store.index_put(HEARTBEATS, _LAPSE, last_lapse)
                await self._store.index_put(HEARTBEATS, process, None)
                del beats[process]
        # A write that was held up on its way can put an older lapse back.
        self._own_beat, self._last_lapse = now, max(last_lapse, self._last_lapse)
        self._oldest_beat = min(beats.values(), default=0)

    async def _come_back(self, now: float) -> None:
        """Under a new name, since another process may be about to remove the old one as stale."""
        for _, latest in await self._store.index_page(HEARTBEATS, 1):
            if is_in_the_future(latest, self._now()):
                log.warning("clock_set_back", seconds=round(latest - now))
                for kind in self._timed:
                    await self._store.bring_forward(kind.prefix, now)
        await self._store.index_put(HEARTBEATS, _LAPSE, now)
        old_name, self._process = self._process, secrets.token_hex(8)
        await self._store.index_put(HEARTBEATS, self._process, now)
        await self._store.index_put(HEARTBEATS, old_name, None)

    async def _store_is_whole(self) -> bool:
        """It may take heartbeats while a primary refuses moves, or while no wake-ups come."""
        try:
            await self._store.probe()
        except StoreEmptied:
            raise
        except StoreUnavailable as error:
            if self._was_whole:
                log.warning("store_impaired", cause=str(error))
            self._was_whole = False
        else:
            self._was_whole = True
        return self._was_whole

    def _is_stale(self, beat: float) -> bool:
        return abs(self._now() - beat) > LAPSE_SECONDS


def is_in_the_future(stored_time: float, now: float) -> bool:
    """If so, the clock has been set back since. Servers' clocks may differ by a little."""
    return stored_time > now + LAPSE_SECONDS
