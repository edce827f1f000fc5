import asyncio
import gc
import json
import tracemalloc

import grpc
import pyqwest
import pytest

from pegboard.server.common.errors import Refusal
from pegboard.server.common.policy import Limits
from pegboard.server.common.rpc import rpcs_of
from pegboard.server.limits import fair_queue, meter
from pegboard.server.limits.fair_queue import FairQueue
from pegboard.server.limits.rates import Limiter
from pegboard.server.transport.peer import Peer
from tests.server.kit import refusal, until
from tests.server.public.kit import CLUB, ELSEWHERE, TRANSPORTS, post


class Clock:
    """It moves only when something sleeps."""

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
async def frozen(unopened, monkeypatch):
    """A server whose queues' clock stands still, so that a call that has to wait is refused."""
    monkeypatch.setattr(fair_queue, "_LONGEST_WAIT", 0.05)
    monkeypatch.setattr(meter, "thread_time", lambda: 0)
    server = await unopened.open_public()
    server._dispatcher.limiter._now = lambda: 0
    return server


@pytest.mark.parametrize(("limit", "seconds"), [(30_000, 1), (300_000, 0.1), (60, 1)])
async def test_a_burst_from_one_address_is_spread_out(clock, limit, seconds):
    queue = FairQueue(limit, clock)
    await asyncio.gather(*[queue.enter() for _ in range(500)])
    assert clock.time == pytest.approx(seconds, abs=0.025)


async def test_an_address_waits_four_times_its_cpu_time_and_nobody_else_does(clock):
    limiter = Limiter(Limits(), clock)
    limiter.queue(CLUB).charge(cpu_seconds=0.25)
    await limiter.queue(ELSEWHERE).enter(), await limiter.queue(CLUB, is_bulk=True).enter()
    assert clock.time == 0

    await limiter.queue(CLUB).enter()
    assert clock.time == pytest.approx(1, abs=0.025)


async def test_a_queue_is_forgotten_only_when_it_is_idle_and_no_call_has_it(clock):
    limiter = Limiter(Limits(), clock)
    limiter.queue(CLUB).charge(calls=500)
    in_use = limiter.queue(ELSEWHERE)
    await limiter.forget()
    assert limiter.queue(CLUB).delay and limiter.queue(ELSEWHERE) is in_use

    clock.time += 1
    del in_use
    await limiter.forget()
    assert not limiter._queues


async def test_a_fifth_message_is_not_read_until_one_has_arrived_or_stalled(clock):
    queue = FairQueue(30_000, clock)
    with queue.reading(), queue.reading(), queue.reading():
        await queue.enter()
        assert clock.time == 0
        with queue.reading():
            await queue.enter()
    assert clock.time == pytest.approx(1, abs=0.025)


async def test_grpc_calls_that_hold_back_their_messages_hold_up_only_their_address(
    unopened, frozen
):
    async with grpc.aio.insecure_channel(frozen.address) as channel:
        method = channel.stream_unary("/pegboard.v1.PlayerService/GetServer")
        silent = [method(metadata=[("x-forwarded-for", CLUB)]) for _ in range(4)]
        reads = frozen._dispatcher.limiter.queue(CLUB)._reads
        await until(lambda: len(reads) == 4)
        pest = await unopened.through("grpc", forwarded_for=CLUB)
        assert (await refusal(pest.get_server())).reason == "RATE_LIMITED"
        await (await unopened.through("grpc", forwarded_for=ELSEWHERE)).get_server()

        silent[0].cancel()
        await until(lambda: len(reads) == 3)
        await pest.get_server()


async def test_only_so_many_may_wait(clock):
    queue = FairQueue(30_000, clock)
    queue.charge(calls=500)
    taken = await asyncio.gather(*[queue.enter() for _ in range(1002)], return_exceptions=True)
    assert [type(each) for each in taken if each] == [Refusal, Refusal]


@TRANSPORTS
@pytest.mark.parametrize("size", [400_000, 2_000_000])
async def test_a_message_that_is_too_large_is_not_free(unopened, frozen, transport, size):
    pest = await unopened.through(transport, forwarded_for=CLUB)
    assert (await refusal(pest.get_player("x" * size))).reason == "MESSAGE_TOO_LARGE"

    refused = await refusal(pest.get_server())
    assert (refused.reason, refused.facts["limit"]) == ("RATE_LIMITED", "address-calls-a-minute")
    await (await unopened.through(transport, forwarded_for=ELSEWHERE)).get_server()


@TRANSPORTS
@pytest.mark.parametrize("size", [200_000, 900_000, 2_000_000])
async def test_a_refused_message_is_not_kept_for_the_collector_to_find(public, transport, size):
    pest, name = await public.through(transport), "x" * size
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


async def test_no_move_waits_behind_a_list_a_tournament_or_an_export(frozen):
    rpcs = [rpc for service in frozen.services for rpc in rpcs_of(service)]
    calls = [frozen._dispatcher.new_call(rpc, Peer(CLUB), {}) for rpc in rpcs]
    queues = {call.rpc.method.name: call.meter.queue for call in calls}
    assert {queues[name] for name in ("Play", "Watch", "GetMatch")} == {queues["Act"]}
    bulk = "ListMatches", "Direct", "GetTournament", "Export", "GetRecords", "ReviewGame"
    assert queues["Act"] not in {queues[name] for name in bulk}


async def test_the_page_is_queued_too_but_a_probe_is_not(frozen):
    frozen._dispatcher.limiter.queue(CLUB).charge(calls=500)
    async with pyqwest.HTTPTransport() as transport:
        statuses = [
            (
                await pyqwest.Client(transport).get(frozen.url + path, {"x-forwarded-for": CLUB})
            ).status
            for path in ("/", "/pegboard.v1.Nothing/Here", "/healthz")
        ]
    assert statuses == [429, 429, 200]


async def test_json_of_very_many_values_is_refused_before_it_is_parsed(frozen):
    body = json.dumps({"hand": [""] * 10_000}).encode()
    reply = await post(f"{frozen.url}/pegboard.v1.AnalysisService/ScoreHand", body)
    assert "over 10,000 values" in reply.json()["message"]


async def test_a_grpc_call_without_a_message_is_told_so(frozen):
    async with grpc.aio.insecure_channel(frozen.address) as channel:
        with pytest.raises(grpc.aio.AioRpcError, match="The call has no message"):
            await channel.stream_unary("/pegboard.v1.PlayerService/GetServer")(iter(()))


async def test_no_call_however_costly_shuts_its_address_out(clock):
    queue = FairQueue(30_000, clock)
    queue.charge(cpu_seconds=60)
    await queue.enter()
    assert 3 < clock.time < 5
