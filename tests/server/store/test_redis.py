"""What can go wrong with a Redis."""

import asyncio
import re
import signal
import socket

import pytest

from pegboard.server.store import EMPTY, StoreError, StoreUnavailable, new_entry, open_store
from pegboard.server.store.due import POLL_SECONDS
from pegboard.server.store.heartbeats import BEAT_SECONDS, ServerHeartbeats
from pegboard.server.store.redis import node
from pegboard.server.store.redis.checks import check_info
from tests.engine.pages import page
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
        assert relay.replies_lost == 1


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


async def test_a_writer_that_stops_following_while_its_append_waits_still_wakes_another(
    redis, store, monkeypatch
):
    def listeners():
        (channel,) = redis.command("PUBSUB CHANNELS")
        return redis.command("PUBSUB NUMSUB", channel)[0][1]

    async with opened_store(redis.url) as writer:
        ours, theirs = asyncio.Event(), asyncio.Event()
        unfollow = writer.follow("match/a", ours.set)
        store.follow("match/a", theirs.set)
        await ours.wait(), await theirs.wait()
        theirs.clear()

        may_go, exchange = asyncio.Event(), node.exchange

        async def held_up(connection, commands):
            await may_go.wait()
            return await exchange(connection, commands)

        monkeypatch.setattr(node, "exchange", held_up)
        appending = asyncio.create_task(writer.append("match/a", EMPTY.after(CUT), DEAL))
        await asyncio.sleep(0)
        unfollow()
        await asyncio.sleep(0.2)  # in which it must not leave
        may_go.set()
        assert await appending
        await asyncio.wait_for(theirs.wait(), 5)
        await until(lambda: listeners() == 1)


@pytest.mark.parametrize("cut_before", [False, True])
async def test_a_probe_finds_wake_ups_that_have_died_in_silence_and_brings_them_back(
    redis, cut_before
):
    async with Relay(redis.port) as relay, opened_store(f"redis://{relay.address}") as far:
        woken = asyncio.Event()
        far.follow("match/a", woken.set)
        await woken.wait()
        if cut_before:
            woken.clear()
            redis.command("CLIENT", "KILL", "TYPE", "pubsub")
            await woken.wait()
        await far.probe()
        relay.stall()
        woken.clear()
        with pytest.raises(StoreUnavailable, match="wake-ups"):
            await far.probe()
        await until(woken.is_set)


@pytest.mark.parametrize("turns", range(8))
async def test_a_store_closes_at_any_moment_of_losing_its_wake_ups(redis, turns):
    closing = await open_store(redis.url)
    woken = asyncio.Event()
    closing.follow("match/a", woken.set)
    await woken.wait()
    redis.command("CLIENT", "KILL", "TYPE", "pubsub")
    for _ in range(turns):
        await asyncio.sleep(0)
    async with asyncio.timeout(20):
        await closing.close()
    await until(lambda: not redis.command("PUBSUB CHANNELS"))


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
    redis.command("SET", "pegboard:format", 99)
    assert "format 99, from a newer Pegboard" in await cannot_open(redis.url)


async def test_so_is_another_programs_key(redis):
    redis.command("SET", "pegboard:format", "A4")
    assert "another program's" in await cannot_open(redis.url)


@pytest.mark.parametrize(
    "password", ["hunter,2", "[hunter]2", "hunter/?#2", "a@hunter:2", "hunter 2\t%", "č℀password=@"]
)
async def test_a_password_may_have_any_character(redis, password, monkeypatch):
    looked_up, look_up = set(), socket.getaddrinfo

    def only_loopback(host, *rest, **options):
        looked_up.add(host)
        return look_up("127.0.0.1", *rest, **options)

    monkeypatch.setattr(socket, "getaddrinfo", only_loopback)
    address = f"redis://:{password}@127.0.0.1:{redis.port}/1"
    redis.command("CONFIG", "SET", "requirepass", password)
    async with opened_store(address) as store:
        assert await store.read("match/a") == []
    message = await cannot_open(address.replace("://:", "://:wrong"))
    assert "invalid username-password" in message
    assert not re.search("hunter|wrong|č", message)
    assert looked_up <= {"127.0.0.1"}


