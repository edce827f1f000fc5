"""Sending a batch of commands down one connection.

redis-py's own pipeline packs each command in Python, sets a timer for each reply, and retries ten
times before it reports an outage. This uses its connection, and does without those.
"""

import asyncio
from collections.abc import Iterable
from typing import Any

import hiredis
from redis.asyncio import ConnectionPool
from redis.exceptions import ConnectionError as RedisConnectionError
from redis.exceptions import NoScriptError, RedisError, ResponseError

from pegboard.server.store.contract import StoreUnavailable
from pegboard.server.store.redis import scripts

Command = tuple[Any, ...]


def packed(commands: Iterable[Command]) -> bytes:
    return b"".join([hiredis.pack_command(command) for command in commands])


class Refused(StoreUnavailable):
    """Redis answered with an error: it is full or read-only, or the key is on another node."""

    def __init__(self, reply: ResponseError) -> None:
        super().__init__(f"Redis: {reply}")
        self.reply = reply


class Pipeline:
    def __init__(self, pool: ConnectionPool, timeout: float) -> None:
        self._connection = pool.make_connection()  # type: ignore[no-untyped-call]
        self._timeout = timeout
        self.times_closed = 0

    async def run(self, commands: list[Command]) -> list[Any]:
        """Each command's reply, or its `Refused`."""
        try:
            async with asyncio.timeout(self._timeout):
                try:
                    replies = await self._exchange(commands)
                except RedisConnectionError:
                    # Redis may have closed an idle connection. Every command is safe to repeat.
                    await self.close()
                    replies = await self._exchange(commands)
                if any(isinstance(reply, NoScriptError) for reply in replies):
                    replies = await self._load_scripts_and_repeat(commands, replies)
        except (RedisError, OSError) as error:
            await self.close()
            raise StoreUnavailable(f"Redis: {str(error) or 'no answer in time'}") from error
        return [Refused(reply) if isinstance(reply, ResponseError) else reply for reply in replies]

    async def close(self) -> None:
        self.times_closed += 1
        await self._connection.disconnect(nowait=True)

    async def _load_scripts_and_repeat(
        self, commands: list[Command], replies: list[Any]
    ) -> list[Any]:
        await self._exchange([("SCRIPT", "LOAD", script.source) for script in scripts.ALL])
        missed = [n for n, reply in enumerate(replies) if isinstance(reply, NoScriptError)]
        again = await self._exchange([commands[n] for n in missed])
        for n, reply in zip(missed, again, strict=True):
            replies[n] = reply
        return replies

    async def _exchange(self, commands: list[Command]) -> list[Any]:
        await self._connection.send_packed_command(packed(commands), check_health=False)
        replies: list[Any] = []
        for _ in commands:
            try:
                replies.append(await self._connection.read_response())
            except ResponseError as error:
                replies.append(error)
        return replies
