"""A season's table is summed from stored summaries, which must never make it stale."""

from pegboard.server.tournaments.kinds import SUMMARY
from pegboard.server.tournaments.tournament import Tournament
from tests.server.kit import opened_store
from tests.server.tournaments.kit import Event


async def table(client, event):
    season = await client.tournaments.season(event.state.tournament.season_id)
    return [(line.name, line.tally.game_points, line.tournaments) for line in season.standings]


async def test_the_table_follows_each_result_and_each_correction(director):
    old = await Event.with_cards(director, 2, season="Winter", rounds=1)
    await old.wins("Ana")
    tonight = await Event.with_cards(director, 2, season="Winter", rounds=2)
    assert await table(director, old) == [("Ana", 2, 2), ("Bo", 0, 2)]
    await tonight.wins("Bo", 60)
    assert await table(director, old) == [("Bo", 3, 2), ("Ana", 2, 2)]
    await old.wins("Bo")
    assert await table(director, old) == [("Bo", 5, 2), ("Ana", 0, 2)]


async def test_a_night_is_not_folded_again_unless_its_summary_is_missing(
    club, director, monkeypatch
):
    nights = [await Event.with_cards(director, 2, season="Winter", rounds=1) for _ in range(3)]
    for night in nights:
        await night.wins("Ana")
    await club.close_server(club.servers[0])
    async with opened_store(club.store_address) as store:
        await store.delete(SUMMARY.of(nights[1].id))  # as in a store from before summaries

    folded, apply = set(), Tournament.apply
    monkeypatch.setattr(Tournament, "apply", lambda t, e: (folded.add(t.id), apply(t, e)))
    await club.open_server()
    assert await table(await club.client(), nights[0]) == [("Ana", 6, 3), ("Bo", 0, 3)]
    assert folded == {nights[1].id}
