"""A tournament in a process's memory."""

import pytest

from pegboard.server.store import EMPTY, StoreUnavailable
from pegboard.server.tournaments.tournament_log import TournamentLog
from tests.server.kit import opened_store


async def test_an_outage_just_after_a_failover_leaves_the_tournament_as_it_was(club, ana):
    state = await ana.tournaments.create()
    await ana.tournaments.register(state.entry_code)
    await club.close_server(club.servers[0])

    async def replica_is_behind(*_):
        raise StoreUnavailable("A replica is not keeping up.")

    async with opened_store(club.store_address) as store:
        desk = TournamentLog(state.tournament.id, store, lambda: club.time)
        log = f"tournament/{desk.id}"
        before, (created, *_) = await desk.read(), await store.read(log)
        await store.delete(log)
        await store.append(log, EMPTY, created)

        store.confirm = replica_is_behind
        with pytest.raises(StoreUnavailable):
            await desk.read()
        assert desk.tournament is before

        del store.confirm
        assert await desk.read() is not before
        assert desk.head == EMPTY.after(created)
