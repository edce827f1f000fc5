"""The process pool, mostly as the coach uses it."""

import asyncio
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress

import psutil
import pytest

from pegboard.client import Client
from pegboard.engine import Card
from pegboard.server.common import processes
from tests.processes import ServerProcess, WebServerProcess
from tests.server.kit import refusal, until

CARDS = ["5H", "5C", "6D", "7S", "JD", "KH"]


def workers_of(server):
    children = psutil.Process(server.process.pid).children()
    return [child for child in children if "spawn_main" in " ".join(child.cmdline())]


async def test_one_that_is_killed_is_replaced_and_none_outlives_its_server(tmp_path):
    with ServerProcess(tmp_path) as server:
        async with Client(server.address) as client:
            assert workers_of(server) == []
            before = await client.coach.rank_discards(map(Card, CARDS), is_dealer=False)
            (first,) = workers_of(server)
            first.kill()
            assert await client.coach.rank_discards(map(Card, CARDS), is_dealer=False) == before
            (second,) = workers_of(server)

    def has_gone():
        try:
            return second.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await until(has_gone)


async def test_a_fault_there_is_a_fault_here_and_the_next_call_is_answered():
    with pytest.raises(ValueError, match=r"math domain error|nonnegative"):
        await processes.run("math:sqrt", -1)
    assert await processes.run("math:sqrt", 121) == 11


async def test_a_call_that_kills_its_worker_fails_and_does_not_hang():
    with pytest.raises(BrokenProcessPool):
        await processes.run("os:_exit", 3)
    assert await processes.run("math:sqrt", 121) == 11


@pytest.mark.slow
@pytest.mark.parametrize("port", ["address", "url"])
async def test_one_that_is_stuck_does_not_keep_its_server_from_stopping(tmp_path, port):
    with WebServerProcess(tmp_path) as server:
        async with Client(getattr(server, port), patience=0) as client:
            await client.coach.rank_discards(map(Card, CARDS), is_dealer=False)
            (coach,) = workers_of(server)
            coach.suspend()
            try:
                hint = asyncio.create_task(
                    client.coach.rank_discards(map(Card, CARDS), is_dealer=False)
                )
                await asyncio.wait([hint], timeout=1)
                server.process.terminate()
                await until(lambda: server.process.poll() is not None)
            finally:
                with suppress(psutil.NoSuchProcess):
                    coach.kill()
            assert (await refusal(hint)).reason == "SHUTTING_DOWN"
    assert server.process.returncode == 0
