"""A Redis that would lose its data is refused, and one that has lost it is noticed."""

import re
import subprocess

import pytest
from structlog.testing import capture_logs

from pegboard.server.store import EMPTY, StoreError, new_entry, open_store
from pegboard.server.store.contract import StoreEmptied
from pegboard.server.store.redis import checks
from tests.engine.pages import page
from tests.processes import RedisProcess, ServerProcess, clean_environment, free_port, program
from tests.server.kit import Club, opened_store, refusal, until

CUT = new_entry(b"cut")


@pytest.fixture
def redis(tmp_path):
    """It forbids CONFIG to the user `managed`, as a managed Redis does."""
    user = "--user", "managed", "on", ">x", "~*", "&*", "+@all", "-config"
    with RedisProcess(tmp_path, *user) as process:
        process.managed_url = process.url.replace("//", "//managed:x@")
        yield process


def run(*command):
    done = subprocess.run(
        [program(command[0]), *map(str, command[1:])],
        capture_output=True,
        text=True,
        env=clean_environment(),
        check=False,
    )
    return done.returncode, done.stdout + done.stderr


@pytest.mark.parametrize(
    ("command", "cause"),
    [
        ("CONFIG SET appendonly no", "appendonly is off"),
        ("CONFIG SET maxmemory-policy allkeys-lru", "maxmemory-policy is allkeys-lru"),
        ("ACL SETUSER managed -info", "does not say whether it keeps"),
    ],
)
async def test_it_is_refused_unless_the_loss_is_accepted(redis, command, cause):
    redis.command("CONFIG", "SET", "maxmemory", "1gb")
    redis.command(*command.split())
    with pytest.raises(StoreError, match=f"(?s){cause}.*--accept-data-loss"):
        await open_store(redis.managed_url)
    assert redis.command("DBSIZE") == 0
    with capture_logs() as log:
        async with await open_store(redis.managed_url, accept_data_loss=True) as store:
            assert await store.append("match/a", EMPTY, CUT)
    assert [line["event"] for line in log if cause in line["cause"]] == ["redis_may_lose_games"]


async def test_it_is_refused_until_its_first_append_only_file_is_written(tmp_path, monkeypatch):
    monkeypatch.setattr(checks, "FIRST_SAVE_SECONDS", 0.2)
    with RedisProcess(tmp_path, "--appendonly", "no", "--rdb-key-save-delay", "60000000") as redis:
        redis.command("SET", "slow to save", 1)
        redis.command("CONFIG", "SET", "appendonly", "yes")
        try:
            with pytest.raises(StoreError, match="has not yet saved its data"):
                await open_store(redis.url)
        finally:
            redis.command("CONFIG", "SET", "appendonly", "no")  # which ends the process that saves


async def test_a_cluster_that_hides_its_nodes_is_not_taken_for_one_redis(tmp_path):
    cluster = "--cluster-enabled", "yes", "--cluster-port", str(free_port())
    with RedisProcess(tmp_path, *cluster) as redis:
        redis.command("ACL", "SETUSER", "default", "-cluster")
        with pytest.raises(StoreError, match="Allow this user CLUSTER SLOTS"):
            await open_store(redis.url)


@pytest.mark.parametrize(
    "commands",
    [
        ["CONFIG SET maxmemory 1gb", "CONFIG SET maxmemory-policy volatile-lru"],
        ["CONFIG SET maxmemory-policy allkeys-lru"],
        ["ACL SETUSER managed -wait"],
    ],
    ids=["evicts only what expires", "is never full", "forbids WAIT but has no replica"],
)
async def test_a_harmless_setting_is_accepted(redis, commands):
    for command in commands:
        redis.command(*command.split())
    async with opened_store(redis.managed_url) as store:
        assert await store.append("match/a", EMPTY, CUT)


async def test_the_steps_that_the_refusal_and_the_manual_give_keep_the_data(tmp_path):
    (config := tmp_path / "redis.conf").touch()
    redis = RedisProcess(tmp_path, config=config)
    redis.options = []  # as Redis comes
    with redis:
        with ServerProcess(tmp_path, redis.url, "--accept-data-loss"):
            async with await open_store(redis.url, accept_data_loss=True) as store:
                await store.append("note/a", EMPTY, CUT)
        code, message = run("pegboard-server", "--store", redis.url)
        assert code == 1
        backup, *steps = re.findall(r"(?:pegboard-server|redis-cli) .*", message)
        assert "\n".join([backup, *steps]) in re.sub(r" *#.*", "", page("data.md"))

        backup = backup.replace("FILE", str(tmp_path / "backup")).replace("ADDRESS", redis.url)
        assert run(*backup.split())[0] == 0
        for step in steps:
            wanted = re.findall(r"aof_\w+:\w+", message) if "INFO" in step else ["OK"]
            command = "redis-cli", "-p", redis.port, *step.split()[1:]
            await until(lambda: set(wanted) <= set(run(*command)[1].split()))  # noqa: B023

        redis.kill()
        redis.start()
        async with opened_store(redis.url) as store:
            assert await store.read("note/a") == [CUT]


@pytest.mark.parametrize("how", ["flushed", "restarted"])
async def test_a_server_whose_store_was_emptied_says_so_and_refuses_calls(redis, how, server_log):
    async with Club(redis.url) as club:
        server = await club.open_server()
        ana = await club.player("Ana")
        if how == "flushed":
            redis.command("FLUSHALL")
        else:
            redis.kill()
            redis.options += ["--appendonly", "no"]
            redis.start()
        await (await open_store(redis.url, accept_data_loss=True)).close()  # as a new server does

        async def is_noticed():
            try:
                await server.store.read("match/a")
            except StoreEmptied:
                return True

        await until(is_noticed)
        await server.heartbeats.beat()
        assert "the store has been emptied" in server.why_not_ready()
        assert (await refusal(ana.sign_up("Ivo"))).reason == "STORE_UNAVAILABLE"
    assert any("has lost its data" in line.get("cause", "") for line in server_log)
