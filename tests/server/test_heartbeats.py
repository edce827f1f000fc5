from types import SimpleNamespace

from pegboard.server.store.heartbeats import ServerHeartbeats
from tests.server.kit import opened_store


async def test_a_server_that_returns_as_it_is_given_up_for_gone_is_missed_when_it_dies(
    store_address,
):
    clock = SimpleNamespace(time=100)
    async with opened_store(store_address) as store:
        stayer, leaver = [ServerHeartbeats(store, lambda: clock.time) for _ in range(2)]
        await stayer.beat(), await leaver.beat()
        read = store.index_page

        async def read_just_before_it_returns(index, limit=None):
            if limit:  # its look for a clock that was set back
                return await read(index, limit)
            store.index_page = read
            beats = await read(index)
            await leaver.beat()
            return beats

        clock.time, store.index_page = 103, read_just_before_it_returns
        await stayer.beat()

        clock.time = 104.5
        await stayer.beat()
        assert not stayer.all_heard_after(104) and not stayer.lapsed_since(104)
        clock.time = 105.5
        await stayer.beat()
        assert stayer.lapsed_since(104)
