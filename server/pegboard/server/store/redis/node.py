"""One Redis process. Commands go to it in batches, and each batch waits once for its replicas."""

import asyncio
import math
import os
import time
from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

import structlog
from redis.asyncio import ConnectionPool
from redis.exceptions import AskError, RedisError, TryAgainError
from redis.exceptions import ConnectionError as RedisConnectionError

from pegboard.server.store.batching import Batcher
from pegboard.server.store.contract import StoreEmptied, StoreUnavailable
from pegboard.server.store.redis import replicas, scripts
from pegboard.server.store.redis.pipeline import Command, Refused, exchange
from pegboard.server.store.redis.shards import SHARDS, Shard

log = structlog.get_logger()

TIMEOUT_SECONDS = 3
_WAIT_MILLISECONDS = 1000
_SAVE_SECONDS = 1


class Kind(IntEnum):
    """What a command is about. The answer to any but a plain one waits for the replicas."""

    PLAIN = 0
    INDEX = 1
    LOG = 2


# How old the last inspection may be. An idle server uses only an index, for its heartbeat.
_INSPECT_SECONDS = {Kind.INDEX: 5, Kind.LOG: 0.25}


class NoAnswer(StoreUnavailable):
    """The connection failed, or Redis took too long."""


@dataclass
class Safeguards:
    """What all the nodes of one store share. A store that is only read needs no safeguard."""

    waits_for_replicas: bool = False
    notices_emptying: bool = False
    shard_ids: dict[Shard, bytes] = field(default_factory=dict)


