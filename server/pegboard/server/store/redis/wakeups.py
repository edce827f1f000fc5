"""Wake-ups from other processes, by Redis pub/sub on a connection of their own."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from contextvars import Context

import structlog
from redis.asyncio import Connection, ConnectionPool
from redis.exceptions import RedisError

from pegboard.server.store.contract import StoreUnavailable, Wake
from pegboard.server.store.followers import Followers
from pegboard.server.store.redis.pipeline import Command, send

log = structlog.get_logger()

_RETRY_SECONDS = 0.25


class Wakeups:
    def __init__(
        self,
        pool: ConnectionPool,
        sharded_as: bytes | None = None,
        before_leaving: Callable[[], Awaitable[object]] | None = None,
        on_interruption: Callable[[Exception], None] = lambda _: None,
    ) -> None:
        """In a cluster, `sharded_as` is what this process signs its own appends with.

        `before_leaving` waits for the appends that count on this process being subscribed.
        """
        self._pool = pool
        self._before_leaving = before_leaving
        self._on_interruption = on_interruption
        self._own_signature = sharded_as
        self._sharded = "S" if sharded_as else ""
        self._changed = asyncio.Event()
        self._to_review: set[str] = set()
        self._followers = Followers(self._review)
        self._asked: set[str] = set()
        self.subscribed: set[str] = set()
        """The channels on which Redis is sure to be counting this process as a subscriber."""
        self._pong: asyncio.Future[bool] | None = None
        """For those who probe: whether Redis answered the ping, before the connection failed."""
        self._owes_ping = False
        self._task = asyncio.create_task(self._keep_listening())

    def follow(self, channel: str, wake: Wake) -> Callable[[], None]:
        return self._followers.add(channel, wake)

    async def probe(self, seconds: float) -> None:
        """Raise `StoreUnavailable` unless wake-ups get through. A silent connection is replaced."""
        if (pong := self._pong) is None:
            pong = self._pong = asyncio.get_running_loop().create_future()
            self._owes_ping = True
            self._changed.set()
        await asyncio.wait([pong], timeout=seconds)
        if not pong.done():
            self._settle_ping(is_answered=False)
            self.reconnect()
        if not pong.result():
            raise StoreUnavailable("Redis: the connection for wake-ups does not answer.")

    def reconnect(self) -> None:
        if not self._task.cancelling() and self._task.cancel():  # unless it has been closed
            self._task = asyncio.create_task(self._listen_after(self._task), context=Context())

    async def close(self) -> None:
        self._settle_ping(is_answered=False)
        self._task.cancel()
        await asyncio.wait([self._task])

    def _settle_ping(self, *, is_answered: bool) -> None:
        if self._pong:
            self._pong.set_result(is_answered)
        self._pong, self._owes_ping = None, False

    async def _listen_after(self, cancelled: asyncio.Task[None]) -> None:
        await asyncio.wait([cancelled])
        await self._keep_listening()

    def _review(self, channel: str) -> None:
        self._to_review.add(channel)
        self._changed.set()

    async def _keep_listening(self) -> None:
        while True:
            connection = self._pool.make_connection()  # type: ignore[no-untyped-call]
            try:
                await connection.connect()
                await self._use_until_it_fails(connection)
            except (RedisError, OSError) as error:
                log.debug("wakeups_interrupted", error=str(error))
                self._settle_ping(is_answered=False)
                self._on_interruption(error)
            finally:
                self._owes_ping = self._pong is not None  # on the connection that replaces this
                self._asked.clear()
                self.subscribed.clear()
                self._to_review = set(self._followers.names)
                await connection.disconnect(nowait=True)
            await asyncio.sleep(_RETRY_SECONDS)

    async def _use_until_it_fails(self, connection: Connection) -> None:
        # Not a TaskGroup: before Python 3.13, one whose task fails can lose our cancellation,
        # and leaves its own counted in `cancelling()`.
        halves = [
            asyncio.create_task(self._keep_subscribed(connection)),
            asyncio.create_task(self._listen(connection)),
        ]
        try:
            failed, _ = await asyncio.wait(halves, return_when=asyncio.FIRST_COMPLETED)
            failed.pop().result()
        finally:
            for half in halves:
                half.cancel()
            await asyncio.gather(*halves, return_exceptions=True)

    async def _keep_subscribed(self, connection: Connection) -> None:
        while True:
            self._changed.clear()
            channels, self._to_review = self._to_review, set()
            wanted = {channel for channel in channels if channel in self._followers.names}
            new, old = wanted - self._asked, (channels - wanted) & self._asked
            self._asked ^= new | old
            self.subscribed -= old
            # One command each, because a cluster refuses one that spans two slots.
            commands: list[Command] = [(f"{self._sharded}SUBSCRIBE", channel) for channel in new]
            if self._owes_ping:
                self._owes_ping = False
                commands.append(("PING",))
            if commands:
                await send(connection, commands)
            if old:
                await self._leave(connection, old)
            await self._changed.wait()

    async def _leave(self, connection: Connection, channels: set[str]) -> None:
        if self._before_leaving:
            with suppress(StoreUnavailable):
                await self._before_leaving()
        commands = [(f"{self._sharded}UNSUBSCRIBE", channel) for channel in channels]
        await send(connection, commands)

    async def _listen(self, connection: Connection) -> None:
        while True:
            match await connection.read_response(timeout=float("inf")):
                case b"PONG" | [b"pong", _]:  # the second, while it has a subscription
                    self._settle_ping(is_answered=True)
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
