"""A long match is the work of many calls, and the address that asks for it waits as for many."""

import asyncio
from contextlib import aclosing
from itertools import count
from types import SimpleNamespace

import pytest

from pegboard._connect import JsonWriter
from pegboard.codec import parts
from pegboard.engine import Length, MatchOptions
from pegboard.server.common.background import Background
from pegboard.server.limits import cpu, fair_queue
from pegboard.server.limits.fair_queue import FairQueue
from pegboard.server.matches import match_service
from pegboard.server.matches.state.summary import Summary
from pegboard.server.transport import dispatcher
from pegboard.v1.action_pb2 import Action, Decline
from pegboard.v1.play_service_pb2 import ActRequest, PlayRequest
from tests.server.kit import ids, play_until, refusal, until
from tests.server.public.kit import CLUB, DOORS, ELSEWHERE, post
from tests.server.wire import Stream


@pytest.fixture
def count_as_work(monkeypatch):
    """Only the functions given to it take any time: 0.1 ms a call."""
    clock = SimpleNamespace(time=0)
    monkeypatch.setattr(cpu, "thread_time", lambda: clock.time)

    def as_work(owner, name):
        function = getattr(owner, name)

        def counted(*arguments):
            clock.time += 0.0001
            return function(*arguments)

        monkeypatch.setattr(owner, name, counted)

    return as_work


def is_to_peg_in_the_sixth_game(update):
    """So the house has nothing to do, and the match stands still."""
    return len(update.engine.match.results) == 5 and update.prompt and update.view.playable


@pytest.fixture
async def long(unopened):
    """A match in its sixth game, a server that has yet to read it, and each line's charges."""
    first = await unopened.open_public()
    ana = await unopened.player("Ana")
    async with ana.play() as session:
        await ana.challenge("random", MatchOptions(games=6, length=Length.FIXED))
        update = await play_until(session, is_to_peg_in_the_sixth_game)
    await unopened.close_server(first)
    server = await unopened.open_public()
    charge, charged = server._dispatcher.turns.charge, {}

    def note(line, *, seconds=0, **others):
        if seconds:
            charged[line] = charged.get(line, 0) + seconds
        charge(line, seconds=seconds, **others)

    server._dispatcher.turns.charge = note
    return SimpleNamespace(id=update.match_id, player=ana.me.id, server=server, charged=charged)


@DOORS
async def test_every_event_of_a_match_is_charged_to_whoever_asks(
    unopened, long, count_as_work, door
):
    count_as_work(parts, "event_part")
    await (await unopened.through(door, forwarded_for=ELSEWHERE)).get_match(long.id)
    pest = await unopened.through(door, forwarded_for=CLUB)
    update = await pest.get_match(long.id, with_events=True)
    assert list(long.charged) == [CLUB]
    assert long.charged[CLUB] >= 0.0001 * len(update.events) - 1e-9


@DOORS
async def test_a_list_of_long_matches_is_charged_apart_from_moves(
    unopened, long, count_as_work, door
):
    count_as_work(Summary, "after")
    pest = await unopened.through(door, forwarded_for=CLUB)
    assert await ids(pest.unfinished(long.player)) == [long.id]
    assert list(long.charged) == [f"{CLUB}, bulk"]


async def test_replaying_a_match_that_is_not_in_memory_is_charged_once(
    unopened, long, count_as_work
):
    count_as_work(Summary, "after")
    await (await unopened.through("grpc", forwarded_for=CLUB)).get_match(long.id)
    await (await unopened.through("grpc", forwarded_for=ELSEWHERE)).get_match(long.id)
    assert list(long.charged) == [CLUB]


async def test_so_is_one_that_a_stranger_names_in_an_action(unopened, long, count_as_work):
    count_as_work(Summary, "after")
    pest = await unopened.through("grpc", forwarded_for=CLUB)
    await pest.sign_up("Pest")
    stream = await Stream.open(pest)
    action = ActRequest(match_id=long.id, action=Action(decline=Decline()))
    await stream.call.write(PlayRequest(actions=[action]).SerializeToString())
    assert list(await until(lambda: long.charged)) == [CLUB]
    stream.call.cancel()


async def test_each_record_is_charged_apart_from_moves(unopened, long, count_as_work):
    count_as_work(match_service, "write_record")
    await (await unopened.through("grpc", forwarded_for=CLUB)).records(long.id)
    assert long.charged == {f"{CLUB}, bulk": pytest.approx(5 * 0.0001)}


@DOORS
async def test_a_large_answer_holds_up_its_address_and_no_other(unopened, long, monkeypatch, door):
    monkeypatch.setattr(dispatcher, "_USUAL_ANSWER", 4000)
    monkeypatch.setattr(dispatcher, "_ANSWER_BYTES_IN_AN_ITEM", 100)
    monkeypatch.setattr(fair_queue, "_LONGEST_WAIT", 0.05)
    monkeypatch.setattr(cpu, "thread_time", lambda: 0)
    long.server._dispatcher.turns._now = lambda: 0  # so the first wait for a turn is for good
    pest, other = [await unopened.through(door, forwarded_for=each) for each in (CLUB, ELSEWHERE)]
    await pest.get_match(long.id, with_events=True), await other.get_match(long.id)
    assert (await refusal(pest.get_server())).reason == "RATE_LIMITED"
    await other.get_server()


async def test_only_a_long_answer_is_charged_for_being_json(long, count_as_work):
    count_as_work(JsonWriter, "encode")
    url = f"{long.server.url}/pegboard.v1.MatchService/GetMatch"
    for address, with_events in ((CLUB, "true"), (ELSEWHERE, "false")):
        body = f'{{"matchId": "{long.id}", "withEvents": {with_events}}}'.encode()
        assert (await post(url, body, **{"x-forwarded-for": address})).status == 200
    assert list(long.charged) == [CLUB]


@DOORS
async def test_a_stream_that_has_been_costly_waits_before_it_goes_on(
    unopened, long, count_as_work, door, monkeypatch
):
    count_as_work(parts, "event_part")
    rested = asyncio.Queue()
    monkeypatch.setattr(long.server._dispatcher.turns, "wait_out", rested.put)
    pest = await unopened.through(door, forwarded_for=CLUB)
    async with aclosing(pest.spectate(long.id, from_start=True)) as updates:
        await anext(updates)
        assert await asyncio.wait_for(rested.get(), 60) == CLUB
    assert list(long.charged) == [CLUB]


async def test_work_that_a_call_leaves_behind_is_not_on_its_bill(monkeypatch):
    monkeypatch.setattr(cpu, "thread_time", count().__next__)

    async def chore():
        with cpu.measured():
            pass

    bill = cpu.charge_to(FairQueue(30_000), CLUB)
    await Background().start(chore())
    assert not bill.has_grown
    await asyncio.create_task(chore())
    assert bill.has_grown