class Node:
    def __init__(self, pool: ConnectionPool, safeguards: Safeguards) -> None:
        self.pool, self.safeguards = pool, safeguards
        settings = pool.connection_kwargs
        self.host: str = settings.get("host", "localhost")
        self.address: str = settings.get("path") or f"{self.host}:{settings.get('port', 6379)}"
        self.shards = list(SHARDS)
        """The shards whose primary it is. The first holds the keys that the safeguards use."""
        self.on_reconnect: Callable[[], None] = lambda: None
        """Called when its address may have come to lead to another process."""
        self._connection = pool.make_connection()  # type: ignore[no-untyped-call]
        self._batcher: Batcher[tuple[Command, Kind]] = Batcher(self._run)
        self._replicas = replicas.Replicas(replicas.SILENT_SECONDS)
        self._replicas_saved_at = 0.0
        self._replica_count = 0
        self._inspected_at = -math.inf
        self._has_disconnected = False

    def do(self, command: Command, kind: Kind = Kind.PLAIN) -> asyncio.Future[Any]:
        return self._batcher.submit((command, kind))

    async def scan(self, pattern: str) -> AsyncIterator[bytes]:
        cursor = None
        while cursor != b"0":
            cursor, keys = await self.do(("SCAN", cursor or 0, "MATCH", pattern, "COUNT", 1000))
            for key in keys:
                yield key

    async def close(self) -> None:
        await self._batcher.close()
        await self._disconnect()

    async def _run(self, jobs: list[tuple[Command, Kind]]) -> list[Any]:
        try:
            async with asyncio.timeout(TIMEOUT_SECONDS):
                try:
                    replies = await self._attempt(jobs)
                except RedisConnectionError:  # Redis may have closed an idle connection
                    await self._disconnect()
                    replies = await self._attempt(jobs)
        except (RedisError, OSError) as error:
            await self._disconnect()
            raise NoAnswer(f"Redis: {str(error) or 'no answer in time'}") from error
        # A managed Redis fails over by moving its name, which leaves us with the old primary.
        if any(_suggests_failover(each) for each in replies if isinstance(each, StoreUnavailable)):
            await self._disconnect()
        elif self._has_disconnected:
            self._has_disconnected = False
            self.on_reconnect()
        return replies

    async def _attempt(self, jobs: list[tuple[Command, Kind]]) -> list[Any]:
        commands, kinds = [command for command, _ in jobs], [kind for _, kind in jobs]
        kind = max(kinds)
        if kind and time.monotonic() - self._inspected_at > _INSPECT_SECONDS[kind]:
            await self._inspect()
        if not (kind and self._replica_count):
            return await exchange(self._connection, commands)

        # WAIT covers what came before its own connection's last write. A read may have seen another
        # process's write, and an append may have changed nothing, so the batch ends with a write.
        if any(kind and command[0] != "SET" for command, kind in jobs):
            commands.append(("EVALSHA", scripts.TOUCH.sha, 1, self._own_shard.probe))
        commands.append(("WAIT", self._replica_count, _WAIT_MILLISECONDS))
        replies = await exchange(self._connection, commands)
        failure = self._why_unconfirmed(*replies[-2:])
        return [
            failure if failure and kind and type(reply) is not Refused else reply
            for kind, reply in zip(kinds, replies, strict=False)
        ]

    def _why_unconfirmed(self, written: Any, confirmations: Any) -> StoreUnavailable | None:
        if type(written) is Refused and isinstance(written.reply, AskError):
            self.shards = self.shards[1:] + self.shards[:1]  # that shard is moving away
            return Refused(TryAgainError("a slot is being moved"))
        if type(written) is Refused:
            return written
        if type(confirmations) is Refused:
            return StoreUnavailable(f"Cannot WAIT for {self.address}'s replicas. {confirmations}")
        if confirmations < self._replica_count:
            return _ReplicaBehind(f"Redis: a replica of {self.address} is not keeping up.")
        return None

    async def _inspect(self) -> None:
        now, self._inspected_at = time.monotonic(), -math.inf  # one that fails must be repeated
        if self.safeguards.notices_emptying:
            await self._check_not_emptied()
        if self.safeguards.waits_for_replicas:
            count = await self._count_replicas()
            if count < self._replica_count:
                log.warning("redis_replica_gone", node=self.address, replicas_left=count)
            self._replica_count = count
        self._inspected_at = now

    async def _count_replicas(self) -> int:
        """The count is saved for a server that starts just after a replica has lost its link."""
        key, now = self._own_shard.replicas, time.time()
        info, saved = await exchange(self._connection, [("INFO", "replication"), ("GET", key)])
        count = self._replicas.count(replicas.read_info(info), now, saved)
        if count and abs(now - self._replicas_saved_at) > _SAVE_SECONDS:
            await exchange(self._connection, [("SET", key, self._replicas.save())])
            self._replicas_saved_at = now
        return count

    async def _check_not_emptied(self) -> None:
        """The id is random, so that a server that starts on the emptied store cannot hide it."""
        shard, ids = self._own_shard, self.safeguards.shard_ids
        create = [] if shard in ids else [("SET", shard.id, os.urandom(8).hex(), "NX")]
        *_, found = await exchange(self._connection, [*create, ("GET", shard.id)])
        if isinstance(found, bytes):
            ids.setdefault(shard, found)
        if type(found) is not Refused and found != ids.get(shard):
            raise StoreEmptied(
                f"Redis at {self.address} has lost its data: it was flushed or replaced, or it "
                "restarted without appendonly. Restore a backup, and then restart the server."
            )

    @property
    def _own_shard(self) -> Shard:
        return (self.shards or SHARDS)[0]

    async def _disconnect(self) -> None:
        self._has_disconnected, self._inspected_at = True, -math.inf
        await self._connection.disconnect(nowait=True)


class _ReplicaBehind(StoreUnavailable):
    """The replica may be stuck, or it may have been promoted."""


def _suggests_failover(reply: StoreUnavailable) -> bool:
    # This goes by the words, because before Redis 7 a script's error has lost its kind.
    is_read_only = type(reply) is Refused and "read only replica" in str(reply)
    return is_read_only or type(reply) is _ReplicaBehind
