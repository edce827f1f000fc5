"""One Redis process, and the plain way to use it: as the whole store."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Protocol

from redis.asyncio import ConnectionPool

from pegboard.server.store import redis_scripts as scripts
from pegboard.server.store.batching import Batcher
from pegboard.server.store.contract import Wake
from pegboard.server.store.redis_pipeline import Command, Pipeline
from pegboard.server.store.redis_wakeups import Wakeups

TIMEOUT_SECONDS = 3


class Node:
    def __init__(self, pool: ConnectionPool) -> None:
        self.pool = pool
        settings = pool.connection_kwargs
        self.host: str = settings.get("host", "localhost")
        self.address: str = settings.get("path") or f"{self.host}:{settings.get('port', 6379)}"
        self._pipeline = Pipeline(pool, TIMEOUT_SECONDS)
        self._batcher: Batcher[Command] = Batcher(self._pipeline.run)

    def do(self, command: Command) -> asyncio.Future[Any]:
        return self._batcher.submit(command)

    async def scan(self, pattern: str) -> AsyncIterator[bytes]:
        cursor = None
        while cursor != b"0":
            cursor, keys = await self.do(("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000))
            for key in keys:
                yield key

    async def close(self) -> None:
        await self._batcher.close()
        await self._pipeline.close()


class Nodes(Protocol):
    """All that differs between one Redis and a cluster."""

    append_script: scripts.Script
    publish: str

    def do(self, slot: int, command: Command, /) -> Awaitable[Any]: ...

    def primaries(self) -> list[Node]: ...

    def scan(self, pattern: str) -> AsyncIterator[bytes]: ...

    def follow(self, slot: int, channel: str, wake: Wake, /) -> Callable[[], None]: ...

    def writer(self, channel: str) -> int | bytes:
        """What the append script needs, to spare a process the news of its own append."""

    async def probe(self) -> None: ...

    async def close(self) -> None: ...


class LoneNode:
    append_script = scripts.APPEND
    publish = "PUBLISH"

    def __init__(self, node: Node) -> None:
        self._node = node
        self._wakeups = Wakeups(node.pool)

    def do(self, _slot: int, command: Command, /) -> Awaitable[Any]:
        return self._node.do(command)

    def primaries(self) -> list[Node]:
        return [self._node]

    def scan(self, pattern: str) -> AsyncIterator[bytes]:
        return self._node.scan(pattern)

    def follow(self, _slot: int, channel: str, wake: Wake, /) -> Callable[[], None]:
        return self._wakeups.follow(channel, wake)

    def writer(self, channel: str) -> int:
        return int(channel in self._wakeups.subscribed)

    async def probe(self) -> None:
        pass

    async def close(self) -> None:
        await self._wakeups.close()
        await self._node.close()
