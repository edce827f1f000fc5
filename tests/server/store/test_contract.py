"""Every promise in store/contract.py, on SQLite, Redis, Valkey and their clusters."""

import asyncio
from functools import reduce

import pytest

from pegboard.server.store import EMPTY, Head, StoreUnavailable, keys, new_entry
from tests.server.kit import opened_store, until

NOON = 1_800_000_000.125


@pytest.fixture
async def store(store_address):
    async with opened_store(store_address) as store:
        yield store


@pytest.fixture
async def other(store, store_address):
    """The same store, as another process has it."""
    async with opened_store(store_address) as other:
        yield other


async def write(store, log, *data, due=None):
    """A new log. Returns its entries and its head."""
    entries = list(map(new_entry, data))
    for n, entry in enumerate(entries):
        assert await store.append(log, reduce(Head.after, entries[:n], EMPTY), entry, due)
    return entries, reduce(Head.after, entries, EMPTY)


async def test_a_log_reads_back_in_order_from_any_place(store):
    entries, _ = await write(store, "match/a", *[b"%d" % n for n in range(12)])
    for start in (0, 1, 9, 10, 12, 13):
        assert await store.read("match/a", start) == entries[start:]
    assert await store.read("match/b") == []


@pytest.mark.parametrize("data", [b"", b"\0\r\n\xff", bytes(range(256)) * 4000], ids=len)
async def test_an_entry_is_any_bytes_packed_or_not(store, data):
    entries, head = await write(store, "match/a", data, data)
    assert await store.read("match/a") == entries
    assert await store.pack("match/a", head)
    assert await store.read("match/a") == entries


async def test_an_append_needs_the_very_end_of_the_log(store):
    entries, head = await write(store, "match/a", b"cut", b"deal")
    as_long, as_last = Head(2, b"sixsix"), Head(3, head.id)
    for wrong in (EMPTY, Head(1, entries[0].id), as_long, as_last):
        assert not await store.append("match/a", wrong, new_entry(b"late"), NOON)
    assert not await store.append("match/b", head, new_entry(b"no such log"), NOON)
    assert await store.read("match/a") == entries
    assert await store.claim(NOON, 1) == []
    assert [name async for name in store.logs()] == ["match/a"]


async def test_of_many_appends_at_one_head_exactly_one_is_taken(store, other):
    _, head = await write(store, "match/a", b"deal")
    rivals = [(each, new_entry(b"move")) for each in (store, other) * 10]
    taken = await asyncio.gather(*[each.append("match/a", head, entry) for each, entry in rivals])
    assert sum(taken) == 1
    assert await store.read("match/a", 1) == [rivals[taken.index(True)][1]]


async def test_a_repeated_append_is_accepted_and_changes_nothing(store):
    entries, _ = await write(store, "match/a", b"cut", b"deal", b"discard")
    assert await store.append("match/a", EMPTY, entries[0], NOON)
    assert await store.append("match/a", EMPTY.after(entries[0]), entries[1], NOON)
    assert await store.read("match/a") == entries
    assert await store.claim(NOON, 1) == []


async def test_what_was_written_is_there_when_the_store_is_opened_again(store, store_address):
    entries, _ = await write(store, "match/a", b"deal", due=NOON)
    await store.index_put("lobby", "a", 1)
    await store.close()
    with pytest.raises(StoreUnavailable):
        await store.read("match/a")
    async with opened_store(store_address) as again:
        assert await again.read("match/a") == entries
        assert await again.claim(NOON, 1) == ["match/a"]
        assert await again.index_page("lobby") == [("a", 1)]


async def test_a_caller_that_gives_up_does_not_disturb_the_others(store):
    writes = [asyncio.create_task(write(store, f"match/{n}", b"deal")) for n in range(3)]
    await asyncio.sleep(0)
    writes[1].cancel()
    for n in (0, 2):
        assert (await writes[n])[0] == await store.read(f"match/{n}")


async def test_a_log_is_claimed_when_it_is_due_and_again_after_the_lease(store):
    await write(store, "match/a", b"deal", due=NOON)
    assert await store.claim(NOON - 0.001, 2) == []
    assert await store.claim(NOON, 2) == ["match/a"]
    assert await store.claim(NOON + 1.999, 2) == []
    assert await store.claim(NOON + 2, 2) == ["match/a"]


