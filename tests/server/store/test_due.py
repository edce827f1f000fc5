import asyncio

import pytest

from pegboard.server.common.background import Background
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.store import EMPTY, StoreUnavailable, new_entry
from pegboard.server.store.due import DueJobs
from pegboard.server.store.kinds import Kind
from tests.server.kit import opened_store, until

MATCH = Kind("match")
ENTRY = new_entry(b"deal")


@pytest.fixture
async def store(store_address):
    async with opened_store(store_address) as opened:
        await opened.append("match/a", EMPTY, ENTRY, 1)
        yield opened


async def test_a_job_that_leaves_its_log_due_runs_again_at_the_very_next_claim(store):
    runs, jobs = [], DueJobs(store, lambda: 1, Background())

    async def not_yet(name):
        runs.append(name)
        await store.set_due("match/a", EMPTY.after(ENTRY), 1)

    await store.append("from-a-newer-server/b", EMPTY, ENTRY, 1)
    jobs.add(MATCH, not_yet)
    await jobs.start_due()
    await asyncio.sleep(0)
    await asyncio.gather(*await jobs.start_due())
    assert runs == ["a", "a"]


async def test_one_that_outlasts_its_lease_is_not_started_twice(store):
    times, runs, background = iter([1, 100]), [], Background()

    async def slow(name):
        runs.append(name)
        await asyncio.Event().wait()

    jobs = DueJobs(store, lambda: next(times), background)
    jobs.add(MATCH, slow)
    assert await jobs.start_due() == await jobs.start_due()
    await background.close()
    assert runs == ["a"]


async def test_work_that_is_left_while_a_job_runs_gets_one_more_run(store):
    runs, may_end, jobs = [], asyncio.Event(), DueJobs(store, lambda: 0, Background())

    async def job(name):
        runs.append(name)
        await may_end.wait()

    jobs.add(MATCH, job)
    for _ in range(5):
        jobs.start(MATCH, "a")
        await asyncio.sleep(0)
    assert runs == ["a"]
    may_end.set()
    await asyncio.gather(*await jobs.start_due())
    assert runs == ["a", "a"]


@pytest.mark.parametrize("error", [Refusal(Reason.MATCH_OVER, "Over."), StoreUnavailable("Away.")])
async def test_that_run_follows_even_a_job_that_fails(store, error):
    """As when a player resigns while a house bot is thinking, so that its move is refused."""
    runs, jobs = [], DueJobs(store, lambda: 0, Background())

    async def overtaken():
        jobs.start(MATCH, "a")
        raise error

    async def job(name):
        runs.append(name)

    jobs.add(MATCH, job)
    jobs.start(MATCH, "a", overtaken)
    await until(lambda: runs, seconds=5)
    assert runs == ["a"]
