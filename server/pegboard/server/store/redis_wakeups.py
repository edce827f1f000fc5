"""Wake-ups from other processes, by Redis pub/sub on a connection of their own."""

import asyncio
from collections.abc import Callable

import structlog
from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import RedisError

from pegboard.server.store.contract import Wake
from pegboard.server.store.followers import Followers

log = structlog.get_logger()

_RETRY_SECONDS = 0.25
_PING_SECONDS = 5


class Wakeups:
    def __init__(self, pool: ConnectionPool) -> None:
        self._pool = pool
        self._changed = asyncio.Event()
        self._followers = Followers(self._changed.set)
        self._asked: set[str] = set()
        self.subscribed: set[str] = set()
        """The channels on which Redis is sure to be counting this process as a subscriber."""
        self._task = asyncio.create_task(self._keep_listening())

    def follow(self, channel: str, wake: Wake) -> Callable[[], None]:
        return self._followers.add(channel, wake)

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    async def _keep_listening(self) -> None:
        while True:
            connection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            try:
                await connection.connect()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._keep_subscribed(connection))
                    tasks.create_task(self._listen(connection))
            except* (RedisError, OSError) as errors:
                log.debug("wakeups_interrupted", error=str(errors.exceptions[0]))
            finally:
                self._asked.clear()
                self.subscribed.clear()
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _keep_subscribed(self, connection: Connection) -> None:
        while True:
            self._changed.clear()
            wanted = set(self._followers.names)
            new, old = wanted - self._asked, self._asked - wanted
            self._asked = wanted
            self.subscribed -= old
            if new:
                await connection.send_command("SUBSCRIBE", *new)
            if old:
                await connection.send_command("UNSUBSCRIBE", *old)
            try:
                await asyncio.wait_for(self._changed.wait(), _PING_SECONDS)
            except TimeoutError:
                await connection.send_command("PING")

    async def _listen(self, connection: Connection) -> None:
        while True:
            async with asyncio.timeout(3 * _PING_SECONDS):
                reply = await connection.read_response(timeout=float("inf"))
            if not isinstance(reply, list) or reply[0] not in (b"message", b"subscribe"):
                continue
            channel = reply[1].decode()
            if reply[0] == b"subscribe" and channel in self._asked:
                self.subscribed.add(channel)
            # A new subscription wakes too, for whatever happened before it took effect.
            self._followers.wake(channel)
