import asyncio

from pegboard.server.common.background import Background
from pegboard.server.store import EMPTY, new_entry
from pegboard.server.store.due import DueJobs
from tests.server.kit import opened_store


async def test_a_chore_that_leaves_its_log_due_runs_again_at_the_very_next_claim(store_address):
    entry, runs, background = new_entry(b"deal"), [], Background()

    async def not_yet(name):
        runs.append(name)
        await store.set_due("match/a", EMPTY.after(entry), 1)

    async with opened_store(store_address) as store:
        await store.append("match/a", EMPTY, entry, 1)
        await store.append("from-a-newer-server/b", EMPTY, entry, 1)
        chores = DueJobs(store, lambda: 1, background, {"match": not_yet})
        await chores.start_due()
        await asyncio.sleep(0)
        await asyncio.gather(*await chores.start_due())
    assert runs == ["a", "a"]


async def test_one_that_outlasts_its_lease_is_not_started_twice(store_address):
    times, runs, background = iter([1, 100]), [], Background()

    async def slow(name):
        runs.append(name)
        await asyncio.Event().wait()

    async with opened_store(store_address) as store:
        await store.append("match/a", EMPTY, new_entry(b"deal"), 1)
        chores = DueJobs(store, lambda: next(times), background, {"match": slow})
        assert await chores.start_due() == await chores.start_due()
        await background.close()
    assert runs == ["a"]
