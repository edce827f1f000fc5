"""When actions go. Here a message's answers are waited for an hour, on a clock of our own."""

import asyncio
from types import SimpleNamespace

import pytest

from pegboard.client import outbox
from pegboard.client.outbox import Outbox
from pegboard.v1.play_service_pb2 import ActRequest, ActResponse, Answer


@pytest.fixture
def clock(monkeypatch):
    clock = SimpleNamespace(time=0)
    monkeypatch.setattr(outbox, "monotonic", lambda: clock.time)
    monkeypatch.setattr(outbox, "_GATHER_SECONDS", 3600)
    return clock


@pytest.fixture
async def box(clock):
    """Match a's action has gone, and has no answer yet."""
    box = Outbox()
    post(box, "a")
    assert await taken(box) == ["a"]
    return box


def post(box, *match_ids):
    for match_id in match_ids:
        box.post(ActRequest(match_id=match_id))


async def taken(box):
    return [request.match_id for request in await asyncio.wait_for(box.take(), 60)]


async def waiting(box):
    taking = asyncio.create_task(taken(box))
    for _ in range(20):
        await asyncio.sleep(0)
    assert not taking.done()
    return taking


async def test_actions_gather_until_the_last_message_is_answered(box):
    post(box, "b")
    taking = await waiting(box)
    post(box, "c")
    box.settle(Answer(match_id="a", accepted=ActResponse()))
    assert await taking == ["b", "c"]


async def test_one_that_follows_its_answer_goes_at_once(box):
    box.settle(Answer(match_id="a", accepted=ActResponse()))
    post(box, "a")
    assert await taken(box) == ["a"]


async def test_a_match_that_gets_no_answer_holds_up_the_others_only_for_so_long(box, clock):
    post(box, "b")
    clock.time = 3599.999
    taking = await waiting(box)
    clock.time = 3600
    assert await taking == ["b"]


async def test_a_full_message_does_not_wait(box):
    post(box, *map(str, range(501)))
    assert len(await taken(box)) == 500


async def test_nor_does_a_new_stream(box):
    post(box, "b")
    box.start_again()
    assert await taken(box) == ["a", "b"]
