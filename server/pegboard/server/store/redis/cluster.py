"""Redis Cluster: each command goes to the primary that has its slot, in that primary's own batch.

redis-py's cluster client is not used. It retries for seconds while the healthy primaries wait, its
pipelines do not recover from NOSCRIPT, and it polls the nodes in turn for wake-ups.
"""

import asyncio
import os
import socket
import time
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from redis.asyncio import ConnectionPool, SSLConnection
from redis.exceptions import AskError, ClusterDownError, MovedError, TryAgainError

from pegboard.server.store.contract import StoreUnavailable, Wake
from pegboard.server.store.followers import Followers
from pegboard.server.store.redis import scripts
from pegboard.server.store.redis.node import TIMEOUT_SECONDS, Kind, NoAnswer, Node, Safeguards
from pegboard.server.store.redis.pipeline import Command, Refused, exchange
from pegboard.server.store.redis.replicas import Replicas, read_info
from pegboard.server.store.redis.shards import FORMAT_SLOT, SHARDS
from pegboard.server.store.redis.wakeups import Wakeups

_SLOTS = [FORMAT_SLOT, *(shard.slot for shard in SHARDS)]
_RELOAD_SECONDS = 0.25
_TRIES = 20
_PAUSE_SECONDS = 0.05
_NEW_REPLICA_SECONDS = 3

_Address = tuple[str, int]


class _Member(Node):
    """A primary or a replica. It connects when it is first used."""

    def __init__(
        self,
        pool: ConnectionPool,
        safeguards: Safeguards,
        writer: bytes,
        on_interruption: Callable[["_Member", Exception], None],
    ) -> None:
        """`on_interruption` is given the cause each time that its wake-ups stop."""
        super().__init__(pool, safeguards)
        self._writer = writer
        self._on_interruption = partial(on_interruption, self)
        self._wakeups: Wakeups | None = None
        self._replicas = Replicas(_NEW_REPLICA_SECONDS)
        self.shards = []
        self.outage: str | None = None
        """Why it is thought to be down. Until it answers again, nobody waits for it."""

    def follow(self, channel: str, wake: Wake) -> Callable[[], None]:
        self._wakeups = self._wakeups or Wakeups(
            self.pool, sharded_as=self._writer, on_interruption=self._on_interruption
        )
        return self._wakeups.follow(channel, wake)

    async def probe_wakeups(self) -> None:
        if self._wakeups:
            await self._wakeups.probe(TIMEOUT_SECONDS)

    async def stop_listening(self) -> None:
        wakeups, self._wakeups = self._wakeups, None
        if wakeups:
            await wakeups.close()

    async def close(self) -> None:
        await self.stop_listening()
        await super().close()

    async def _count_replicas(self) -> int:
        """Any replica that the cluster lists can be elected, even if it has lost its link.

        The list gains a new replica only some seconds after it connects, so that counts too.
        """
        questions = [("CLUSTER", "SLOTS"), ("INFO", "replication")]
        slots, info = await exchange(self._connection, list(questions))
        if isinstance(slots, Refused):
            raise slots
        slot = self._own_shard.slot
        listed = sum(len(nodes) - 1 for first, last, *nodes in slots if first <= slot <= last)
        return max(listed, self._replicas.count(read_info(info), time.time()))


