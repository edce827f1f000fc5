"""Our batches beside redis-py's pipeline, and the commands that an idle server sends."""

import asyncio
import os
import tempfile
import time
from contextlib import ExitStack
from functools import partial
from typing import Any

import redis
from redis.asyncio import Connection, Redis
from redis.asyncio.retry import Retry
from redis.backoff import NoBackoff

from benchmarks.timing import side_by_side
from pegboard.server.store.redis.pipeline import Command, exchange
from tests.cluster import RedisCluster, RedisPair
from tests.processes import RedisProcess, ServerProcess

_BATCHES = 200
_IDLE_SECONDS = 20
_MOST_COMMANDS_A_SECOND = 15


def compare_pipelines(port: int) -> None:
    connection = Connection(host="127.0.0.1", port=port, protocol=2, socket_timeout=None)
    no_retries = Retry(NoBackoff(), 0)
    client = Redis(host="127.0.0.1", port=port, protocol=2, socket_timeout=None, retry=no_retries)

    async def ours(commands: list[Command]) -> None:
        for _ in range(_BATCHES):
            await exchange(connection, commands)

    async def theirs(commands: list[Command]) -> None:
        for _ in range(_BATCHES):
            pipeline = client.pipeline(transaction=False)
            for command in commands:
                pipeline.execute_command(*command)
            await pipeline.execute(raise_on_error=False)

    with asyncio.Runner() as runner:

        def send(how: Any, commands: list[Command]) -> None:
            runner.run(how(commands))

        log = b"pegboard:{1}:log:match/abcdefgh"
        (sha,) = runner.run(exchange(connection, [("SCRIPT", "LOAD", "return 1")]))
        append = "EVALSHA", sha, 2, log, log, log, 12, b"abcdef", os.urandom(20), 1.5e9, log, 1
        for size in (1, 4, 16, 64):
            jobs = {how.__name__: partial(send, how, [append] * size) for how in (ours, theirs)}
            each = [s / _BATCHES / size * 1e6 for s in side_by_side(jobs, rounds=7).values()]
            print(f"Batches of {size}: {each[0]:.0f} µs an append, and {each[1]:.0f} by redis-py.")
        runner.run(connection.disconnect())
        runner.run(client.aclose())


def idle_rate(folder: str, url: str, primaries: list[RedisProcess]) -> float:
    """Commands a second, without those that scripts run or that replicas send."""
    with ServerProcess(folder, url), ExitStack() as stack:
        time.sleep(3)
        clients = [stack.enter_context(redis.Redis.from_url(each.url)) for each in primaries]
        monitors = [stack.enter_context(client.monitor()) for client in clients]
        time.sleep(_IDLE_SECONDS)
        for client in clients:
            client.echo("end")
        sent = 0
        for monitor in monitors:
            while (line := monitor.next_command())["command"] != "ECHO end":
                is_ours = not line["command"].startswith(("REPLCONF", "HELLO", "CLIENT"))
                sent += is_ours and line["client_type"] != "lua"
    return sent / _IDLE_SECONDS


def run() -> bool:
    rates = {}
    with tempfile.TemporaryDirectory() as folder:
        with RedisProcess(f"{folder}/one") as one:
            compare_pipelines(one.port)
            rates["one Redis"] = idle_rate(folder, one.url, [one])
        with RedisPair(f"{folder}/pair") as pair:
            rates["a primary with a replica"] = idle_rate(folder, pair.primary.url, pair.primaries)
        with RedisCluster(f"{folder}/cluster") as cluster:
            rates["a cluster"] = idle_rate(folder, cluster.url, cluster.primaries)
    for store, rate in rates.items():
        print(f"Idle on {store}: {rate:.1f} commands a second.")
    print(f"The target is under {_MOST_COMMANDS_A_SECOND}.")
    return max(rates.values()) < _MOST_COMMANDS_A_SECOND
