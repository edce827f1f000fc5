import asyncio
from collections import Counter

from pegboard.engine import Decline, MatchOptions, Rules
from tests.server.kit import ids
from tests.server.wire import FIRST, SECOND, act, call, request_for


async def test_the_second_to_ask_sits_down_with_the_first(club, ana, cedo):
    waiting = await ana.quick_pair()
    assert (await ana.quick_pair()).match_id == waiting.match_id
    assert await ids(cedo.lobby()) == [waiting.match_id]
    paired = await cedo.quick_pair()
    assert (paired.match_id, paired.names) == (waiting.match_id, ("Ana", "Čedo"))
    assert (await (await club.player("李")).quick_pair()).names == ("李", "")


async def test_only_the_same_options_and_the_same_kind_of_player_are_paired(club, ana, cedo):
    robot = await club.player("Robot", is_bot=True)
    short = MatchOptions(Rules(61))
    for asking in (ana.quick_pair(), cedo.quick_pair(short), robot.quick_pair()):
        assert (await asking).seat is FIRST
    with_defaults_left_out = await call(await club.player("李"), "QuickPair")
    assert with_defaults_left_out.update.match.seats[FIRST].player == ana.me


async def test_a_repeat_gets_the_same_match_in_either_seat(ana, cedo):
    answers = [await call(p, "QuickPair", request_id="r") for p in (ana, cedo, ana, cedo)]
    assert len({answer.update.match.id for answer in answers}) == 1
    assert [answer.update.seat for answer in answers] == [FIRST, SECOND] * 2


async def test_so_does_a_repeat_that_overtakes_its_first_try(ana, cedo):
    await ana.quick_pair()
    answers = await asyncio.gather(*[call(cedo, "QuickPair", request_id="r") for _ in range(8)])
    assert len({answer.update.match.id for answer in answers}) == 1


async def test_so_does_one_that_races_its_first_try_through_another_server(any_club):
    servers = [any_club.servers[0], await any_club.open_server()]

    async def ask_twice(name):
        player = await any_club.player(name, server=servers[0])
        again = await any_club.client(server=servers[1])
        again.token = player.token
        tries = [call(each, "QuickPair", request_id="r") for each in (player, again) * 2]
        (match_id,) = {answer.update.match.id for answer in await asyncio.gather(*tries)}
        assert await ids(player.unfinished()) == [match_id]
        return match_id

    in_turn = [await ask_twice(f"P{n}") for n in range(8)]
    assert list(Counter(in_turn).values()) == [2] * 4
    await asyncio.gather(*[ask_twice(f"Q{n}") for n in range(8)])


async def test_nobody_is_seated_at_a_table_that_was_left_or_filled_from_the_lobby(club, ana, cedo):
    await act(ana, request_for(await ana.quick_pair(), Decline()))
    waiting = await cedo.quick_pair()
    assert waiting.names == ("Čedo", "")
    await ana.join(waiting.match_id)
    assert (await (await club.player("李")).quick_pair()).names == ("李", "")


async def test_a_crowd_that_asks_at_once_through_two_servers_is_paired_off(any_club):
    servers = [any_club.servers[0], await any_club.open_server()]
    crowd = [await any_club.player(f"P{n}", server=servers[n % 2]) for n in range(12)]
    updates = await asyncio.gather(*[player.quick_pair() for player in crowd])
    assert list(Counter(update.match_id for update in updates).values()) == [2] * 6
    assert await ids(crowd[0].lobby()) == []
