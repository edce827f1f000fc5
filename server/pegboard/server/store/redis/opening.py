"""From a Redis address to a store: is it a cluster, is it fit for use, and is the data ours?"""

import asyncio
import time
from functools import partial
from typing import Any

from pegboard.server.store.contract import (
    FORMAT,
    HEARTBEATS,
    SECONDS_TO_SEE_A_HEARTBEAT,
    StoreError,
    StoreUnavailable,
    check_format,
    older_server_runs,
)
from pegboard.server.store.redis.address import pools_for
from pegboard.server.store.redis.checks import check_node, info_of
from pegboard.server.store.redis.cluster import Cluster, certified_names
from pegboard.server.store.redis.node import Node, Safeguards
from pegboard.server.store.redis.pipeline import Refused
from pegboard.server.store.redis.shards import FORMAT_KEY, FORMAT_SLOT
from pegboard.server.store.redis.single import Nodes, SingleRedis
from pegboard.server.store.redis.store import RedisStore


async def open_redis(
    address: str, shown_as: str, *, to_read: bool, accept_data_loss: bool
) -> RedisStore:
    safeguards = Safeguards(waits_for_replicas=not to_read, notices_emptying=not to_read)
    try:
        seeds = [Node(pool, safeguards) for pool in pools_for(address)]
    except ValueError as error:
        raise StoreError(f"{shown_as} is not a Redis address: {error}") from None
    try:
        nodes = await _connect(seeds, shown_as)
        try:
            members = await nodes.members() if isinstance(nodes, Cluster) else seeds
            check = partial(check_node, to_read=to_read, accept_data_loss=accept_data_loss)
            await asyncio.gather(*[check(each, may_be_down=len(members) > 1) for each in members])
            store = RedisStore(nodes, seeds[0].pool.connection_kwargs.get("db", 0))
            if await _read_format(nodes, shown_as) < FORMAT and not to_read:
                await _raise_format(store, nodes, shown_as)
        except BaseException:
            await nodes.close()
            raise
    except StoreUnavailable as error:
        raise StoreError(
            f"Cannot use Redis at {shown_as}. Start it, or give another --store.\n{error}"
        ) from None
    return store


async def _connect(seeds: list[Node], shown_as: str) -> Nodes:
    """The first seed to answer says whether they are a cluster."""
    outages = []
    for seed in seeds:
        try:
            slots: list[Any] = await seed.do(("CLUSTER", "SLOTS"))
        except Refused as refused:
            is_cluster = (await info_of(seed)).get("cluster_enabled") == "1"
            if len(seeds) == 1 and not is_cluster:
                return SingleRedis(seed)
            await seed.close()
            if is_cluster:
                raise StoreError(
                    f"{seed.address} is in a cluster, but will not say which nodes it has. "
                    f"Allow this user CLUSTER SLOTS.\n{refused}"
                ) from None
            raise StoreError(
                f"{shown_as} names several nodes, but {seed.address} is not in a cluster. "
                f"Give one Redis, or the nodes of one cluster.\n{refused}"
            ) from None
        except StoreUnavailable as error:
            outages.append(str(error))
        else:
            await seed.close()
            return Cluster(seeds, seed, slots, await certified_names(seeds))
    raise StoreUnavailable("\n".join(outages))


async def _read_format(nodes: Nodes, shown_as: str) -> int:
    """An empty Redis is marked as ours."""
    if not (found := await nodes.do(FORMAT_SLOT, ("GET", FORMAT_KEY))):
        await nodes.do(FORMAT_SLOT, ("SET", FORMAT_KEY, FORMAT, "NX"))
    elif not found.isdigit():
        raise StoreError(f"{shown_as} has another program's data. Give another --store.")
    check_format(number := int(found or FORMAT), shown_as)
    return number


async def _raise_format(store: RedisStore, nodes: Nodes, shown_as: str) -> None:
    latest = await store.index_page(HEARTBEATS, 1)
    if latest and abs(time.time() - latest[0][1]) < SECONDS_TO_SEE_A_HEARTBEAT:
        await asyncio.sleep(SECONDS_TO_SEE_A_HEARTBEAT)
        has_beaten = await store.index_page(HEARTBEATS, 1) != latest
        if has_beaten and await _read_format(nodes, shown_as) < FORMAT:  # else it is a new server
            raise older_server_runs(shown_as)
    await nodes.do(FORMAT_SLOT, ("SET", FORMAT_KEY, FORMAT))
