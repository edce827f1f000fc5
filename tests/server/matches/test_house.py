import asyncio

import pytest

from pegboard.engine import Clock, MatchOptions, Ready, Rules
from pegboard.server.matches import house
from tests.server.kit import ids, play_until, until
from tests.server.wire import SECOND, Stream, act, request_for


async def test_a_house_bot_is_ready_at_once_and_adds_no_randomness(ana):
    stream = await Stream.open(ana)
    await act(ana, request_for(await ana.challenge("expert"), Ready(b"hers")))
    laid_away = await stream.update(
        lambda update: update.view and SECOND not in update.view.to_move
    )
    assert laid_away.engine.match.randomness == (b"hers", b"")


async def test_with_a_seed_even_the_random_bot_plays_the_same_game(ana):
    games = []
    async with ana.play() as session:
        for _ in range(2):
            await ana.challenge("random", MatchOptions(Rules(61), clock=Clock(5)), seed="7")
            games.append((await play_until(session)).view)
    assert games[0] == games[1]


async def test_a_turn_left_undone_by_a_dead_process_is_taken_by_another(any_club, monkeypatch):
    is_thinking = asyncio.Event()

    async def think_for_ever(*_):
        is_thinking.set()
        await asyncio.Event().wait()

    ana = await any_club.player("Ana")
    with monkeypatch.context() as patch:
        patch.setattr(house, "think", think_for_ever)
        await ana.challenge("greedy")
        await is_thinking.wait()
        await any_club.close_server(any_club.servers[0])

    await any_club.open_server()
    stream = await Stream.open(await any_club.client(ana.token))
    assert not (await stream.update()).message.match.seats[SECOND].ready
    await any_club.pass_time(2)
    assert (await stream.update()).message.match.seats[SECOND].ready


@pytest.mark.slow
async def test_so_are_the_lists_that_it_did_not_reach(any_club):
    ana, store = await any_club.player("Ana"), any_club.servers[0].store
    await ana.get_player()
    store.set_due = store.index_put = lambda *_: asyncio.Event().wait()
    inviting = asyncio.create_task(ana.invite_anyone())

    async def is_stored():
        return any([log.startswith("match/") async for log in store.logs()])

    await until(is_stored)
    inviting.cancel()
    await any_club.close_server(any_club.servers[0])

    await any_club.open_server()
    stranger = await any_club.client()
    assert await ids(stranger.lobby()) == []
    await any_club.pass_time(2)
    await until(lambda: ids(stranger.lobby()))
