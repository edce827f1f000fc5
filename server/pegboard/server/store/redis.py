"""The real store: any number of server processes on one Redis."""

from __future__ import annotations

import asyncio
import zlib
from collections.abc import AsyncIterator, Callable
from typing import Any

import structlog
from redis.asyncio import ConnectionPool
from redis.exceptions import RedisError

from pegboard.server.store import packing
from pegboard.server.store import redis_scripts as scripts
from pegboard.server.store.batching import Batcher
from pegboard.server.store.contract import (
    FORMAT,
    ID_SIZE,
    Entry,
    Head,
    Store,
    StoreError,
    StoreUnavailable,
    Wake,
    check_format,
)
from pegboard.server.store.redis_pipeline import Command, Pipeline
from pegboard.server.store.redis_scripts import Script
from pegboard.server.store.redis_wakeups import Wakeups

_log = structlog.get_logger()

SHARDS = 32
"""A log shares one of this many hash tags with its due time. It is part of the stored format."""

_TIMEOUT_SECONDS = 3
_DUE_KEYS = [f"pegboard:{{{shard}}}:due" for shard in range(SHARDS)]


class RedisStore(Store):
    def __init__(self, pool: ConnectionPool) -> None:
        self._pipeline = Pipeline(pool, _TIMEOUT_SECONDS)
        self._batcher: Batcher[Command] = Batcher(self._pipeline.run)
        self._wakeups = Wakeups(pool)
        # Channels are shared by all of a Redis's databases.
        self._channels = f"pegboard:{pool.connection_kwargs.get('db', 0)}:"

    @staticmethod
    async def open(url: str, shown_as: str) -> RedisStore:
        try:
            pool = ConnectionPool.from_url(
                url, protocol=2, socket_timeout=None, socket_connect_timeout=_TIMEOUT_SECONDS
            )
            store = RedisStore(pool)
        except (ValueError, TypeError, RedisError) as error:
            raise StoreError(f"{shown_as} is not a Redis address: {error}") from None
        try:
            if not (found := await store._do("GET", "pegboard:format")):
                await store._do("SET", "pegboard:format", FORMAT, "NX")
            elif not found.isdigit():
                raise StoreError(f"{shown_as} has another program's data. Give another --store.")
            check_format(int(found or FORMAT), shown_as)
            await store._warn_of_risks()
        except BaseException as error:
            await store.close()
            if isinstance(error, StoreUnavailable):
                raise StoreError(
                    f"Cannot use Redis at {shown_as}. Start it, or give another --store.\n{error}"
                ) from None
            raise
        return store

    async def append(self, log: str, head: Head, entry: Entry, due: float | None = None) -> bool:
        channel = self._channels + log
        own_followers = int(channel in self._wakeups.subscribed)
        values = entry.id + entry.data, _or_blank(due), channel, own_followers
        return bool(await self._write(scripts.APPEND, log, head, *values))

    async def set_due(self, log: str, head: Head, due: float | None) -> bool:
        return bool(await self._write(scripts.SET_DUE, log, head, _or_blank(due)))

    async def read(self, log: str, start: int = 0) -> list[Entry]:
        found = await self._do("EVALSHA", scripts.READ.sha, 1, _keys(log)[0], start)
        if isinstance(found, bytes):
            return packing.unpack(found)[start:]
        return [Entry(value[:ID_SIZE], value[ID_SIZE:]) for value in found]

    async def pack(self, log: str, head: Head) -> bool:
        entries = await self.read(log)
        if not entries or Head(len(entries), entries[-1].id) != head:
            return False
        return bool(await self._write(scripts.PACK, log, head, packing.pack(entries)))

    async def delete(self, log: str, head: Head | None = None) -> None:
        await self._write(scripts.DELETE, log, head or Head(-1, b""))

    async def logs(self) -> AsyncIterator[str]:
        cursor = None
        while cursor != b"0":
            pattern = "pegboard:{*}:log:*"
            cursor, keys = await self._do("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000)
            for key in keys:
                yield key.decode().split(":", 3)[3]

    async def claim(self, now: float, lease: float) -> list[str]:
        claims = [self._do("EVALSHA", scripts.CLAIM.sha, 1, k, now, now + lease) for k in _DUE_KEYS]
        return [name.decode() for names in await asyncio.gather(*claims) for name in names]

    async def index_put(self, index: str, member: str, score: float | None) -> None:
        values = member, _or_blank(score), self._channels + index
        await self._do("EVALSHA", scripts.INDEX_PUT.sha, 1, f"pegboard:index:{index}", *values)

    async def index_page(
        self, index: str, limit: int | None = None, after: tuple[str, float] | None = None
    ) -> list[tuple[str, float]]:
        async def between(highest: str | float, lowest: str | float, most: int) -> list[Any]:
            command = "ZREVRANGEBYSCORE", f"pegboard:index:{index}", highest, lowest
            flat = await self._do(*command, "WITHSCORES", "LIMIT", 0, most)
            return [(m.decode(), float(s)) for m, s in zip(flat[::2], flat[1::2], strict=True)]

        most = -1 if limit is None else limit
        if after is None:
            return await between("+inf", "-inf", most)
        member, score = after
        tied, lower = await asyncio.gather(
            between(score, score, -1), between(f"({score!r}", "-inf", most)
        )
        return [*[row for row in tied if row[0] < member], *lower][:limit]

    def follow(self, name: str, wake: Wake) -> Callable[[], None]:
        return self._wakeups.follow(self._channels + name, wake)

    async def close(self) -> None:
        await self._wakeups.close()
        await self._batcher.close()
        await self._pipeline.close()

    async def _warn_of_risks(self) -> None:
        try:
            lines = (await self._do("INFO")).decode(errors="replace").split()
        except StoreUnavailable:  # a hosted Redis may not allow it
            return
        if "aof_enabled:0" in lines:
            _log.warning("redis_may_lose_games", advice="Set appendonly to yes.")
        if "maxmemory:0" not in lines and "maxmemory_policy:noeviction" not in lines:
            _log.warning("redis_may_evict_games", advice="Set maxmemory-policy to noeviction.")

    def _write(
        self, script: Script, log: str, head: Head, *values: str | bytes | float
    ) -> asyncio.Future[Any]:
        return self._batcher.submit(("EVALSHA", script.sha, 2, *_keys(log), log, *head, *values))

    def _do(self, *command: str | bytes | float) -> asyncio.Future[Any]:
        return self._batcher.submit(command)


def _keys(log: str) -> tuple[str, str]:
    shard = zlib.crc32(log.encode()) % SHARDS
    return f"pegboard:{{{shard}}}:log:{log}", _DUE_KEYS[shard]


def _or_blank(number: float | None) -> float | str:
    return "" if number is None else number
