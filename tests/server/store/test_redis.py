"""What can go wrong with a Redis."""

import asyncio
import signal

import pytest
from structlog.testing import capture_logs

from pegboard.server.store import EMPTY, StoreError, StoreUnavailable, new_entry, open_store
from tests.processes import RedisProcess, free_port
from tests.relay import Relay
from tests.server.kit import opened_store, until

CUT, DEAL = new_entry(b"cut"), new_entry(b"deal")


@pytest.fixture
def redis(tmp_path):
    with RedisProcess(tmp_path, durable=True) as process:
        yield process


@pytest.fixture
async def store(redis):
    async with opened_store(redis.url) as store:
        assert await store.append("match/a", EMPTY, CUT)
        yield store


async def cannot_open(address):
    with pytest.raises(StoreError) as refused:
        await open_store(address)
    return str(refused.value)


async def test_an_append_whose_reply_is_lost_is_stored_once(redis):
    async with Relay(redis.port) as relay, opened_store(f"redis://{relay.address}") as store:
        await store.append("match/a", EMPTY, CUT)
        await until(lambda: relay.connections == 2)
        relay.lose_next_reply()
        assert await store.append("match/a", EMPTY.after(CUT), DEAL)
        assert await store.read("match/a") == [CUT, DEAL]
        assert relay.connections == 3


async def test_a_redis_that_was_killed_has_its_logs_and_gets_its_scripts_again(redis, store):
    redis.kill()
    with pytest.raises(StoreUnavailable):
        await store.append("match/a", EMPTY.after(CUT), DEAL)
    redis.start()
    batch = store.append("match/a", EMPTY.after(CUT), DEAL), store.index_page("lobby")
    assert await asyncio.gather(*batch, store.read("match/a")) == [True, [], [CUT, DEAL]]


async def test_a_restart_between_two_calls_goes_unnoticed(redis, store):
    redis.kill()
    redis.start()
    assert await store.read("match/a") == [CUT]


async def test_followers_are_woken_after_a_restart_for_what_they_may_have_missed(redis, store):
    woken = asyncio.Event()
    store.follow("match/a", woken.set)
    await woken.wait()
    woken.clear()
    redis.kill()
    redis.start()
    await until(woken.is_set)


async def test_a_redis_that_hangs_is_an_outage_and_its_late_replies_are_not_mistaken(redis, store):
    redis.process.send_signal(signal.SIGSTOP)
    with pytest.raises(StoreUnavailable, match="no answer in time"):
        await store.append("match/a", EMPTY.after(CUT), DEAL)
    redis.process.send_signal(signal.SIGCONT)
    assert await store.read("match/b") == []
    assert await store.append("match/a", EMPTY.after(CUT), DEAL)
    assert await store.read("match/a") == [CUT, DEAL]


async def test_a_full_redis_takes_no_part_of_a_write_and_can_still_be_read(redis, store):
    redis.command("CONFIG", "SET", "maxmemory", "1")
    refused, read = await asyncio.gather(
        store.append("match/a", EMPTY.after(CUT), DEAL, 1),
        store.read("match/a"),
        return_exceptions=True,
    )
    assert isinstance(refused, StoreUnavailable)
    assert "maxmemory" in str(refused)
    assert read == [CUT]

    redis.command("CONFIG", "SET", "maxmemory", "0")
    assert await store.claim(2, 1) == []
    assert await store.append("match/a", EMPTY.after(CUT), DEAL)


async def test_two_databases_of_one_redis_are_two_stores(redis, store):
    async with opened_store(f"{redis.url}/1") as second:
        assert await second.read("match/a") == []


async def test_several_nodes_must_be_a_cluster(redis):
    assert "is not in a cluster" in await cannot_open(f"{redis.url},127.0.0.1:{free_port()}")
    assert "each side of a comma" in await cannot_open(f"{redis.url},")


async def test_a_newer_format_is_refused(redis):
    redis.command("SET", "pegboard:format", 2)
    assert "format 2, from a newer Pegboard" in await cannot_open(redis.url)


async def test_so_is_another_programs_key(redis):
    redis.command("SET", "pegboard:format", "A4")
    assert "another program's" in await cannot_open(redis.url)


@pytest.mark.parametrize(
    ("settings", "warned"),
    [
        ({}, []),
        ({"appendonly": "no"}, ["redis_may_lose_games"]),
        ({"maxmemory": "1gb", "maxmemory-policy": "allkeys-lru"}, ["redis_may_evict_games"]),
    ],
)
async def test_settings_that_can_lose_games_bring_a_warning(redis, settings, warned):
    for name, value in settings.items():
        redis.command("CONFIG", "SET", name, value)
    with capture_logs() as log:
        async with opened_store(redis.url):
            assert [line["event"] for line in log if line["log_level"] == "warning"] == warned


async def test_a_password_is_used_and_a_wrong_one_is_not_shown(redis):
    redis.command("CONFIG", "SET", "requirepass", "his/nobs")
    async with opened_store(f"redis://:his%2Fnobs@127.0.0.1:{redis.port}") as store:
        assert await store.read("match/a") == []
    message = await cannot_open(f"redis://:hisheels@127.0.0.1:{redis.port}")
    assert "password" in message
    assert "heels" not in message


@pytest.mark.parametrize(
    "address",
    [
        "redis://:hunter2@127.0.0.1:{port}",
        "redis://ana:hunter2@127.0.0.1:{port}/0",
        "redis://127.0.0.1:{port}?password=hunter2",
        "redis://:hunter2@127.0.0.1:{port}?no_such_option=1",
        "redis://127.0.0.1:hunter2/x@127.0.0.1:{port}",
        "redis://127.0.0.1:hunter2#x@127.0.0.1:{port}",
        "redis://127.0.0.1:hunter2?x@127.0.0.1:{port}",
        "reddis://:hunter2@127.0.0.1:{port}",
        "redis:/:hunter2@127.0.0.1:{port}",
        ":hunter2@127.0.0.1:{port}",
    ],
)
async def test_no_mistake_in_an_address_shows_its_password(address, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    port = free_port()
    message = await cannot_open(address.format(port=port))
    assert f"127.0.0.1:{port}" in message
    assert "hunter" not in message