async def test_a_socket_takes_a_password_too(tmp_path_factory):
    path = tmp_path_factory.mktemp("s") / "r@1"
    with RedisProcess(path.parent, "--unixsocket", str(path)) as redis:
        await (await open_store(f"unix://{path}")).close()
        redis.command("CONFIG", "SET", "requirepass", "a/[b],@")
        await (await open_store(f"unix://:a/[b],@@{path}")).close()


@pytest.mark.parametrize(
    "address",
    [
        "redis://:hunter2",
        "redis://ana:hunter,2",
        "redis://127.0.0.1:{port}?password=a@hunter2",
        "redis://127.0.0.1:{port}?password=a&hunter=2",
        "REDIS://:hunter2@127.0.0.1:{port}",
    ],
)
async def test_a_password_whose_end_is_unclear_is_not_shown(address):
    assert "hunter" not in await cannot_open(address.format(port=free_port()))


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


@pytest.mark.parametrize("option", ["protocol=3", "decode_responses=True"])
async def test_an_address_cannot_change_the_shape_of_replies(redis, option):
    async with opened_store(f"{redis.url}?{option}") as store:
        await store.append("match/a", EMPTY, CUT)
        await store.index_put("lobby", "a", 1.5)
        assert await store.read("match/a") == [CUT]
        assert await store.index_page("lobby") == [("a", 1.5)]


@pytest.mark.parametrize("path", ["/club", "/1/2", "/db1"])
async def test_a_database_that_is_not_a_number_is_not_taken_for_the_first(redis_url, path):
    assert "only a database's number" in await cannot_open(redis_url + path)


async def test_the_manuals_user_can_play_and_one_without_channels_is_refused(redis):
    redis.command(*re.search("`(ACL SETUSER.*?)`", page("data.md"))[1].split())
    address, woken = f"redis://pegboard:PASSWORD@127.0.0.1:{redis.port}/1", []
    async with opened_store(address) as store, opened_store(address) as other:
        other.follow("match/a", lambda: woken.append(True))
        await until(lambda: woken)
        woken.clear()
        assert await store.append("match/a", EMPTY, CUT)
        await until(lambda: woken)
        assert [name async for name in other.logs()] == ["match/a"]
    redis.command("ACL", "SETUSER", "pegboard", "resetchannels")
    assert "Add &pegboard:*" in await cannot_open(address)


async def test_a_replica_can_only_be_read(redis, store):
    redis.command("REPLICAOF", "127.0.0.1", free_port())
    assert "is a replica" in await cannot_open(redis.url)
    async with await open_store(redis.url, to_read=True) as replica:
        assert await replica.read("match/a") == [CUT]


async def promoted_copy(primary, new):
    primary.command("CONFIG", "SET", "repl-diskless-sync-delay", 0)
    new.command("REPLICAOF", "127.0.0.1", primary.port)
    await until(lambda: new.command("ROLE")[3] == b"connected")
    new.command("REPLICAOF", "NO", "ONE")
    return new


async def test_a_name_that_moves_to_a_new_primary_is_followed(redis, tmp_path):
    primary, woken = redis, []
    with RedisProcess(tmp_path / "new") as new:
        async with (
            Relay(lambda: primary.port) as name,
            opened_store(f"redis://{name.address}") as store,
        ):
            store.follow("match/a", lambda: woken.append(True))
            await until(lambda: woken)
            primary = await promoted_copy(redis, new)
            redis.command("REPLICAOF", "127.0.0.1", free_port())
            with pytest.raises(StoreUnavailable):
                await store.append("match/a", EMPTY, CUT)
            assert await store.append("match/a", EMPTY, CUT)

            await until(lambda: new.command("PUBSUB", "CHANNELS"))
            await store.probe()
            woken.clear()
            async with opened_store(new.url) as other:
                assert await other.append("match/a", EMPTY.after(CUT), DEAL)
            await until(lambda: woken)


