"""A call's CPU time is charged to its address, wherever in the server it is spent."""

import asyncio
from collections import Counter
from contextlib import aclosing
from types import SimpleNamespace

import pytest

from pegboard.codec import parts
from pegboard.engine import Length, MatchOptions
from pegboard.server.common import metrics
from pegboard.server.common.background import Background
from pegboard.server.limits import meter
from pegboard.server.limits.fair_queue import FairQueue
from pegboard.server.limits.meter import Meter, meter_new_tasks
from pegboard.server.matches import match_service
from pegboard.server.matches.state.summary import Summary
from pegboard.server.transport.http import responses
from pegboard.v1.action_pb2 import Action, Decline
from pegboard.v1.play_service_pb2 import ActRequest, PlayRequest
from tests.server.kit import ids, play_until, until
from tests.server.public.kit import CLUB, ELSEWHERE, TRANSPORTS, PublicClub, post
from tests.server.wire import Stream

MOVES, BULK = (CLUB, False), (CLUB, True)


@pytest.fixture
def cpu(monkeypatch):
    """A CPU clock that only the test moves."""
    clock = SimpleNamespace(time=0)
    monkeypatch.setattr(meter, "thread_time", lambda: clock.time)
    return clock


@pytest.fixture
def count_as_work(monkeypatch, cpu):
    """Only the functions given to it take any time."""

    def as_work(owner, name, seconds=0.0001):
        function = getattr(owner, name)

        def counted(*arguments):
            cpu.time += seconds
            return function(*arguments)

        monkeypatch.setattr(owner, name, counted)

    return as_work


def charges_on(server, monkeypatch):
    """The CPU seconds that are charged from now on, by address and whether they are for bulk."""
    charged = Counter()

    def note(queue, *, cpu_seconds=0, **_):
        keys = {each: key for key, each in server._dispatcher.limiter._queues.items()}
        charged.update({keys[queue]: cpu_seconds} if cpu_seconds else {})

    monkeypatch.setattr(FairQueue, "charge", note)
    return charged


def is_to_peg_in_the_sixth_game(update):
    """So the house has nothing to do, and the match stands still."""
    return len(update.engine.match.results) == 5 and update.prompt and update.view.playable


@pytest.fixture
async def long(unopened, cpu, monkeypatch):
    """A match in its sixth game, a server that has yet to read it, and its charges."""
    first = await unopened.open_public()
    ana = await unopened.player("Ana")
    async with ana.play() as session:
        await ana.challenge("random", MatchOptions(games=6, length=Length.FIXED))
        update = await play_until(session, is_to_peg_in_the_sixth_game)
    await unopened.close_server(first)
    server = await unopened.open_public()
    charged = charges_on(server, monkeypatch)
    return SimpleNamespace(id=update.match_id, player=ana.me.id, server=server, charged=charged)


@TRANSPORTS
async def test_every_event_of_a_match_is_charged_to_whoever_asks(
    unopened, long, count_as_work, transport
):
    count_as_work(parts, "event_part")
    await (await unopened.through(transport, forwarded_for=ELSEWHERE)).get_match(long.id)
    pest = await unopened.through(transport, forwarded_for=CLUB)
    update = await pest.get_match(long.id, with_events=True)
    assert list(long.charged) == [MOVES]
    assert long.charged[MOVES] >= 0.0001 * len(update.events) - 0.0011


@TRANSPORTS
async def test_a_list_of_long_matches_is_charged_apart_from_moves(
    unopened, long, count_as_work, transport
):
    count_as_work(Summary, "after")
    pest = await unopened.through(transport, forwarded_for=CLUB)
    assert await ids(pest.unfinished(long.player)) == [long.id]
    assert list(long.charged) == [BULK]


async def test_replaying_a_match_that_is_not_in_memory_is_charged_once(
    unopened, long, count_as_work
):
    count_as_work(Summary, "after")
    await (await unopened.through("grpc", forwarded_for=CLUB)).get_match(long.id)
    await (await unopened.through("grpc", forwarded_for=ELSEWHERE)).get_match(long.id)
    assert list(long.charged) == [MOVES]


