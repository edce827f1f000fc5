"""What can go wrong with a Redis Cluster."""

import asyncio
import signal
from collections import Counter
from itertools import count

import pytest
import trustme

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
    with RedisCluster(tmp_path, replicas=0) as cluster:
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


async def test_any_node_that_can_lose_games_is_refused_even_a_replica(cluster):
    replica = cluster.replica_of(cluster.primaries[1])
    replica.command("CONFIG", "SET", "appendonly", "no")
    with pytest.raises(StoreError, match=f"127.0.0.1:{replica.port} can lose"):
        await open_store(cluster.nodes[0].url)


async def test_one_emptied_primary_is_noticed_though_the_heartbeats_are_elsewhere(bare_cluster):
    healthy = bare_cluster.primary_of(shard_of("heartbeats").slot)
    async with opened_store(bare_cluster.url) as store:
        heartbeats = ServerHeartbeats(store, lambda: 100)
        await heartbeats.beat()
        emptied = next(node for node in bare_cluster.nodes if node is not healthy)
        emptied.command("FLUSHALL")
        emptied.command("CLIENT", "KILL", "TYPE", "normal")
        for _ in range(3):
            await heartbeats.beat()
            assert "emptied" in heartbeats.store_problem


@pytest.mark.parametrize("announced", ["127.0.0.1", "127.0.0.2"])
async def test_a_cluster_under_tls_that_announces_ip_addresses(tmp_path, announced):
    """The certificate has only the name `localhost`, which leads to 127.0.0.1."""
    authority, ca, pem = trustme.CA(), tmp_path / "ca.pem", tmp_path / "node.pem"
    authority.cert_pem.write_to_path(ca)
    authority.issue_cert("localhost").private_key_and_cert_chain_pem.write_to_path(pem)
    port = free_port()
    settings = {
        **dict.fromkeys(["tls-cert-file", "tls-key-file"], pem),
        **{"tls-ca-cert-file": ca, "tls-auth-clients": "no", "tls-cluster": "yes"},
        **{"tls-port": port, "cluster-announce-ip": announced},
    }
    flags = [word for name, value in settings.items() for word in (f"--{name}", str(value))]
    with ClusterNode(tmp_path, *flags, "--bind", "127.0.0.1", "127.0.0.2") as node:
        node.cluster("ADDSLOTSRANGE", 0, 16383)
        await until(lambda: b"cluster_state:ok" in node.cluster("INFO"))
        address = f"rediss://localhost:{port}?ssl_ca_certs={ca}"
        if announced == "127.0.0.2":
            with pytest.raises(StoreError, match=f"announces a node as 127.0.0.2:{port}") as error:
                await open_store(address)
            for setting, value in [
                ("announce-hostname", "localhost"),
                ("preferred-endpoint-type", "hostname"),
            ]:
                assert f"cluster-{setting}" in str(error.value)
                node.command("CONFIG", "SET", f"cluster-{setting}", value)
        async with opened_store(address) as store:
            assert await store.append(LOG, EMPTY, CUT)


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