async def test_wake_ups_follow_the_name_though_the_old_primary_never_says_so(redis, tmp_path):
    primary, woken = redis, asyncio.Event()
    with RedisProcess(tmp_path / "new") as new:
        async with (
            Relay(lambda: primary.port, spares=b"SUBSCRIBE") as name,
            opened_store(f"redis://{name.address}") as store,
        ):
            store.follow("match/a", woken.set)
            await woken.wait()
            primary = await promoted_copy(redis, new)
            await name.go_down()  # for commands alone
            name.come_back()
            assert await store.append("match/a", EMPTY, CUT)
            await store.probe()
            await until(lambda: new.command("PUBSUB", "CHANNELS"))


@pytest.mark.parametrize(
    ("version", "cluster", "says"),
    [("3.0.504", "0", "Pegboard needs Redis 5 or"), ("6.2.5", "1", "A cluster needs Redis 7 or")],
)
def test_a_redis_that_lacks_our_commands_is_refused(version, cluster, says):
    with pytest.raises(StoreError, match=f"{says}.* here:6379 is {version}"):
        check_info({"redis_version": version, "cluster_enabled": cluster}, "here:6379")


async def test_a_sentinel_is_refused_as_that(tmp_path):
    (config := tmp_path / "sentinel.conf").touch()
    sentinel = RedisProcess(tmp_path, config=config)
    sentinel.options = ["--sentinel"]
    with sentinel:
        assert "is a Sentinel" in await cannot_open(sentinel.url)


async def test_a_log_that_only_another_process_knows_of_is_claimed_within_16_seconds(redis, store):
    async with opened_store(redis.url) as idle:
        assert await idle.claim(100, 2) == []
        await store.set_due("match/a", EMPTY.after(CUT), 100)
        assert await idle.claim(116, 2) == ["match/a"]
        assert await idle.claim(117, 2) == []
        assert await idle.claim(118, 2) == ["match/a"]


async def test_one_that_it_has_read_is_claimed_on_time(redis, store):
    async with opened_store(redis.url) as idle:
        assert await idle.claim(100, 2) == []
        await store.set_due("match/a", EMPTY.after(CUT), 100)
        await idle.read("match/a")
        assert await idle.claim(100, 2) == ["match/a"]


async def test_an_append_is_claimed_on_time_and_makes_no_claim_look_before_then(redis, store):
    def looks():
        return redis.command("INFO", "commandstats")["cmdstat_zrange"]["calls"]

    assert await store.claim(100, 2) == []
    before = looks()
    assert await store.append("match/a", EMPTY.after(CUT), DEAL, 100.002)
    assert await store.claim(100.001, 2) == []
    assert looks() == before
    assert await store.claim(100.002, 2) == ["match/a"]


async def test_so_is_a_log_to_which_another_process_appended_first(redis, store):
    async with opened_store(redis.url) as slower:
        assert await slower.claim(100, 2) == []
        assert await store.append("match/a", EMPTY.after(CUT), DEAL, 100)
        assert not await slower.append("match/a", EMPTY.after(CUT), new_entry(b"late"), 500)
        assert await slower.claim(100, 2) == ["match/a"]


async def test_an_idle_minute_takes_under_15_commands_a_second(redis, store):
    def commands():
        return redis.command("INFO")["total_commands_processed"]

    now = 1000
    heartbeats = ServerHeartbeats(store, lambda: now)
    await heartbeats.beat(), await store.claim(now, 2)
    before = commands()
    for _ in range(round(60 / BEAT_SECONDS)):
        await heartbeats.beat()
        for _ in range(round(BEAT_SECONDS / POLL_SECONDS)):
            now += POLL_SECONDS
            await store.claim(now, 2)
    assert commands() - before < 60 * 15
