"""The harm that is done. Each fault mends what it broke, and returns whether it really happened."""

import asyncio
import signal
import time
from contextlib import contextmanager, suppress

from redis import Redis, RedisError

from pegboard.server.store.contract import HEARTBEATS
from pegboard.server.store.heartbeats import BEAT_SECONDS, LAPSE_SECONDS
from pegboard.server.store.redis.shards import SHARDS, pattern, shard_of
from tests.chaos.ledger import Outage
from tests.chaos.site import in_thread

OUTAGE_SECONDS = LAPSE_SECONDS + 1

_LINE_SECONDS = 2
"""A player's own line is no outage of the server's, so its faults are well inside any clock."""
_BLACK_HOLE_SECONDS = 12
_REPLIES_DROPPED = 5
_BALLAST_BYTES = 32 * 2**20


class Faults:
    def __init__(self, site, ledger, chance):
        self._site, self._ledger, self._chance = site, ledger, chance

    def of_servers(self):
        return [
            self.kill_server,
            self.drain_server,
            self.cut_clients,
            self.stall_clients,
            self.drop_server_replies,
        ]

    def of_store(self):
        failovers = [self.fail_over_as_planned, self.fail_over_by_force]
        return [
            self.kill_redis,
            self.cut_redis,
            self.stall_redis,
            self.drop_redis_replies,
            self.fill_redis,
            *(failovers if self._site.replicated else []),
        ]

    async def kill_server(self):
        return await self._replace_server(signal.SIGKILL) == -signal.SIGKILL

    async def drain_server(self):
        return await self._replace_server(signal.SIGTERM) == 0

    async def cut_clients(self):
        return all(
            await asyncio.gather(
                *[_cut(transport, 0.5) for transport in self._site.transports.values()]
            )
        )

    async def stall_clients(self):
        stalled = {transport: transport.stall() for transport in self._site.transports.values()}
        await asyncio.sleep(_LINE_SECONDS)
        for transport in stalled:
            transport.flow()
        return all(stalled.values())

    async def drop_server_replies(self):
        return all([await _drop_replies(transport) for transport in self._site.transports.values()])

    async def kill_redis(self):
        """A primary and its replica together, as when the power fails."""
        store, primary = self._site.replicated, await self._a_primary()
        nodes = [primary, *([await in_thread(store.replica_of, primary)] if store else [])]
        codes = [node.stop(signal.SIGKILL) for node in nodes]
        with self._outage("Redis was killed"):
            await asyncio.sleep(OUTAGE_SECONDS)
        for node in nodes:
            await in_thread(node.start)
        if store:
            await in_thread(store.wait_until_whole)
        return set(codes) == {-signal.SIGKILL}

    async def cut_redis(self):
        relay = self._site.relays[await self._a_primary()]
        with self._outage("the lines to Redis were cut"):
            return await _cut(relay, OUTAGE_SECONDS) > 0

    async def stall_redis(self):
        """The servers must give those lines up. What was on its way then arrives, far too late."""
        relay = self._site.relays[await self._a_primary()]
        with self._outage("the lines to Redis were stalled"):
            lines = relay.stall()
            asyncio.get_running_loop().call_later(_BLACK_HOLE_SECONDS, relay.flow, lines)
            await asyncio.sleep(OUTAGE_SECONDS)
        return bool(lines)

    async def drop_redis_replies(self):
        return await _drop_replies(self._site.relays[await self._a_primary()])

    async def fill_redis(self):
        node = await self._a_primary()
        slots = await in_thread(_slots_of, node) if self._site.cluster else [range(2**14)]
        shard = next(each for each in SHARDS if any(each.slot in run for run in slots))
        ballast = shard.prefix.removeprefix("pegboard:") + "ballast"

        def fill():
            most = node.command("INFO")["used_memory"] + _BALLAST_BYTES // 2
            node.command("CONFIG", "SET", "maxmemory", most)
            node.command("SETRANGE", ballast, _BALLAST_BYTES, "x")

        def refusals():
            return node.command("INFO").get("errorstat_OOM", {"count": 0})["count"]

        before = await in_thread(refusals)
        await in_thread(fill)
        with self._outage("Redis was full"):
            await asyncio.sleep(OUTAGE_SECONDS)
        await in_thread(node.command, "DEL", ballast)
        await in_thread(node.command, "CONFIG", "SET", "maxmemory", 0)
        return await in_thread(refusals) > before

    async def fail_over_as_planned(self):
        store, primary = self._site.replicated, await self._a_primary()
        await in_thread(store.fail_over, primary)
        await in_thread(store.wait_until_whole)
        return primary not in await self._site.primaries()

    async def fail_over_by_force(self):
        """The primary is sent moves that its replica never gets, and then it dies."""
        store, primary = self._site.replicated, await self._a_primary()
        replica = await in_thread(store.cut_off_replica, primary)
        with self._outage("a primary was replaced"):
            await asyncio.sleep(OUTAGE_SECONDS)
            await in_thread(primary.command, "CLIENT", "PAUSE", 600_000, "WRITE")
            unreplicated = await in_thread(_unreplicated, primary, replica, self._site.cluster)
            primary.kill()
        self._ledger.unreplicated += unreplicated
        await in_thread(store.let_in, replica)
        await in_thread(store.fail_over, primary, "FORCE")
        await in_thread(primary.start)
        await in_thread(store.wait_until_whole)
        return unreplicated > 0

    async def _replace_server(self, how):
        server = self._chance.choice(self._site.serving)
        # The death of one that the store has not heard from is no news: it is away already.
        is_outage = how == signal.SIGKILL and (
            await in_thread(_heartbeats, self._site.nodes) >= len(self._site.serving)
        )
        self._site.serving.remove(server)
        since = time.time()
        code = await in_thread(server.stop, how)
        if is_outage:
            self._ledger.outages.append(Outage("a server was killed", since, time.time()))
        while True:
            with suppress(AssertionError):  # a server will not start while its store is down
                await self._site.start_server()
                return code

    async def _a_primary(self):
        return self._chance.choice(await self._site.primaries())

    @contextmanager
    def _outage(self, fault):
        since = time.time()
        yield
        self._ledger.outages.append(Outage(fault, since, time.time()))


def _slots_of(primary):
    ranges = primary.cluster("SLOTS")
    return [range(s[0], s[1] + 1) for s in ranges if s[2][1] == primary.announced_port]


def _unreplicated(primary, replica, cluster):
    """How many match entries the replica lacks. Neither node may be taking writes."""
    ahead = Redis("127.0.0.1", primary.port)
    behind = Redis("127.0.0.1", replica.port, single_connection_client=True)
    with ahead, behind:
        if cluster:
            behind.readonly()
        keys = set(ahead.scan_iter(pattern("log", "match/"), 1000, "stream"))
        return sum(ahead.xlen(key) - behind.xlen(key) for key in keys)


def _heartbeats(nodes):
    """How many servers have just been heard from."""
    key = shard_of(HEARTBEATS).index(HEARTBEATS)
    for node in nodes:
        with suppress(RedisError):  # it is down, or the key is elsewhere
            fresh = node.command("ZRANGEBYSCORE", key, time.time() - BEAT_SECONDS * 1.25, "+inf")
            return len(set(fresh) - {b"lapse"})
    return 0


async def _cut(relay, seconds):
    lines = await relay.go_down()
    await asyncio.sleep(seconds)
    relay.come_back()
    return lines


async def _drop_replies(relay):
    before = relay.replies_lost
    for _ in range(_REPLIES_DROPPED):
        relay.lose_next_reply()
        await asyncio.sleep(0.2)
    return relay.replies_lost > before
