"""Whether a Redis can be the store: can it do what we need, and would it keep what it is given?"""

import asyncio
import ssl
import time

import structlog

from pegboard.server.store.contract import StoreError
from pegboard.server.store.redis.node import NoAnswer, Node
from pegboard.server.store.redis.pipeline import Command, Refused
from pegboard.server.store.redis.replicas import read_info

log = structlog.get_logger()

_OLDEST, _OLDEST_CLUSTER = 5, 7  # for streams, and for sharded pub/sub
FIRST_SAVE_SECONDS = 10
"""How long to wait for a Redis that has only just turned appendonly on."""

_FORGETS = """\
It forgets its latest data when it stops, because appendonly is off. Do not turn that on by editing
redis.conf and restarting: Redis would start empty. Take these steps while it runs, and give
its -h HOST and -p PORT to each `redis-cli`:
  1. If it holds games, back them up: pegboard-server backup FILE --store ADDRESS
  2. redis-cli CONFIG SET appendonly yes
  3. redis-cli CONFIG SET appendfsync always
  4. redis-cli INFO persistence
     Repeat this until it shows aof_rewrite_in_progress:0, aof_rewrite_scheduled:0 and
     aof_last_bgrewrite_status:ok.
  5. redis-cli CONFIG REWRITE
     With no config file, start Redis from now on with --appendonly yes --appendfsync always."""
_NOT_SAVED_YET = """\
It has not yet saved its data, although appendonly is on. Wait until redis-cli INFO persistence
shows aof_rewrite_in_progress:0, aof_rewrite_scheduled:0 and aof_last_bgrewrite_status:ok."""
_EVICTS = """\
It deletes games when it is full, because its maxmemory-policy is {}. Run these, with its
-h HOST and -p PORT:
  redis-cli CONFIG SET maxmemory-policy noeviction
  redis-cli CONFIG REWRITE"""
_DOES_NOT_SAY = "It does not say whether it keeps its data. Allow this user the INFO command."
_CANNOT_WAIT = "It has a replica, but forbids WAIT, so a failover can undo moves. Allow WAIT."


async def check_node(
    node: Node, *, to_read: bool, accept_data_loss: bool, may_be_down: bool
) -> None:
    """Raises `StoreError`. One node of a cluster may be down, since the others can serve."""
    try:
        info = await (info_of(node) if to_read else _info_after_first_save(node))
        check_info(info, node.address, to_read=to_read)
        if to_read:
            return
        await _check_channels(node)
        risks = risks_in(info)
        if info.get("role") == "master" and type(await _ask(node, ("WAIT", 0, 1))) is Refused:
            risks += [_CANNOT_WAIT] if info.get("connected_slaves", "0") != "0" else []
            node.safeguards.waits_for_replicas &= not accept_data_loss
    except NoAnswer as error:
        _check_certificate(node, error)
        if may_be_down:
            return
        raise
    if risks and not accept_data_loss:
        advice = "If your provider keeps the data in another way, or you can afford to lose it,"
        lines = [f"Redis at {node.address} can lose accounts and games.", *risks]
        raise StoreError("\n".join([*lines, f"{advice} add --accept-data-loss."]))
    for risk in risks:
        log.warning("redis_may_lose_games", node=node.address, cause=risk.partition(".")[0])


async def info_of(node: Node) -> dict[str, str]:
    """The fields of INFO. There are none if this user may not run it."""
    return read_info(await _ask(node, ("INFO",)))


async def _info_after_first_save(node: Node) -> dict[str, str]:
    """If the save takes too long, the fields show that it is still under way."""
    info = await info_of(node)
    deadline = time.monotonic() + FIRST_SAVE_SECONDS
    while _is_writing_its_first_file(info) and time.monotonic() < deadline:
        await asyncio.sleep(0.1)
        info = await info_of(node)
    return info


def check_info(info: dict[str, str], node: str, *, to_read: bool = False) -> None:
    """A service that only resembles Redis may leave out any of these fields."""
    if "sentinel" in (info.get("redis_mode"), info.get("server_mode")):
        raise StoreError(
            f"{node} is a Sentinel, which holds no data. Give --store the primary that it watches, "
            "or a name or a proxy that follows the primary."
        )
    is_cluster, version = info.get("cluster_enabled") == "1", info.get("redis_version", "")
    what, oldest = ("A cluster", _OLDEST_CLUSTER) if is_cluster else ("Pegboard", _OLDEST)
    if (major := version.partition(".")[0]).isdecimal() and int(major) < oldest:
        raise StoreError(f"{what} needs Redis {oldest} or later, or Valkey. {node} is {version}.")
    if info.get("role") == "slave" and not (is_cluster or to_read):
        raise StoreError(f"{node} is a replica, and takes no writes. Give --store its primary.")


def risks_in(info: dict[str, str]) -> list[str]:
    """Each way in which this Redis can lose data, with its remedy."""
    risks = []
    # A replica turns appendonly off while it loads a copy.
    if info.get("aof_enabled") != "1" and info.get("master_sync_in_progress") != "1":
        risks.append(_FORGETS if "aof_enabled" in info else _DOES_NOT_SAY)
    elif _is_writing_its_first_file(info):
        risks.append(_NOT_SAVED_YET)
    # The volatile policies evict only keys that expire, and none of ours do.
    policy = info.get("maxmemory_policy", "")
    if policy.startswith("allkeys") and info.get("maxmemory") != "0":
        risks.append(_EVICTS.format(policy))
    return risks


def _is_writing_its_first_file(info: dict[str, str]) -> bool:
    is_busy = "1" in (info.get("aof_rewrite_in_progress"), info.get("aof_rewrite_scheduled"))
    has_failed = info.get("aof_last_bgrewrite_status") == "err"
    has_no_file = info.get("aof_enabled") == "1" and info.get("aof_base_size") == "0"
    return info.get("role") == "master" and has_no_file and (is_busy or has_failed)


async def _check_channels(node: Node) -> None:
    """A new user of Redis 7 may use none. Moves would then be stored, and nobody would hear."""
    if type(refused := await _ask(node, ("PUBLISH", "pegboard:hello", ""))) is Refused:
        raise StoreError(
            f"This user may not use pub/sub on {node.address}. "
            f"Add &pegboard:* +@pubsub to it, with ACL SETUSER.\n{refused}"
        )


def _check_certificate(node: Node, error: BaseException) -> None:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLCertVerificationError):
        cause = cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        raise StoreError(
            f"The cluster announces a node as {node.address}, and that node's certificate fails: "
            f"{cause.verify_message}\nName every node in --store as its certificate does, or set "
            "cluster-announce-hostname and cluster-preferred-endpoint-type hostname on each node."
        )


async def _ask(node: Node, command: Command) -> object:
    try:
        return await node.do(command)
    except Refused as refused:
        return refused
