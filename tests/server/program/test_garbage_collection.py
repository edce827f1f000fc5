import gc
import sys
import weakref

import pytest

from pegboard.server.matches.streams.feed import Feed
from pegboard.server.program.garbage_collection import Collector
from tests.server.kit import until
from tests.server.public.kit import PublicClub
from tests.server.wire import Duel


class Cycle:
    def __init__(self):
        self.itself = self


@pytest.fixture
def no_collections():
    gc.disable()
    yield
    gc.unfreeze()
    gc.enable()


def test_old_garbage_goes_only_when_memory_has_grown_more_than_the_matches_explain(
    no_collections, monkeypatch
):
    blocks, matches = [1000], []
    monkeypatch.setattr(sys, "getallocatedblocks", lambda: blocks[0])
    collector, lasting = Collector(matches), Cycle()
    young, old = weakref.ref(Cycle()), weakref.ref(lasting)
    collector.collect()
    assert young() is None

    del lasting
    blocks[0] = 1500
    collector.collect()
    blocks[0], matches[:] = 100_000, range(50)
    collector.collect()
    assert old() is not None

    matches.clear()
    collector.collect()
    assert old() is None


@pytest.mark.parametrize("port", ["grpc", "http"])
async def test_a_stream_that_has_closed_is_freed_without_a_collection(
    tmp_path, no_collections, monkeypatch, port
):
    feeds, show = weakref.WeakSet(), Feed.show
    monkeypatch.setattr(Feed, "show", lambda feed, *what: (feeds.add(feed), show(feed, *what)))
    async with PublicClub(str(tmp_path / "games.sqlite")) as club:
        await club.open_public()
        ana, iva = await club.player("Ana"), await club.player("Iva")
        await Duel.start(ana, iva)
        async with (await club.through(port, ana.token)).play() as session:
            await anext(session)
            assert len(feeds) == 1
        await until(lambda: not feeds)
