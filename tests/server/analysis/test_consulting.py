"""The coach's own process."""

import asyncio
from contextlib import suppress

import psutil
import pytest

from pegboard.client import Client
from pegboard.engine import Card
from pegboard.server.analysis.consulting import Consulting
from pegboard.v1.analysis_service_pb2 import RankDiscardsRequest
from tests.processes import ServerProcess, WebServerProcess
from tests.server.kit import refusal, until

CARDS = ["5H", "5C", "6D", "7S", "JD", "KH"]


async def test_one_that_is_killed_is_replaced_and_none_outlives_its_server(tmp_path):
    with ServerProcess(tmp_path) as server:
        children = psutil.Process(server.process.pid).children
        async with Client(server.address) as client:
            assert children() == []
            before = await client.coach.rank_discards(map(Card, CARDS), is_dealer=False)
            (first,) = children()
            first.kill()
            assert await client.coach.rank_discards(map(Card, CARDS), is_dealer=False) == before
            (second,) = children()

    def has_gone():
        try:
            return second.status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    await until(has_gone)


async def test_a_fault_there_is_a_fault_here_and_the_next_question_is_answered():
    coach = Consulting()
    with pytest.raises(RuntimeError, match=r"(?s)The coach failed.*AttributeError"):
        await coach.ask("rank_discards", None)
    ranked = await coach.ask("rank_discards", RankDiscardsRequest(cards=CARDS))
    assert list(ranked.discards[0].discard) == ["JD", "KH"]


@pytest.mark.slow
@pytest.mark.parametrize("door", ["address", "url"])
async def test_one_that_is_stuck_does_not_keep_its_server_from_stopping(tmp_path, door):
    with WebServerProcess(tmp_path) as server:
        async with Client(getattr(server, door), patience=0) as client:
            await client.coach.rank_discards(map(Card, CARDS), is_dealer=False)
            (coach,) = psutil.Process(server.process.pid).children()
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
