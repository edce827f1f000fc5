"""Wake-ups from other processes, by Redis pub/sub on a connection of their own."""

import asyncio
from collections.abc import Callable

import structlog
from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import RedisError

from pegboard.server.store.contract import Wake
from pegboard.server.store.followers import Followers
from pegboard.server.store.redis_pipeline import packed

log = structlog.get_logger()

_RETRY_SECONDS = 0.25
_PING_SECONDS = 5


class Wakeups:
    def __init__(self, pool: ConnectionPool, sharded_as: bytes | None = None) -> None:
        """In a cluster, `sharded_as` is what this process signs its own appends with."""
        self._pool = pool
        self._own_signature = sharded_as
        self._sharded = "S" if sharded_as else ""
        self._changed = asyncio.Event()
        self._to_review: set[str] = set()
        self._followers = Followers(self._review)
        self._asked: set[str] = set()
        self.subscribed: set[str] = set()
        """The channels on which Redis is sure to be counting this process as a subscriber."""
        self._task = asyncio.create_task(self._keep_listening())

    def follow(self, channel: str, wake: Wake) -> Callable[[], None]:
        return self._followers.add(channel, wake)

    async def close(self) -> None:
        self._task.cancel()
        await asyncio.wait([self._task])

    def _review(self, channel: str) -> None:
        self._to_review.add(channel)
        self._changed.set()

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
                self._to_review = set(self._followers.names)
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _keep_subscribed(self, connection: Connection) -> None:
        while True:
            self._changed.clear()
            channels, self._to_review = self._to_review, set()
            wanted = {channel for channel in channels if channel in self._followers.names}
            new, old = wanted - self._asked, (channels - wanted) & self._asked
            self._asked ^= new | old
            self.subscribed -= old
            # One command each, because a cluster refuses one that spans two slots.
            commands = [(f"{self._sharded}SUBSCRIBE", channel) for channel in new]
            commands += [(f"{self._sharded}UNSUBSCRIBE", channel) for channel in old]
            if commands:
                await connection.send_packed_command(packed(commands))
            try:
                async with asyncio.timeout(_PING_SECONDS):
                    await self._changed.wait()
            except TimeoutError:
                await connection.send_command("PING")

    async def _listen(self, connection: Connection) -> None:
        while True:
            async with asyncio.timeout(3 * _PING_SECONDS):
                reply = await connection.read_response(timeout=float("inf"))
            match reply:
                case [b"message" | b"smessage", name, writer] if writer != self._own_signature:
                    self._followers.wake(name.decode())
                case [b"subscribe" | b"ssubscribe", name, _] if name.decode() in self._asked:
                    self.subscribed.add(name.decode())
                    # For whatever happened before the subscription took effect.
                    self._followers.wake(name.decode())
                case [b"sunsubscribe", name, _] if name.decode() in self.subscribed:
                    # Its slot has moved. Reading shows where to, and it may yet come back.
                    self.subscribed.remove(channel := name.decode())
                    self._asked.remove(channel)
                    self._review(channel)
                    self._followers.wake(channel)