async def test_only_later_due_times_with_the_prefix_are_brought_forward(store):
    for log, due in [("match/a", NOON + 60), ("match/b", None), ("code/match/c", NOON + 60)]:
        await write(store, log, b"deal", due=due)
    assert await store.claim(NOON, 2) == []
    await store.bring_forward("match/", NOON)
    assert await store.claim(NOON, 2) == ["match/a"]


async def test_each_append_replaces_the_due_time(store):
    _, head = await write(store, "match/a", b"deal", due=NOON)
    await store.append("match/a", head, later := new_entry(b"move"), NOON + 60)
    assert await store.claim(NOON + 59, 1) == []
    await store.append("match/a", head.after(later), new_entry(b"move"))
    assert await store.claim(NOON + 1e6, 1) == []


async def test_changing_the_due_time_has_the_same_condition_as_an_append(store):
    entries, head = await write(store, "match/a", b"cut", b"deal", due=NOON)
    assert not await store.set_due("match/a", EMPTY.after(entries[0]), None)
    assert not await store.set_due("match/b", EMPTY, NOON)
    assert await store.claim(NOON, 60) == ["match/a"]
    assert await store.set_due("match/a", head, NOON + 1)
    assert await store.claim(NOON + 1, 60) == ["match/a"]
    assert await store.set_due("match/a", head, None)
    assert await store.claim(NOON + 1e6, 1) == []


async def test_two_processes_claim_every_due_log_once_between_them(store, other):
    names = sorted(f"match/{n}" for n in range(2500))
    await asyncio.gather(*[write(store, name, b"deal", due=NOON) for name in names])
    claimed = []
    while any(found := await asyncio.gather(store.claim(NOON, 2), other.claim(NOON, 2))):
        claimed += found[0] + found[1]
    assert sorted(claimed) == names
    assert sorted({name async for name in store.logs()}) == names


async def test_a_packed_log_reads_the_same_and_never_changes_or_falls_due(store):
    entries, head = await write(store, "match/a", b"cut", b"deal", b"end", due=NOON)
    assert not await store.pack("match/a", EMPTY.after(entries[0]))
    assert not await store.pack("match/b", EMPTY)
    assert await store.pack("match/a", head)
    assert await store.pack("match/a", head)

    assert not await store.append("match/a", head, new_entry(b"more"), NOON)
    assert not await store.append("match/a", EMPTY, new_entry(b"anew"), NOON)
    assert not await store.set_due("match/a", head, NOON)
    await store.delete("match/a", head)
    assert await store.claim(NOON, 1) == []
    assert [await store.read("match/a", n) for n in range(5)] == [entries[n:] for n in range(5)]
    assert [name async for name in store.logs()] == ["match/a"]


async def test_a_deleted_log_is_gone_with_its_due_time_and_can_begin_again(store):
    entries, head = await write(store, "code/a", b"one", b"two", due=NOON)
    await store.delete("code/a", EMPTY.after(entries[0]))
    assert await store.read("code/a") == entries
    await store.delete("code/a", head)
    await store.delete("code/a", head)
    assert await store.claim(NOON, 1) == []

    entries, head = await write(store, "code/a", b"three")
    assert await store.read("code/a") == entries
    await store.pack("code/a", head)
    await store.delete("code/a")
    assert await store.read("code/a") == []
    assert [name async for name in store.logs()] == []


async def test_a_copy_puts_a_log_back_as_it_was_due_or_packed(store):
    live, live_head = await write(store, "match/a", b"cut", b"", due=NOON)
    done, done_head = await write(store, "match/b", b"cut", b"deal", b"end", due=NOON)
    await store.pack("match/b", done_head)
    a, b, none = [await store.copy(f"match/{name}") for name in "abc"]
    assert (a.is_packed, a.due, b.is_packed, b.due, none) == (False, NOON, True, None, None)

    for _ in range(2):
        await store.put("match/a", b)
        await store.put("match/b", a)
    assert (await store.read("match/a"), await store.read("match/b")) == (done, live)
    assert await store.claim(NOON, 1) == ["match/b"]
    assert not await store.append("match/a", done_head, new_entry(b"more"))
    assert await store.append("match/b", live_head, new_entry(b"more"))