class Cluster:
    append_script = scripts.APPEND_IN_CLUSTER
    publish = "SPUBLISH"

    def __init__(
        self, seeds: list[Node], asked: Node, slots: list[Any], names: dict[str, str]
    ) -> None:
        """`slots` is what `asked` answered to CLUSTER SLOTS, and `names` is `certified_names`."""
        self._pool, self._safeguards, self._names = asked.pool, asked.safeguards, names
        self._writer = os.urandom(8)
        self._members: dict[_Address, _Member] = {}
        self._owners: dict[int, _Member] = {}
        self._followers = Followers(self._place)
        self._slots: dict[str, int] = {}
        self._placed: dict[str, tuple[_Member, Callable[[], None]]] = {}
        self._in_doubt = asyncio.Event()
        for seed in seeds:
            self._member(seed.host, seed.pool.connection_kwargs.get("port", 6379))
        self._asked = self._member(asked.host, asked.pool.connection_kwargs.get("port", 6379))
        self._learn(asked, slots)
        self._watcher = asyncio.create_task(self._watch())

    async def members(self) -> list[Node]:
        """Every node. CLUSTER SLOTS leaves out the replicas of a cluster that has had no write."""
        asked, is_tls = self._asked, self._pool.connection_class is SSLConnection
        with suppress(Refused):  # a managed cluster may not have this command
            for shard in await asked.do(("CLUSTER", "SHARDS")):
                for node in map(_fields, _fields(shard)[b"nodes"]):
                    if port := node.get(b"tls-port" if is_tls else b"port"):
                        self._member((node[b"endpoint"] or b"").decode() or asked.host, port)
        return list(self._members.values())

    async def do(self, slot: int, command: Command, kind: Kind = Kind.PLAIN) -> Any:
        importer = None
        for _ in range(_TRIES):
            member = importer or self._owner(slot)
            if member.outage:
                raise StoreUnavailable(member.outage)
            try:
                if importer:
                    asking = member.do(("ASKING",)), member.do(command, kind)
                    return (await asyncio.gather(*asking))[1]
                return await member.do(command, kind)
            except Refused as refused:
                importer = await self._redirect(slot, member, refused)
            except NoAnswer as error:
                member.outage = f"{member.address}: {error}"
                self._in_doubt.set()
                raise
        raise StoreUnavailable(f"Redis: slot {slot} is being moved to another primary.")

    def _primaries(self) -> list[_Member]:
        return list(dict.fromkeys(self._owners.values()))

    async def scan(self, pattern: str) -> AsyncIterator[bytes]:
        owners = await self._settled_owners()
        for primary in self._primaries():
            async for key in primary.scan(pattern):
                yield key
        if await self._settled_owners() != owners:
            raise StoreUnavailable("Redis: the cluster changed while it was being listed.")

    def follow(self, slot: int, channel: str, wake: Wake) -> Callable[[], None]:
        self._slots[channel] = slot
        return self._followers.add(channel, wake)

    def writer(self, _channel: str, /) -> bytes:
        return self._writer

    async def probe(self) -> None:
        one_each = {self._owner(shard.slot): shard for shard in reversed(SHARDS)}
        await asyncio.gather(
            *[
                self.do(each.slot, ("SET", each.probe, ""), Kind.INDEX)
                for each in one_each.values()
            ],
            *[primary.probe_wakeups() for primary in one_each],
        )

    async def close(self) -> None:
        self._watcher.cancel()
        await asyncio.wait([self._watcher])
        await asyncio.gather(*[member.close() for member in self._members.values()])

    def _owner(self, slot: int) -> _Member:
        if slot not in self._owners:
            self._in_doubt.set()
            raise StoreUnavailable(f"Redis: no primary of the cluster has slot {slot}.")
        return self._owners[slot]

    def _member(self, host: str, port: int) -> _Member:
        host = self._names.get(host, host)
        if (host, port) not in self._members:
            settings: dict[str, Any] = {**self._pool.connection_kwargs, "host": host, "port": port}
            pool = ConnectionPool(self._pool.connection_class, **settings)
            self._members[host, port] = _Member(
                pool, self._safeguards, self._writer, self._seek_wakeups
            )
        return self._members[host, port]

    async def _redirect(self, slot: int, member: _Member, refused: Refused) -> _Member | None:
        """Get ready for another try. Returns the node to ask, if it is not the slot's owner."""
        match reply := refused.reply:
            case MovedError():
                self._follow_move(member, reply)
            case AskError():
                return self._member(reply.host or member.host, reply.port)
            case TryAgainError():
                await asyncio.sleep(_PAUSE_SECONDS)
            case ClusterDownError():  # it may be cut off from the others, who have replaced it
                self._in_doubt.set()
                raise refused
            case _:
                raise refused
        return None

    def _seek_wakeups(self, member: _Member, error: Exception) -> None:
        """A process that only listens to a slot has no command to show it that the slot moved."""
        if isinstance(error, MovedError):
            self._follow_move(member, error)
        else:
            self._in_doubt.set()

    def _follow_move(self, member: _Member, moved: MovedError) -> None:
        self._assign({moved.slot_id: self._member(moved.host or member.host, moved.port)})
        self._in_doubt.set()

    def _learn(self, asked: Node, slots: list[Any]) -> None:
        owners: dict[int, _Member] = {}
        for first, last, *nodes in slots:
            # A node that does not know its own address gives none.
            members = [self._member((h or b"").decode() or asked.host, p) for h, p, *_ in nodes]
            owners |= {slot: members[0] for slot in _SLOTS if first <= slot <= last}
        self._assign(owners)

    def _assign(self, owners: dict[int, _Member]) -> None:
        if not owners.items() <= self._owners.items():
            self._owners |= owners
            for member in self._members.values():
                member.shards = [each for each in SHARDS if self._owners.get(each.slot) is member]
            for channel in list(self._followers.names):
                self._place(channel)

    def _place(self, channel: str) -> None:
        """Listen for a channel on the primary that has its slot, for as long as it is followed."""
        is_followed = channel in self._followers.names
        owner = self._owners.get(self._slots[channel]) if is_followed else None
        if channel in self._placed and self._placed[channel][0] is not owner:
            self._placed.pop(channel)[1]()
        if owner and channel not in self._placed:
            wake = partial(self._followers.wake, channel)
            self._placed[channel] = owner, owner.follow(channel, wake)
        if not is_followed:
            del self._slots[channel]

    async def _watch(self) -> None:
        """After a failure, ask every node for the map. MOVED corrects one that is behind."""
        asking: dict[_Member, asyncio.Task[None]] = {}
        async with asyncio.TaskGroup() as tasks:
            while True:
                await self._in_doubt.wait()
                self._in_doubt.clear()
                for member in list(self._members.values()):
                    if member not in asking or asking[member].done():
                        asking[member] = tasks.create_task(self._ask_for_map(member))
                await asyncio.sleep(_RELOAD_SECONDS)
                for member in list(self._members.values()):
                    if member not in self._owners.values():
                        member.outage = None
                        await member.stop_listening()
                    elif member.outage:
                        self._in_doubt.set()

    async def _ask_for_map(self, member: _Member) -> None:
        with suppress(StoreUnavailable):
            slots = await member.do(("CLUSTER", "SLOTS"))
            member.outage = None
            self._learn(member, slots)

    async def _settled_owners(self) -> dict[int, _Member]:
        """A scan would miss the keys that moved behind it, or that are on a primary unknown."""
        await asyncio.gather(*[self.do(shard.slot, ("EXISTS", shard.due)) for shard in SHARDS])
        for primary in self._primaries():
            if b"->-" in await primary.do(("CLUSTER", "NODES")):
                raise StoreUnavailable("Redis: the cluster is moving slots between its primaries.")
        return dict(self._owners)


def _fields(flat: list[Any]) -> dict[bytes, Any]:
    return dict(zip(flat[::2], flat[1::2], strict=True))


async def certified_names(seeds: list[Node]) -> dict[str, str]:
    """Under TLS, the seeds' names by their IP addresses.

    A cluster announces IP addresses, which certificates seldom have. A name can stand in for an
    address if it leads to no other.
    """
    names, loop = {}, asyncio.get_running_loop()
    for host in {seed.host for seed in seeds if seed.pool.connection_class is SSLConnection}:
        for family in (socket.AF_INET, socket.AF_INET6):
            with suppress(OSError):
                found = await loop.getaddrinfo(host, None, family=family)
                if len(addresses := {str(address[0]) for *_, address in found}) == 1:
                    names[addresses.pop()] = host
    return names
