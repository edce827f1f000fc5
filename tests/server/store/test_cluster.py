"""What can go wrong with a Redis Cluster."""

import asyncio
import signal
from collections import Counter
from itertools import count

import pytest
from structlog.testing import capture_logs

from pegboard.server.store import EMPTY, StoreError, StoreUnavailable, new_entry, open_store
from pegboard.server.store.heartbeats import ServerHeartbeats
from pegboard.server.store.redis.shards import SHARDS, shard_of
from tests.cluster import ClusterNode, RedisCluster
from tests.processes import free_port
from tests.server.kit import in_the_end, opened_store, until

pytestmark = pytest.mark.slow

CUT, DEAL = new_entry(b"cut"), new_entry(b"deal")
LOG = "match/a"
SLOT = shard_of(LOG).slot


@pytest.fixture
def cluster(tmp_path):
    with RedisCluster(tmp_path) as cluster:
        yield cluster


@pytest.fixture
def bare_cluster(tmp_path):
    """With no replicas, so that a primary that is down stays down."""
    with RedisCluster(tmp_path, "--appendonly", "yes", replicas=0) as cluster:
        yield cluster


def a_log_on(cluster, primary):
    names = (f"match/{n}" for n in count())
    return next(name for name in names if cluster.primary_of(shard_of(name).slot) is primary)


async def following(store, name):
    """An event that each wake-up sets, from the time that the following has taken effect."""
    woken = asyncio.Event()
    store.follow(name, woken.set)
    await until(woken.is_set)
    woken.clear()
    return woken


async def test_any_node_or_any_seed_that_answers_leads_to_the_whole_cluster(cluster):
    replica = cluster.replica_of(cluster.primaries[0])
    logs = [a_log_on(cluster, primary) for primary in cluster.primaries]
    async with opened_store(replica.url) as store:
        for log in logs:
            assert await store.append(log, EMPTY, CUT)
    async with opened_store(f"redis://127.0.0.1:{free_port()},127.0.0.1:{replica.port}") as store:
        assert {log async for log in store.logs()} == set(logs)
    shares = Counter(cluster.primary_of(shard.slot) for shard in SHARDS)
    assert all(10 <= share <= 12 for share in shares.values())


async def test_each_primary_that_can_lose_games_is_named(bare_cluster):
    _, second, third = bare_cluster.nodes
    second.command("CONFIG", "SET", "appendonly", "no")
    third.command("CONFIG", "SET", "maxmemory", "1gb", "maxmemory-policy", "allkeys-lru")
    with capture_logs() as log:
        await (await open_store(bare_cluster.nodes[0].url)).close()
    assert {(line["event"], line["node"]) for line in log if line["log_level"] == "warning"} == {
        ("redis_may_lose_games", f"127.0.0.1:{second.port}"),
        ("redis_may_evict_games", f"127.0.0.1:{third.port}"),
    }


async def test_a_cluster_that_was_never_formed_is_refused(tmp_path):
    with ClusterNode(tmp_path) as node, pytest.raises(StoreError, match="no primary"):
        await open_store(node.url)


@pytest.mark.parametrize("killed", [False, True], ids=["planned", "killed"])
async def test_writes_and_wake_ups_go_on_after_a_failover(cluster, killed):
    async with opened_store(cluster.url) as store, opened_store(cluster.url) as other:
        await store.append(LOG, EMPTY, CUT)
        woken = await following(other, LOG)
        primary = cluster.primary_of(SLOT)
        replica = cluster.replica_of(primary)
        await until(lambda: replica.cluster("COUNTKEYSINSLOT", SLOT))
        if killed:
            primary.kill()
        else:
            cluster.fail_over(primary)
        assert await in_the_end(lambda: store.append(LOG, EMPTY.after(CUT), DEAL))
        assert await in_the_end(lambda: other.read(LOG)) == [CUT, DEAL]

        await until(lambda: replica.command("PUBSUB", "SHARDCHANNELS") and woken.is_set())
        await asyncio.sleep(0.1)  # for the wake-up that subscribing brings
        woken.clear()
        assert await store.append(LOG, EMPTY.after(CUT).after(DEAL), new_entry(b"discard"))
        await until(woken.is_set)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "hung"])
