"""`Log` and its cache, with a log of words standing in for a subject's."""

import asyncio
import gc

import pytest
from google.protobuf.wrappers_pb2 import StringValue

from pegboard.server.store import EMPTY, StoreUnavailable
from pegboard.server.store.cache import LogCache
from pegboard.server.store.kinds import Kind
from pegboard.server.store.log import Log
from tests.server.kit import opened_store, until


class Words(Log):
    kind = Kind("words")

    def fold(self, words, entry):
        words = words or []
        words.append(StringValue.FromString(entry.data).value)
        if words[-1] == "damaged":
            raise ValueError(words[-1])
        return words

    def when_empty(self):
        raise LookupError(self.id)

    async def say(self, word):
        """Each word can be said once."""
        return await self.change(
            lambda words, _: None if word in words else StringValue(value=word)
        )


@pytest.fixture
async def store(store_address):
    async with opened_store(store_address) as opened:
        yield opened


@pytest.fixture
async def two(store, store_address):
    """One log, as two processes have it."""
    async with opened_store(store_address) as other_store:
        here, there = Words("a", store, lambda: 0), Words("a", other_store, lambda: 0)
        assert await here.create(StringValue(value="cut"))
        assert not await there.create(StringValue(value="shuffle"))
        yield here, there


async def shorten(store, log):
    first, *_ = await store.read(log.name)
    await store.delete(log.name)
    await store.append(log.name, EMPTY, first)


async def test_processes_that_race_each_decide_on_what_the_other_stored(two):
    here, there = two
    words = [f"card {number}" for number in range(10)]
    await asyncio.gather(*[log.say(word) for word in words for log in two])
    assert await here.read() == await there.read()
    assert sorted(here.state) == sorted(["cut", *words])


async def test_a_change_to_a_log_that_is_up_to_date_reads_nothing(two, store):
    store.read = None
    await two[0].say("deal")
    assert two[0].state == ["cut", "deal"]


async def test_a_refusal_stands_only_against_the_stores_latest(two):
    here, there = two
    await there.say("deal")

    def after_the_deal(words, _):
        return StringValue(value=f"discard after {words[1]}")

    await here.change(after_the_deal)
    assert here.state == ["cut", "deal", "discard after deal"]
    with pytest.raises(IndexError):
        await here.change(lambda words, _: words[3])


async def test_so_does_having_nothing_to_do(two, store):
    here, _ = two
    await here.say("deal")
    await shorten(store, here)
    assert await here.say("deal")


async def test_a_log_that_the_store_shortened_is_kept_until_it_can_be_read_again(two, store):
    here, _ = two
    await here.say("deal")
    await shorten(store, here)
    read = store.read

    async def fails_from_the_start(name, start=0):
        if not start:
            raise StoreUnavailable
        return await read(name, start)

    store.read = fails_from_the_start
    with pytest.raises(StoreUnavailable):
        await here.read()
    assert here.state == ["cut", "deal"]
    store.read = read
    assert await here.read() == ["cut"]


async def test_a_state_that_a_fold_left_half_changed_is_not_kept(two):
    here, there = two
    with pytest.raises(ValueError, match="damaged"):
        await here.say("damaged")
    with pytest.raises(ValueError, match="damaged"):
        await there.read()
    assert not here.exists
    assert not there.exists


async def test_a_watcher_hears_of_changes_made_here_and_elsewhere(two):
    here, there = two
    heard = []

    def watcher(log):
        heard.append(log.state[-1])

    here.watch(watcher)
    await here.say("deal")
    await there.say("discard")
    here.refresh()  # as the cache's sweep does, since SQLite sends no wake-ups
    await until(lambda: heard == ["deal", "discard"])
    here.unwatch(watcher)


async def test_the_cache_keeps_the_latest_logs_that_fit_and_any_that_is_in_use(store):
    made = []
    cache = LogCache(
        lambda id_: made.append(id_) or Words(id_, store, lambda: 0), most_logs=3, most_weight=4
    )
    for id_ in "abcd":
        await cache.get(id_).create(StringValue(value="cut"))
        await cache.get(id_).say("deal")
    held = cache.get("a")
    await cache.read("c")
    await cache.read("d")
    with pytest.raises(LookupError):
        await cache.read("no such log")
    await cache.sweep()
    gc.collect()

    made.clear()
    assert cache.get("a") is held
    for id_ in "dcb":
        cache.get(id_)
    assert made == ["b"]
