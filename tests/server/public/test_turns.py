import asyncio
import gc
import json
import time
import tracemalloc

import grpc
import pyqwest
import pytest

from pegboard.server.common.errors import Refusal
from pegboard.server.common.ids import derive_id
from pegboard.server.common.rpc import rpcs_of
from pegboard.server.limits import fair_queue
from pegboard.server.limits.fair_queue import FairQueue
from pegboard.server.transport.peer import Peer
from tests.server.kit import refusal, until
from tests.server.public.kit import CLUB, DOORS, ELSEWHERE, post


class Clock:
    """Sleeping is what moves it on."""

    def __init__(self, monkeypatch):
        self.time, really_sleep = 0.0, asyncio.sleep

        async def sleep(seconds):
            self.time += seconds
            await really_sleep(0)

        monkeypatch.setattr(asyncio, "sleep", sleep)

    def __call__(self):
        return self.time


@pytest.fixture
def clock(monkeypatch):
    return Clock(monkeypatch)


@pytest.fixture
async def held_up(unopened, monkeypatch):
    """A server whose turns stand still, so that the first wait for one is for good."""
    monkeypatch.setattr(fair_queue, "_LONGEST_WAIT", 0.05)
    server = await unopened.open_public()
    server._dispatcher.turns._now = lambda: 0
    return server


@pytest.mark.parametrize(("limit", "seconds"), [(30_000, 1), (300_000, 0.1), (60, 1)])
async def test_a_burst_from_one_address_is_spread_out(clock, limit, seconds):
    line = FairQueue(limit, clock)
    await asyncio.gather(*[line.take(CLUB) for _ in range(500)])
    assert clock.time == pytest.approx(seconds, abs=0.025)


async def test_nobody_else_waits_for_an_address_that_has_been_costly(clock):
    line = FairQueue(30_000, clock)
    for address in (CLUB, None):
        line.charge(address, items=1000)
    await line.take(ELSEWHERE), await line.take(None)
    assert clock.time == 0

    await line.take(CLUB)
    assert clock.time == pytest.approx(1, abs=0.025)
    clock.time += 1
    line.forget()
    assert not line._lines


@pytest.mark.parametrize(("hold_seconds", "most_at_once"), [(60, 4), (0, 6)])
async def test_only_four_calls_are_under_way_unless_they_are_slow(
    clock, monkeypatch, hold_seconds, most_at_once
):
    monkeypatch.setattr(fair_queue, "_HOLD_SECONDS", hold_seconds)
    line, under_way, answer = FairQueue(30_000, clock), [], asyncio.Event()

    async def call():
        await line.take(CLUB)
        under_way.append(1)
        await answer.wait()

    calls = asyncio.gather(*[call() for _ in range(6)])
    for _ in range(100):
        await asyncio.sleep(0)
    assert len(under_way) == most_at_once
    answer.set()
    await calls


async def test_a_fifth_message_is_not_read_until_one_is_in_or_has_stalled(clock, monkeypatch):
    monkeypatch.setattr(fair_queue, "_HOLD_SECONDS", 0)
    line = FairQueue(30_000, clock)
    with line.reading(CLUB), line.reading(CLUB), line.reading(CLUB):
        with line.reading(CLUB):
            await line.take(ELSEWHERE)
        await line.take(CLUB)
        assert clock.time == 0
        with line.reading(CLUB):
            await line.take(CLUB)
    assert clock.time == pytest.approx(1, abs=0.025)


async def test_grpc_calls_that_hold_back_their_messages_hold_up_only_their_address(
    unopened, held_up
):
    async with grpc.aio.insecure_channel(held_up.address) as channel:
        method = channel.stream_unary("/pegboard.v1.PlayerService/GetServer")
        silent = [method(metadata=[("x-forwarded-for", CLUB)]) for _ in range(4)]
        lines = held_up._dispatcher.turns._lines
        await until(lambda: CLUB in lines and len(lines[CLUB].reads) == 4)
        pest = await unopened.through("grpc", forwarded_for=CLUB)
        assert (await refusal(pest.get_server())).reason == "RATE_LIMITED"
        await (await unopened.through("grpc", forwarded_for=ELSEWHERE)).get_server()

        silent[0].cancel()
        await until(lambda: len(lines[CLUB].reads) == 3)
        await pest.get_server()


async def test_only_so_many_may_wait(clock):
    line = FairQueue(30_000, clock)
    line.charge(CLUB, items=1000)
    taken = await asyncio.gather(*[line.take(CLUB) for _ in range(1002)], return_exceptions=True)
    assert [type(each) for each in taken if each] == [Refusal, Refusal]


@DOORS
@pytest.mark.parametrize("size", [400_000, 2_000_000])
async def test_a_message_that_is_too_large_is_not_free(unopened, held_up, door, size):
    pest = await unopened.through(door, forwarded_for=CLUB)
    assert (await refusal(pest.get_player("x" * size))).reason == "MESSAGE_TOO_LARGE"

    refused = await refusal(pest.get_server())
    assert (refused.reason, refused.facts["limit"]) == ("RATE_LIMITED", "address-calls-a-minute")
    await (await unopened.through(door, forwarded_for=ELSEWHERE)).get_server()