async def test_a_primary_that_is_down_stalls_only_its_own_logs(bare_cluster, how):
    healthy = bare_cluster.primary_of(shard_of("heartbeats").slot)
    ill = next(node for node in bare_cluster.nodes if node is not healthy)
    theirs, ours = a_log_on(bare_cluster, ill), a_log_on(bare_cluster, healthy)
    async with opened_store(bare_cluster.url) as store:
        now = 100
        heartbeats = ServerHeartbeats(store, lambda: now)
        await heartbeats.beat()
        await store.append(theirs, EMPTY, CUT)
        ill.process.send_signal(how)

        stalled = asyncio.create_task(store.append(theirs, EMPTY.after(CUT), DEAL))
        assert await store.append(ours, EMPTY, CUT, 1)
        with pytest.raises(StoreUnavailable):
            await stalled
        assert await store.claim(1, 1) == [ours]
        with pytest.raises(StoreUnavailable):
            _ = [log async for log in store.logs()]

        now = 101
        await heartbeats.beat()
        assert heartbeats.store_answers
        assert heartbeats.lapsed_since(100.5), (
            "or those whose moves were refused would lose on time"
        )

        if how == signal.SIGKILL:
            ill.process.wait()
            ill.start()
        else:
            ill.process.send_signal(signal.SIGCONT)
        assert await in_the_end(lambda: store.append(theirs, EMPTY.after(CUT), DEAL))
        assert await store.read(theirs) == [CUT, DEAL]
        now = 102
        await heartbeats.beat()
        assert heartbeats.lapsed_since(101.5), "it was still down after the last beat"


async def test_a_log_is_followed_while_its_slot_moves_to_another_primary(bare_cluster):
    source = bare_cluster.primary_of(SLOT)
    target = next(node for node in bare_cluster.nodes if node is not source)
    async with opened_store(source.url) as store, opened_store(source.url) as other:
        await store.append(LOG, EMPTY, CUT, 1)
        woken = await following(other, LOG)
        target.cluster("SETSLOT", SLOT, "IMPORTING", source.id)
        source.cluster("SETSLOT", SLOT, "MIGRATING", target.id)
        keys = source.cluster("GETKEYSINSLOT", SLOT, 100)
        source.command("MIGRATE", "127.0.0.1", target.port, "", 0, 60_000, "KEYS", *keys)

        assert await store.read(LOG) == [CUT]
        assert await store.append(LOG, EMPTY.after(CUT), DEAL)
        with pytest.raises(StoreUnavailable, match="moving slots"):
            _ = [log async for log in store.logs()]

        for node in (target, source):
            node.cluster("SETSLOT", SLOT, "NODE", target.id)
        await until(woken.is_set)
        assert await other.read(LOG) == [CUT, DEAL]
        await until(lambda: target.command("PUBSUB", "SHARDCHANNELS"))
        assert [log async for log in store.logs()] == [LOG]


@pytest.mark.parametrize("change", ["slot moved", "primary killed"])
async def test_wake_ups_find_the_new_primary_though_no_command_leads_there(cluster, change):
    old = cluster.primary_of(SLOT)
    async with opened_store(cluster.url) as listener:
        woken = await following(listener, LOG)
        if change == "slot moved":
            new = next(node for node in cluster.primaries if node is not old)
            new.cluster("SETSLOT", SLOT, "IMPORTING", old.id)
            for node in (new, old):
                node.cluster("SETSLOT", SLOT, "NODE", new.id)
        else:
            new = cluster.replica_of(old)
            old.kill()
        await until(lambda: new.command("PUBSUB", "SHARDCHANNELS") and woken.is_set())
        await asyncio.sleep(0.1)  # for the wake-up that subscribing brings
        woken.clear()
        async with opened_store(new.url) as writer:
            assert await in_the_end(lambda: writer.append(LOG, EMPTY, CUT))
        await until(woken.is_set)
