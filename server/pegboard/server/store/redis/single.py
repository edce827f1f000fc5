"""One Redis as the whole store, and what a cluster must offer in its place."""

from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, Protocol

from pegboard.server.store.contract import Wake
from pegboard.server.store.redis import scripts
from pegboard.server.store.redis.node import TIMEOUT_SECONDS, Kind, Node
from pegboard.server.store.redis.pipeline import Command
from pegboard.server.store.redis.wakeups import Wakeups


class Nodes(Protocol):
    """All that differs between one Redis and a cluster."""

    append_script: scripts.Script
    publish: str

    def do(self, slot: int, command: Command, kind: Kind = Kind.PLAIN, /) -> Awaitable[Any]: ...

    def scan(self, pattern: str) -> AsyncIterator[bytes]: ...

    def follow(self, slot: int, channel: str, wake: Wake, /) -> Callable[[], None]: ...

    def writer(self, channel: str) -> int | bytes:
        """What the append script needs, so that it does not wake the process that appends."""

    async def probe(self) -> None: ...

    async def close(self) -> None: ...


class SingleRedis:
    append_script = scripts.APPEND
    publish = "PUBLISH"

    def __init__(self, node: Node) -> None:
        self._node = node
        # An append still on its way would take another process's subscription for this one's.
        self._wakeups = Wakeups(node.pool, before_leaving=lambda: node.do(("PING",)))
        node.on_reconnect = self._wakeups.reconnect

    def do(self, _slot: int, command: Command, kind: Kind = Kind.PLAIN, /) -> Awaitable[Any]:
        return self._node.do(command, kind)

    def scan(self, pattern: str) -> AsyncIterator[bytes]:
        return self._node.scan(pattern)

    def follow(self, _slot: int, channel: str, wake: Wake, /) -> Callable[[], None]:
        return self._wakeups.follow(channel, wake)

    def writer(self, channel: str) -> int:
        return int(channel in self._wakeups.subscribed)

    async def probe(self) -> None:
        """A heartbeat's own write already shows whether this one node takes and confirms writes."""
        await self._wakeups.probe(TIMEOUT_SECONDS)

    async def close(self) -> None:
        await self._wakeups.close()
        await self._node.close()
