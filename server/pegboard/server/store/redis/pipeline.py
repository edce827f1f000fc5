"""Sending a batch of commands down one connection.

This uses redis-py's connection but not its pipeline, which costs more than twice the CPU. The
figures are in docs/benchmarks.md.
"""

from collections.abc import Iterable
from typing import Any

import hiredis
from redis.asyncio import Connection
from redis.exceptions import NoScriptError, ResponseError

from pegboard.server.store.contract import StoreUnavailable
from pegboard.server.store.redis import scripts

Command = tuple[Any, ...]


class Refused(StoreUnavailable):
    """Redis answered with an error: it is full or read-only, or the key is on another node."""

    def __init__(self, reply: ResponseError) -> None:
        super().__init__(f"Redis: {reply}")
        self.reply = reply


async def send(connection: Connection, commands: Iterable[Command]) -> None:
    packed = b"".join([hiredis.pack_command(command) for command in commands])
    await connection.send_packed_command(packed, check_health=False)


async def exchange(connection: Connection, commands: list[Command]) -> list[Any]:
    """Each command's reply, or its `Refused`. Every command must be safe to repeat."""
    replies = await _exchange(connection, commands)
    if any(isinstance(each.reply, NoScriptError) for each in replies if type(each) is Refused):
        await _exchange(connection, [("SCRIPT", "LOAD", script.source) for script in scripts.ALL])
        return await _exchange(connection, commands)
    return replies


async def _exchange(connection: Connection, commands: list[Command]) -> list[Any]:
    await send(connection, commands)
    replies: list[Any] = []
    for _ in commands:
        try:
            replies.append(await connection.read_response())
        except ResponseError as error:
            replies.append(Refused(error))
    return replies
