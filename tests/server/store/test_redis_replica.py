"""One primary with a replica: nobody is shown what a failover can still undo."""

import asyncio
import signal

import pytest
from structlog.testing import capture_logs

from pegboard.server.store import EMPTY, StoreError, StoreUnavailable, new_entry, open_store
from pegboard.server.store.redis import replicas
from tests.cluster import RedisPair
from tests.relay import Relay
from tests.server.kit import in_the_end, opened_store

CUT, DEAL = new_entry(b"cut"), new_entry(b"deal")
LOG = "match/a"


@pytest.fixture(params=["redis-server", pytest.param("valkey-server", marks=pytest.mark.slow)])
def pair(request, tmp_path, monkeypatch):
    """Since version 7.2, WAIT disregards a connection's reads. Valkey stands for those versions."""
    monkeypatch.setattr(replicas, "SILENT_SECONDS", 600)
    with RedisPair(tmp_path, server=request.param) as pair:
        yield pair


def waits(node):
    return node.command("INFO", "commandstats").get("cmdstat_wait", {"calls": 0})["calls"]


async def test_an_entry_that_the_replica_lacks_is_shown_to_nobody_and_then_lost(pair):
    async with Relay(pair.primary_port) as name:
        address = f"redis://{name.address}"
        async with opened_store(address) as writer, opened_store(address) as reader:
            assert await writer.append(LOG, EMPTY, CUT)
            assert await reader.read(LOG) == [CUT]
            replica = pair.cut_off_replica(pair.primary)

            appending = writer.append(LOG, EMPTY.after(CUT), DEAL)
            with pytest.raises(StoreUnavailable, match="not keeping up"):
                await appending
            repeat = writer.append(LOG, EMPTY.after(CUT), DEAL)
            calls = repeat, reader.read(LOG), reader.copy(LOG), open_store(address)
            for outcome in await asyncio.gather(*calls, return_exceptions=True):
                assert "not keeping up" in str(outcome)

            pair.primary.kill()
            pair.let_in(replica)
            pair.fail_over(pair.primary, "FORCE")
            assert await reader.read(LOG) == [CUT], "the new primary has no replica to wait for"
            assert await writer.append(LOG, EMPTY.after(CUT), new_entry(b"another deal"))


async def test_a_batch_waits_once_and_a_full_redis_can_still_be_read(pair):
    async with opened_store(pair.primary.url) as store:
        before = waits(pair.primary)
        assert all(await asyncio.gather(*[store.append(f"m/{n}", EMPTY, CUT) for n in range(50)]))
        assert waits(pair.primary) == before + 1
        assert len(pair.replica_of(pair.primary).command("KEYS", "*log:m/*")) == 50

        pair.primary.command("CONFIG", "SET", "maxmemory", 1)
        assert await store.read("m/0") == [CUT]


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGSTOP], ids=["killed", "stuck"])
async def test_a_silent_replica_is_given_up_unless_redis_insists_on_one(pair, monkeypatch, how):
    monkeypatch.setattr(replicas, "SILENT_SECONDS", 4)
    async with opened_store(pair.primary.url) as store:
        pair.replica_of(pair.primary).process.send_signal(how)
        with capture_logs() as log:
            assert await in_the_end(lambda: store.append(LOG, EMPTY, CUT))
        assert [line["replicas_left"] for line in log if "replica" in line["event"]] == [0]

        pair.primary.command("CONFIG", "SET", "min-replicas-max-lag", 2)
        pair.primary.command("CONFIG", "SET", "min-replicas-to-write", 1)
        with pytest.raises(StoreUnavailable, match="Not enough good replicas"):
            await store.append(LOG, EMPTY.after(CUT), DEAL)


async def test_a_primary_that_forbids_wait_is_refused_unless_the_loss_is_accepted(pair):
    pair.primary.command("ACL", "SETUSER", "default", "-wait")
    with pytest.raises(StoreError, match=r"(?s)forbids WAIT.*--accept-data-loss"):
        await open_store(pair.primary.url)
    async with await open_store(pair.primary.url, accept_data_loss=True) as store:
        assert await store.append(LOG, EMPTY, CUT)


def test_replicas_that_share_an_address_are_each_waited_for():
    replica = "ip=172.17.0.1,port=6379,state=online,offset=14,lag=0"
    counter = replicas.Replicas(silent_seconds=15)
    assert counter.count({"slave0": replica, "slave1": replica}, now=100) == 2
    assert counter.count({"slave0": replica}, now=110) == 2
    assert counter.count({"slave0": replica}, now=120) == 1
