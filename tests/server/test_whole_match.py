import asyncio

from pegboard.engine import Counting, Ending, MatchOptions, Rules
from pegboard.engine.record import verify
from tests.server.kit import play_until


async def test_a_guest_plays_the_house_and_finds_the_games_in_their_history(any_club):
    ana = await any_club.player("Ana")
    await ana.challenge("greedy", MatchOptions(Rules(61, Counting.MUGGINS), games=3))

    ended = await play_until(await any_club.session(ana))

    assert (ended.result.ending, max(ended.result.wins)) == (Ending.PEGGED_OUT, 2)
    assert [match async for match in ana.history()] == [ended.message.match]
    records = await ana.records(ended.match_id)
    assert [record.result.scores for record in records] == [
        game.scores for game in ended.engine.match.results
    ]
    for record in records:
        verify(record)


async def test_two_servers_on_one_redis_serve_the_two_seats_of_one_match(redis_club):
    ana = await redis_club.player("Ana")
    cedo = await redis_club.player("Čedo", server=await redis_club.open_server())
    sessions = [await redis_club.session(player) for player in (ana, cedo)]
    await cedo.join_with_code((await ana.invite_with_code(MatchOptions(Rules(61)))).join_code)

    hers, his = await asyncio.gather(*map(play_until, sessions))

    assert hers.result.ending is Ending.PEGGED_OUT
    assert hers.message.match == his.message.match
