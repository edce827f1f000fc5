"""From a Redis address to a store: is it a cluster, is the data ours, and would it be kept?"""

import asyncio
import re
from typing import Any
from urllib.parse import urlsplit

import structlog
from redis.asyncio import ConnectionPool
from redis.asyncio.connection import parse_url
from redis.exceptions import NoPermissionError, RedisError

from pegboard.server.store.contract import FORMAT, StoreError, StoreUnavailable, check_format
from pegboard.server.store.redis.cluster import Cluster
from pegboard.server.store.redis.node import TIMEOUT_SECONDS, LoneNode, Node, Nodes
from pegboard.server.store.redis.pipeline import Refused
from pegboard.server.store.redis.shards import FORMAT_KEY, FORMAT_SLOT
from pegboard.server.store.redis.store import RedisStore

log = structlog.get_logger()

_HOSTS = re.compile(r"(rediss?://(?:[^/?#]*@)?)([^/?#]*,[^/?#]*)(.*)")
_OLDEST, _OLDEST_CLUSTER = 5, 7  # for streams, and for sharded pub/sub
# An address may set any of redis-py's options, but the store depends on these.
_FIXED: dict[str, Any] = {"protocol": 2, "decode_responses": False, "socket_timeout": None}


async def open_redis(url: str, shown_as: str, *, to_read: bool = False) -> RedisStore:
    try:
        seeds = [Node(_pool(each)) for each in _one_for_each_host(url)]
    except (ValueError, TypeError, RedisError) as error:
        raise StoreError(f"{shown_as} is not a Redis address: {error}") from None
    try:
        nodes = await _meet(seeds, shown_as)
        try:
            await asyncio.gather(*[_check_node(each, to_read) for each in nodes.primaries()])
            await _check_format(nodes, shown_as, to_read=to_read)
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
    # redis-py would take any other path for database 0, which may be another club's.
    if not (url.startswith("unix:") or re.fullmatch(r"/?[0-9]*/?", urlsplit(url).path)):
        raise ValueError("only a database's number can follow the port, as in /0.")
    settings: dict[str, Any] = {"socket_connect_timeout": TIMEOUT_SECONDS, **parse_url(url)}
    return ConnectionPool(**settings | _FIXED)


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


async def _check_format(nodes: Nodes, shown_as: str, *, to_read: bool) -> None:
    if not (found := await nodes.do(FORMAT_SLOT, ("GET", FORMAT_KEY))):
        await nodes.do(FORMAT_SLOT, ("SET", FORMAT_KEY, FORMAT, "NX"))
    elif not found.isdigit():
        raise StoreError(f"{shown_as} has another program's data. Give another --store.")
    elif int(found) < FORMAT and not to_read:
        await nodes.do(FORMAT_SLOT, ("SET", FORMAT_KEY, FORMAT))
    check_format(int(found or FORMAT), shown_as)


async def _check_node(node: Node, to_read: bool) -> None:
    if not to_read:
        await _check_channels(node)
    try:
        text = (await node.do(("INFO",))).decode(errors="replace")
    except StoreUnavailable:  # a hosted Redis may not allow it
        return
    info = dict(re.findall(r"^(\w+):(\S*)", text, re.MULTILINE))
    check_info(info, node.address, to_read=to_read)


async def _check_channels(node: Node) -> None:
    """A new user of Redis 7 may use none. Moves would then be stored, and nobody would hear."""
    try:
        await node.do(("PUBLISH", "pegboard:hello", ""))
    except Refused as refused:
        if isinstance(refused.reply, NoPermissionError):
            raise StoreError(
                f"This user may not use pub/sub on {node.address}. "
                "Add &pegboard:* +@pubsub to it, with ACL SETUSER."
            ) from None
    except StoreUnavailable:  # the cluster's other primaries can serve meanwhile
        return


def check_info(info: dict[str, str], node: str, *, to_read: bool = False) -> None:
    """A service that only resembles Redis may leave out any of these."""
    is_cluster, version = info.get("cluster_enabled") == "1", info.get("redis_version", "")
    what, oldest = ("A cluster", _OLDEST_CLUSTER) if is_cluster else ("Pegboard", _OLDEST)
    if (major := version.partition(".")[0]).isdecimal() and int(major) < oldest:
        raise StoreError(f"{what} needs Redis {oldest} or later, or Valkey. {node} is {version}.")
    if info.get("role") == "slave" and not (is_cluster or to_read):
        raise StoreError(f"{node} is a replica, and takes no writes. Give --store its primary.")
    if info.get("aof_enabled") == "0":
        log.warning("redis_may_lose_games", node=node, advice="Set appendonly to yes.")
    if info.get("maxmemory", "0") != "0" and info.get("maxmemory_policy") != "noeviction":
        advice = "Set maxmemory-policy to noeviction."
        log.warning("redis_may_evict_games", node=node, advice=advice)
