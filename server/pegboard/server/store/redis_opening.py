"""From a Redis address to a store: is it a cluster, is the data ours, and would it be kept?"""

import asyncio
import re

import structlog
from redis.asyncio import ConnectionPool
from redis.exceptions import RedisError

from pegboard.server.store.contract import FORMAT, StoreError, StoreUnavailable, check_format
from pegboard.server.store.redis import RedisStore
from pegboard.server.store.redis_cluster import Cluster
from pegboard.server.store.redis_node import TIMEOUT_SECONDS, LoneNode, Node, Nodes
from pegboard.server.store.redis_pipeline import Refused
from pegboard.server.store.redis_shards import FORMAT_KEY, FORMAT_SLOT

log = structlog.get_logger()

_HOSTS = re.compile(r"(rediss?://(?:[^/?#]*@)?)([^/?#]*,[^/?#]*)(.*)")


async def open_redis(url: str, shown_as: str) -> RedisStore:
    try:
        seeds = [Node(_pool(each)) for each in _one_for_each_host(url)]
    except (ValueError, TypeError, RedisError) as error:
        raise StoreError(f"{shown_as} is not a Redis address: {error}") from None
    try:
        nodes = await _meet(seeds, shown_as)
        try:
            await _check_format(nodes, shown_as)
            await asyncio.gather(*[_check_settings(primary) for primary in nodes.primaries()])
        except BaseException:
            await nodes.close()
            raise
    except StoreUnavailable as error:
        raise StoreError(
            f"Cannot use Redis at {shown_as}. Start it, or give another --store.\n{error}"
        ) from None
    return RedisStore(nodes, seeds[0].pool.connection_kwargs.get("db", 0))


def _one_for_each_host(url: str) -> list[str]:
    if not (several := _HOSTS.fullmatch(url)):
        return [url]
    before, hosts, after = several.groups()
    if not all(hosts.split(",")):
        raise ValueError("it needs a host on each side of a comma.")
    return [before + host + after for host in hosts.split(",")]


def _pool(url: str) -> ConnectionPool:
    return ConnectionPool.from_url(
        url, protocol=2, socket_timeout=None, socket_connect_timeout=TIMEOUT_SECONDS
    )


async def _meet(seeds: list[Node], shown_as: str) -> Nodes:
    """The first seed to answer says what they are."""
    outages = []
    for seed in seeds:
        try:
            slots = await seed.do(("CLUSTER", "SLOTS"))
        except Refused as refused:
            if len(seeds) == 1:
                return LoneNode(seed)
            await seed.close()
            raise StoreError(
                f"{shown_as} names several nodes, but {seed.address} is not in a cluster. "
                f"Give one Redis, or the nodes of one cluster.\n{refused}"
            ) from None
        except StoreUnavailable as error:
            outages.append(str(error))
        else:
            await seed.close()
            return Cluster([each.pool for each in seeds], seed, slots)
    raise StoreUnavailable("\n".join(outages))


async def _check_format(nodes: Nodes, shown_as: str) -> None:
    if not (found := await nodes.do(FORMAT_SLOT, ("GET", FORMAT_KEY))):
        await nodes.do(FORMAT_SLOT, ("SET", FORMAT_KEY, FORMAT, "NX"))
    elif not found.isdigit():
        raise StoreError(f"{shown_as} has another program's data. Give another --store.")
    check_format(int(found or FORMAT), shown_as)


async def _check_settings(primary: Node) -> None:
    try:
        info = (await primary.do(("INFO",))).decode(errors="replace")
    except StoreUnavailable:  # a hosted Redis may not allow it
        return
    lines, node = info.split(), primary.address
    if "cluster_enabled:1" in lines and re.search(r"^redis_version:[1-6]\.", info, re.MULTILINE):
        raise StoreError(f"A cluster needs Redis 7 or later, or Valkey. Upgrade {node}.")
    if "aof_enabled:0" in lines:
        log.warning("redis_may_lose_games", node=node, advice="Set appendonly to yes.")
    if "maxmemory:0" not in lines and "maxmemory_policy:noeviction" not in lines:
        advice = "Set maxmemory-policy to noeviction."
        log.warning("redis_may_evict_games", node=node, advice=advice)
