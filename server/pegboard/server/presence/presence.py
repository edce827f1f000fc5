"""Who is online.

A process writes only when a player comes or goes, so those who stay cost the store nothing. It also
says that it is alive, and the rows of one that has fallen silent count for nothing.

It does not use store/heartbeats.py for that, which gives a process up after two seconds to protect
the clocks. Here a short stall would then end the invitations of players who are still connected.
"""

import asyncio
import secrets
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from pegboard.server.common.background import Now
from pegboard.server.players.player import HOUSE_BY_ID
from pegboard.server.presence.kinds import ONLINE, PRESENCE, PROCESSES
from pegboard.server.store import Store, StoreUnavailable

TICK_SECONDS = 1
_AFTER_A_CALL = 30
_AFTER_A_STREAM = 5
_BETWEEN_BEATS = 10
_SILENT = 30
_AT_ONCE = 100


class Presence:
    def __init__(self, store: Store, now: Now) -> None:
        self._store, self._now = store, now
        self._process = secrets.token_hex(6)
        self._beaten_at = now()
        self._has_beaten = False
        self._streams: Counter[str] = Counter()
        self._until: dict[str, float] = {}
        """For those with no stream."""
        self._stored: set[str] = set()

    async def note_call(self, player_id: str) -> None:
        if player_id not in self._streams:
            self._until[player_id] = self._now() + _AFTER_A_CALL
        if player_id not in self._stored:
            with suppress(StoreUnavailable):
                await self._store_as(player_id, is_online=True)

    @contextmanager
    def streaming(self, player_id: str) -> Iterator[None]:
        self._streams[player_id] += 1
        self._until.pop(player_id, None)
        try:
            yield
        finally:
            self._streams[player_id] -= 1
            if not self._streams[player_id]:
                del self._streams[player_id]
                self._until[player_id] = self._now() + _AFTER_A_STREAM

    async def is_online(self, player_id: str) -> bool:
        if player_id in HOUSE_BY_ID or self._is_here(player_id):
            return True
        rows = await self._store.index_page(PRESENCE.of(player_id))
        others = {process for process, _ in rows} - {self._process}
        return bool(others and others & await self._live_processes())

    async def everyone(self) -> set[str]:
        live = await self._live_processes() - {self._process}
        rows = [member.split() for member, _ in await self._store.index_page(ONLINE)]
        here = filter(self._is_here, [*self._streams, *self._until])
        return {*here, *[player_id for player_id, process in rows if process in live]}

    async def tick(self) -> None:
        if not self._has_beaten or abs(self._now() - self._beaten_at) >= _BETWEEN_BEATS:
            await self._beat()
        self._until = {id_: until for id_, until in self._until.items() if self._is_here(id_)}
        changed = list(self._stored.symmetric_difference([*self._streams, *self._until]))
        for start in range(0, len(changed), _AT_ONCE):
            some = changed[start : start + _AT_ONCE]
            await asyncio.gather(
                *[self._store_as(id_, is_online=self._is_here(id_)) for id_ in some]
            )

    async def erase(self, player_id: str) -> None:
        self._until.pop(player_id, None)
        await self._store_as(player_id, is_online=False)

    def _is_here(self, player_id: str) -> bool:
        left = self._until.get(player_id, 0) - self._now()
        return player_id in self._streams or 0 < left <= _AFTER_A_CALL

    async def _beat(self) -> None:
        if abs(self._now() - self._beaten_at) > _SILENT - _BETWEEN_BEATS:
            # Another process may be removing its rows, so they are written again under a new name.
            self._process, self._stored = secrets.token_hex(6), set()
        now = self._now()
        await self._store.index_put(PROCESSES, self._process, now)
        self._beaten_at, self._has_beaten = now, True
        for process, beat in await self._store.index_page(PROCESSES):
            if abs(now - beat) > _SILENT:
                await self._remove(process)

    async def _remove(self, process: str) -> None:
        for member, _ in await self._store.index_page(ONLINE):
            if member.endswith(process):
                await self._store.index_put(PRESENCE.of(member.split()[0]), process, None)
                await self._store.index_put(ONLINE, member, None)
        await self._store.index_put(PROCESSES, process, None)

    async def _live_processes(self) -> set[str]:
        beats = await self._store.index_page(PROCESSES)
        # If the clock has just jumped, the others have had no time to beat again.
        has_jumped = abs(self._now() - self._beaten_at) > _SILENT
        return {process for process, beat in beats if has_jumped or self._now() - beat <= _SILENT}

    async def _store_as(self, player_id: str, *, is_online: bool) -> None:
        """If they come or go meanwhile, the next tick puts that right."""
        process, score = self._process, self._now() if is_online else None
        await asyncio.gather(
            self._store.index_put(ONLINE, f"{player_id} {process}", score),
            self._store.index_put(PRESENCE.of(player_id), process, score),
        )
        if is_online and process == self._process:
            self._stored.add(player_id)
        else:
            self._stored.discard(player_id)