async def test_logs_and_indexes_are_listed_by_how_their_names_begin(store):
    names = {"a", "a/", "a/1", "a0", "*/1", "[a]/1", "\\/1", "b}:log:a/2", "b}:index:a/2"}
    for name in names:
        await write(store, name, b"")
        await asyncio.gather(*[store.index_put(name, member, 1) for member in "xy"])
    await store.index_put("a/emptied", "x", 1)
    await store.index_put("a/emptied", "x", None)
    for prefix in ("", "a/", "*", "[a]", "\\", "z"):
        expected = {name for name in names if name.startswith(prefix)}
        assert {name async for name in store.logs(prefix)} == expected
        assert {name async for name in store.indexes(prefix)} == expected


async def test_names_stay_apart_whatever_is_in_them(store):
    names = ["a", "A", "a:b", "{1}", "a}:log:b", "*", "Čedo/李", "'; DROP TABLE logs; --", "due"]
    for name in names:
        await write(store, name, name.encode(), due=NOON)
        await store.index_put(name, name, 1)
    assert sorted([name async for name in store.logs()]) == sorted(names)
    assert sorted(await store.claim(NOON, 1)) == sorted(names)
    for name in names:
        assert [entry.data for entry in await store.read(name)] == [name.encode()]
        assert await store.index_page(name) == [(name, 1)]


@pytest.mark.parametrize("size", [1, 2, 3, 10])
async def test_an_index_pages_from_the_highest_through_ties(store, size):
    rows = [("z", NOON + 0.001), ("č", NOON), ("c", NOON), ("b", NOON), ("y", 0), ("a", -1.5)]
    for member, score in sorted(rows):
        await store.index_put("lobby", member, score)
    assert await store.index_page("lobby") == rows
    for start in range(len(rows) + 1):
        after = rows[start - 1] if start else None
        assert await store.index_page("lobby", size, after) == rows[start : start + size]
        assert await store.index_page("lobby", None, after) == rows[start:]


async def test_a_member_can_move_or_leave_and_paging_goes_on_from_where_it_was(store):
    for member, score in [("a", 1), ("b", 2), ("c", 3), ("a", 4), ("c", None), ("d", None)]:
        await store.index_put("lobby", member, score)
    assert await store.index_page("lobby") == [("a", 4), ("b", 2)]
    assert await store.index_page("lobby", 5, ("c", 3)) == [("b", 2)]
    assert await store.index_page("playing") == []


class Follower:
    """Reads each time that it is woken, and only then."""

    def __init__(self, store, name, read):
        self.store, self.read, self.woken = store, read, False
        self.stop = store.follow(name, lambda: setattr(self, "woken", True))

    async def comes_to_see(self, expected):
        async def sees():
            await self.store.claim(0, 1)  # as every server does, and SQLite relies on
            woken, self.woken = self.woken, False
            return woken and await self.read() == expected

        await until(sees)


async def test_a_follower_hears_of_each_append_by_another_process(store, other):
    follower = Follower(store, "match/a", lambda: store.read("match/a"))
    head, entries = EMPTY, []
    for data in (b"before the following has taken effect", b"after", b"and again"):
        entries.append(new_entry(data))
        await other.append("match/a", head, entries[-1])
        head = head.after(entries[-1])
        await follower.comes_to_see(entries)


async def test_a_writer_that_follows_its_own_log_still_wakes_the_others(store, other):
    mine, theirs = (Follower(s, "match/a", lambda: store.read("match/a")) for s in (store, other))
    entries, head = await write(other, "match/a", b"cut")
    await mine.comes_to_see(entries)
    for data in (b"deal", b"discard"):
        entries.append(new_entry(data))
        await store.append("match/a", head, entries[-1])
        head = head.after(entries[-1])
        await theirs.comes_to_see(entries)


async def test_a_follower_hears_of_anyones_change_to_an_index_until_it_stops(store, other):
    stays, leaves = (Follower(store, "lobby", lambda: store.index_page("lobby")) for _ in range(2))
    await store.index_put("lobby", "a", 1)
    await leaves.comes_to_see([("a", 1)])
    await stays.comes_to_see([("a", 1)])
    leaves.stop()
    leaves.woken = False
    await other.index_put("lobby", "a", None)
    await stays.comes_to_see([])
    assert not leaves.woken


async def test_a_key_goes_to_its_first_taker_and_only_they_can_release_it(store, other):
    takers = [keys.take(s, "name/ana", b"%d" % n) for n, s in enumerate((store, other) * 5)]
    (holder,) = set(await asyncio.gather(*takers))
    await keys.release(store, "name/ana", b"somebody else")
    assert await keys.look_up(other, "name/ana") == holder
    await keys.release(store, "name/ana", holder)
    assert await keys.take(other, "name/ana", b"next") == b"next"