async def test_so_is_one_that_a_stranger_names_in_an_action(unopened, long, count_as_work):
    count_as_work(Summary, "after")
    pest = await unopened.through("grpc", forwarded_for=CLUB)
    await pest.sign_up("Pest")
    stream = await Stream.open(pest)
    action = ActRequest(match_id=long.id, action=Action(decline=Decline()))
    await stream.call.write(PlayRequest(actions=[action]).SerializeToString())
    assert list(await until(lambda: long.charged)) == [MOVES]
    stream.call.cancel()


async def test_each_record_is_charged_apart_from_moves(unopened, long, count_as_work):
    count_as_work(match_service, "write_record", 0.002)
    await (await unopened.through("grpc", forwarded_for=CLUB)).records(long.id)
    assert long.charged == {BULK: pytest.approx(5 * 0.002 - 0.001)}


async def test_only_a_long_answer_is_charged_for_being_json(long, count_as_work):
    count_as_work(responses, "json_fields")
    url = f"{long.server.url}/pegboard.v1.MatchService/GetMatch"
    for address, with_events in ((CLUB, "true"), (ELSEWHERE, "false")):
        body = f'{{"matchId": "{long.id}", "withEvents": {with_events}}}'.encode()
        assert (await post(url, body, **{"x-forwarded-for": address})).status == 200
    assert list(long.charged) == [MOVES]


@TRANSPORTS
async def test_a_stream_that_has_been_costly_waits_before_it_goes_on(
    unopened, long, count_as_work, transport, monkeypatch
):
    count_as_work(parts, "event_part")
    pest = await unopened.through(transport, forwarded_for=CLUB)
    charged_at_each_wait = []

    async def wait(_):
        charged_at_each_wait.append(bool(long.charged))

    monkeypatch.setattr(FairQueue, "wait", wait)
    async with aclosing(pest.spectate(long.id, from_start=True)) as updates:
        await anext(updates)
        await until(lambda: charged_at_each_wait == [False, True])
    assert list(long.charged) == [MOVES]


async def test_an_address_is_not_charged_for_the_store_work_of_others(
    store_address, count_as_work, monkeypatch
):
    async with PublicClub(store_address) as club:
        server = await club.open_public()
        count_as_work(metrics.STORE_TRIPS, "observe", 1)
        charged = charges_on(server, monkeypatch)
        await (await club.through("grpc", forwarded_for=CLUB)).sign_up("Ana")
        assert not charged


async def test_a_call_pays_for_its_own_tasks_but_not_for_background_work(cpu):
    async def work(seconds):
        cpu.time += seconds

    async def call():
        background = Background()
        await asyncio.gather(work(0.101), background.start_for_call(work(0.2)))
        await background.start(work(0.4))

    meter_new_tasks()
    queue = FairQueue(30_000, lambda: 0)
    await asyncio.create_task(Meter(queue).run(call()))
    assert queue.delay == pytest.approx(4 * 0.3 - 0.02)


async def test_a_long_call_is_paused_where_it_yields_and_can_be_cancelled_there(cpu, monkeypatch):
    monkeypatch.setattr(meter, "_LONGEST_PAUSE", 600)
    steps = []

    async def call():
        try:
            for seconds in (0.005, 0.005, 1, 1):
                cpu.time += seconds
                steps.append(seconds)
                await asyncio.sleep(0)
        finally:
            steps.append("ended")

    task = asyncio.create_task(Meter(FairQueue(30_000, lambda: 0)).run(call()))
    for _ in range(20):
        await asyncio.sleep(0)
    task.cancel()
    await asyncio.wait([task])
    assert task.cancelled()
    assert steps == [0.005, 0.005, 1, "ended"]


async def test_a_paused_call_goes_on(cpu):
    async def call():
        cpu.time += 0.03
        await asyncio.sleep(0)
        return "answer"

    assert await asyncio.create_task(Meter(FairQueue(30_000)).run(call())) == "answer"


async def test_ordinary_play_on_a_stream_is_free():
    stream = Meter(FairQueue(30_000, lambda: 0))
    for _ in range(1000):
        await stream.next_message(actions=100)
        stream.add(100 * 0.0002)
        await stream.next_message()
        stream.add(0.0005)
    assert stream.queue.delay == 0
