"""What a process remembers of long matches. Here a few entries count as long."""

import asyncio
import gc
from contextlib import aclosing

import pytest

from pegboard.engine import ResignGame, ResignMatch, Stage
from pegboard.server.matches import kinds, list_reader
from pegboard.server.matches.streams import updates
from pegboard.server.store import EMPTY
from pegboard.v1.match_service_pb2 import ListMatchesRequest
from tests.server.kit import opened_store, until
from tests.server.wire import FIRST, Duel


@pytest.fixture
async def reading(club):
    """A reader of lists on a store of its own, which notes where each of its reads starts."""
    async with opened_store(club.store_address) as store:
        reader, read, store.starts = (
            list_reader.ListReader(store, lambda: club.time),
            store.read,
            [],
        )

        async def noted(log, start=0):
            store.starts.append(start)
            return await read(log, start)

        async def listed(index):
            store.starts.clear()
            return (await reader.page(index, ListMatchesRequest()))[0]

        store.read = noted
        yield store, listed


async def test_a_list_reads_only_what_is_new_and_nothing_once_it_has_ended(ana, cedo, reading):
    store, listed = reading
    duel = await Duel.start(ana, cedo, games=3)  # an invitation, and two who are ready
    assert [match.results for match in await listed(kinds.PLAYING)] == [()]
    await duel.act(FIRST, ResignGame(1))
    assert [len(match.results) for match in await listed(kinds.PLAYING)] == [1]
    assert store.starts == [2]

    await duel.act(FIRST, ResignMatch())
    for starts in ([3], []):
        (match,) = await listed(kinds.HISTORY_OF.of(ana.me.id))
        assert (match.stage, store.starts) == (Stage.FINISHED, starts)


async def test_lists_that_come_together_read_all_of_a_match_once(ana, cedo, reading):
    store, listed = reading
    duel = await Duel.start(ana, cedo)
    pages = await asyncio.gather(*[listed(kinds.PLAYING) for _ in range(3)])
    assert [match.id for page in pages for match in page] == [duel.id] * 3
    assert store.starts == [0, 2, 2]


async def test_an_ending_that_the_store_lost_is_forgotten(club, ana, cedo, reading):
    store, listed = reading
    duel = await Duel.start(ana, cedo)
    await duel.act(FIRST, ResignMatch())
    await club.close_server(club.servers[0])
    assert await listed(kinds.HISTORY_OF.of(ana.me.id))

    log, head = kinds.MATCH.of(duel.id), EMPTY
    *kept, _ = await store.read(log)
    await store.delete(log)
    for entry in kept:
        await store.append(log, head, entry)
        head = head.after(entry)
    await store.index_put(kinds.PLAYING, duel.id, 1)
    assert [match.stage for match in await listed(kinds.PLAYING)] == [Stage.PLAYING]


async def test_ended_matches_are_kept_by_their_size_and_live_ones_regardless(
    club, ana, cedo, monkeypatch
):
    live, *ended = [await Duel.start(ana, cedo) for _ in range(4)]
    for duel in ended:
        await duel.act(FIRST, ResignMatch())  # its fourth entry
    in_memory = club.servers[0].matches
    monkeypatch.setattr(in_memory, "_most_weight", 9)

    async def only_two_are_left():
        await in_memory.sweep()
        gc.collect()
        return len(in_memory._in_use) == 3

    await until(only_two_are_left)
    assert live.id in in_memory._in_use
    for duel in ended:
        assert (await ana.get_match(duel.id)).stage is Stage.FINISHED


@pytest.mark.parametrize("way", ["get", "spectate", "play"])
async def test_each_way_to_ask_for_every_event_has_them_encoded_ahead(
    club, ana, cedo, monkeypatch, way
):
    duel = await Duel.start(ana, cedo)
    monkeypatch.setattr(updates, "_ENCODED_AT_ONCE", 2)
    if way == "get":
        update = await ana.get_match(duel.id, with_events=True)
    elif way == "spectate":
        async with aclosing(ana.spectate(duel.id, from_start=True)) as seen:
            update = await anext(seen)
    else:
        async with ana.play(resume=[duel.id]) as session:
            update = await anext(session)
    written = club.servers[0].matches.get(duel.id).state.encoded_events
    assert len(update.events) - len(written.events) in (1, 2)
