"""One Redis process, and the plain way to use it: as the whole store."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Protocol

from redis.asyncio import ConnectionPool

from pegboard.server.store.batching import Batcher
from pegboard.server.store.contract import Wake
from pegboard.server.store.redis import scripts as scripts
from pegboard.server.store.redis.pipeline import Command, Pipeline, Refused
from pegboard.server.store.redis.shards import Shard
from pegboard.server.store.redis.wakeups import Wakeups

TIMEOUT_SECONDS = 3


class Node:
    def __init__(self, pool: ConnectionPool) -> None:
        self.pool = pool
        settings = pool.connection_kwargs
        self.host: str = settings.get("host", "localhost")
        self.address: str = settings.get("path") or f"{self.host}:{settings.get('port', 6379)}"
        self._pipeline = Pipeline(pool, TIMEOUT_SECONDS)
        self._batcher: Batcher[Command] = Batcher(self._run)
        self._times_closed = 0
        self.on_moving: Callable[[], None] = lambda: None
        """Called when its address may have come to lead to another process."""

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

    async def _run(self, commands: list[Command]) -> list[Any]:
        """A hosted Redis fails over by moving its name, and leaves us with the old primary."""
        replies = await self._pipeline.run(commands)
        # By its words, because before Redis 7 a script's error has lost its kind.
        if any(type(reply) is Refused and "read only replica" in str(reply) for reply in replies):
            await self._pipeline.close()
        elif self._times_closed != self._pipeline.times_closed:
            self._times_closed = self._pipeline.times_closed
            self.on_moving()
        return replies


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

    def replication(self, shard: Shard, /) -> Callable[[], Awaitable[Any]] | None:
        """How to wait for the replicas of the shard's present primary. Ask before the command.

        None if the store can only go back as a whole, so that its logs always agree.
        """

    async def probe(self) -> None: ...

    async def close(self) -> None: ...


class LoneNode:
    append_script = scripts.APPEND
    publish = "PUBLISH"

    def __init__(self, node: Node) -> None:
        self._node = node
        # An append still on its way would take another process's subscription for this one's.
        self._wakeups = Wakeups(node.pool, before_leaving=lambda: node.do(("PING",)))
        node.on_moving = self._wakeups.reconnect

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

    def replication(self, _shard: Shard, /) -> None:
        return None

    async def probe(self) -> None:
        await self._wakeups.probe(TIMEOUT_SECONDS)

    async def close(self) -> None:
        await self._wakeups.close()
        await self._node.close()