@DOORS
@pytest.mark.parametrize("size", [200_000, 900_000, 2_000_000])
async def test_a_refused_message_is_not_kept_for_the_collector_to_find(public, door, size):
    pest, name = await public.through(door), "x" * size
    gc.disable()
    tracemalloc.start()
    try:
        for _ in range(10):
            await refusal(pest.get_player(name))
        traces = tracemalloc.take_snapshot().traces
    finally:
        tracemalloc.stop()
        gc.enable()
    the_clients = (__file__, "_codec.py")
    large = [trace for trace in traces if trace.size > 10_000]
    kept = [each.size for each in large if not each.traceback[0].filename.endswith(the_clients)]
    assert sum(kept) < 3 * size


@DOORS
async def test_a_long_list_holds_up_the_next_list_and_nothing_else(unopened, held_up, door):
    ana = await unopened.player("Ana")
    for _ in range(25):
        await ana.invite_anyone()
    reader = await unopened.through(door, forwarded_for=CLUB)
    assert (await refusal(every(reader.lobby()))).reason == "RATE_LIMITED"  # for its second page
    await reader.get_server()


@DOORS
async def test_a_long_resume_is_read_no_faster_than_its_turns_come(unopened, held_up, door):
    read, reads = held_up._tables.read, []
    held_up._tables.read = lambda match_id: reads.append(match_id) or read(match_id)
    pest = await unopened.through(door, forwarded_for=CLUB)
    await pest.sign_up("Pest")

    async def resume():
        async with pest.play(resume=[derive_id(str(n)) for n in range(100)]):
            return len(reads)

    resuming = asyncio.create_task(resume())
    await until(lambda: held_up._dispatcher.turns._lines[CLUB].resting)
    assert len(reads) == 16
    held_up._dispatcher.turns._now = time.monotonic
    assert await resuming == 100


@DOORS
async def test_a_question_for_the_coach_takes_several_turns_even_if_refused(
    unopened, held_up, door
):
    pest = await unopened.through(door, forwarded_for=CLUB)
    reasons = [(await refusal(pest.coach.review("nothing"))).reason for _ in range(3)]
    assert reasons == ["MATCH_NOT_FOUND", "MATCH_NOT_FOUND", "RATE_LIMITED"]


async def test_no_move_waits_behind_a_list_a_tournament_or_an_export(held_up):
    rpcs = [rpc for service in held_up.services for rpc in rpcs_of(service)]
    line_of = {rpc.method.name: held_up._dispatcher.line_of(Peer("", CLUB), rpc) for rpc in rpcs}
    assert {line_of[name] for name in ("Act", "Play", "Watch", "GetMatch")} == {CLUB}
    bulky = "ListMatches", "Direct", "GetTournament", "Export", "GetRecords", "ReviewGame"
    assert CLUB not in {line_of[name] for name in bulky}


async def every(items):
    return [item async for item in items]


async def test_the_page_waits_its_turn_too_but_a_probe_does_not(held_up):
    held_up._dispatcher.turns.charge(CLUB, items=1000)
    async with pyqwest.HTTPTransport() as transport:
        statuses = [
            (
                await pyqwest.Client(transport).get(held_up.url + path, {"x-forwarded-for": CLUB})
            ).status
            for path in ("/", "/pegboard.v1.Nothing/Here", "/healthz")
        ]
    assert statuses == [429, 429, 200]


async def test_json_of_very_many_values_is_refused_before_it_is_parsed(held_up):
    body = json.dumps({"hand": [""] * 10_000}).encode()
    reply = await post(f"{held_up.url}/pegboard.v1.AnalysisService/ScoreHand", body)
    assert "over 10,000 values" in reply.json()["message"]


async def test_a_grpc_call_without_a_message_is_told_so(held_up):
    async with grpc.aio.insecure_channel(held_up.address) as channel:
        with pytest.raises(grpc.aio.AioRpcError, match="The call has no message"):
            await channel.stream_unary("/pegboard.v1.PlayerService/GetServer")(iter(()))


async def test_a_call_under_way_can_wait_out_what_its_address_owes(clock):
    line = FairQueue(30_000, clock)
    for address in (CLUB, None):
        line.charge(address, seconds=0.25)
    await line.wait_out(ELSEWHERE), await line.wait_out(None)
    assert clock.time == 0
    await line.wait_out(CLUB)
    assert clock.time == pytest.approx(1, abs=0.025)


async def test_no_call_however_costly_shuts_its_address_out(clock):
    line = FairQueue(30_000, clock)
    line.charge(CLUB, items=131_072)
    await line.take(CLUB)
    assert 3 < clock.time < 5
