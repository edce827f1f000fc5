import pytest

from benchmarks.tournament import play_through_kills


@pytest.mark.slow
async def test_every_pairing_is_played_once_and_counted_once_while_servers_are_killed():
    kills, matches, faults = await play_through_kills(bots=8, rounds=3, tables_played_out=3)
    assert (matches, faults) == (12, [])
    assert kills >= 2
