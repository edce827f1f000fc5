import asyncio

from pegboard.server.common.background import Background
from pegboard.server.store import StoreUnavailable


async def test_work_that_turns_its_cancellation_into_an_outage_is_stopped_all_the_same():
    background, begun = Background(), asyncio.Event()

    async def work():
        is_first = not begun.is_set()
        begun.set()
        try:
            await asyncio.Event().wait()
        except asyncio.CancelledError:
            if is_first:  # as a `gather` does, if one of its parts has just failed
                raise StoreUnavailable("A primary is down.") from None
            raise

    task = background.repeat(work, 0)
    await begun.wait()
    await asyncio.wait_for(background.close(), 60)
    assert task.cancelled()
