"""Waiting until a primary's replicas have all that it has, so that a failover cannot undo it."""

import asyncio
from typing import Any

from redis.asyncio import ConnectionPool

from pegboard.server.store.batching import Batcher
from pegboard.server.store.contract import StoreUnavailable
from pegboard.server.store.redis.node import TIMEOUT_SECONDS
from pegboard.server.store.redis.pipeline import Pipeline, Refused
from pegboard.server.store.redis.shards import Shard

_WAIT_MILLISECONDS = 1000


class Replicas:
    """WAIT holds up its connection, so this has one of its own, and no move queues behind it."""

    def __init__(self, primary: ConnectionPool, address: str) -> None:
        self._address = address
        self._pipeline = Pipeline(primary, TIMEOUT_SECONDS)
        self._batcher: Batcher[Shard] = Batcher(self._wait)

    def caught_up(self, shard: Shard) -> asyncio.Future[Any]:
        """Raises `StoreUnavailable` if they lag, or if the shard has passed to another primary."""
        return self._batcher.submit(shard)

    async def close(self) -> None:
        await self._batcher.close()
        await self._pipeline.close()

    async def _wait(self, asking: list[Shard]) -> list[Any]:
        shards = list(set(asking))
        wanted = await self._count(shards)
        # WAIT goes by its connection's last write, which only the shard's primary will take.
        writes = [("SET", shard.probe, "") for shard in shards]
        *written, found = await self._pipeline.run([*writes, ("WAIT", wanted, _WAIT_MILLISECONDS)])
        if isinstance(found, Refused):
            raise found
        if found < wanted:
            raise StoreUnavailable(f"Redis: a replica of {self._address} is not keeping up.")
        return [written[shards.index(shard)] for shard in asking]

    async def _count(self, shards: list[Shard]) -> int:
        """Those that the cluster takes to be working. One that has lost its link can be elected."""
        (slots,) = await self._pipeline.run([("CLUSTER", "SLOTS")])
        if isinstance(slots, Refused):
            raise slots
        counts = [
            len(replicas)
            for first, last, _, *replicas in slots
            if any(first <= shard.slot <= last for shard in shards)
        ]
        return max(counts, default=0)
