from pegboard.engine import Clock, Ending, OnTimeout, Stage
from pegboard.engine.events import TimedOut
from pegboard.server.store.heartbeats import ServerHeartbeats
from tests.server.kit import refusal, until
from tests.server.wire import FIRST, SECOND, Duel, Stream


async def ana_to_lead(club, clock, **options):
    """Čedo sits at the newest server."""
    ana, cedo = await club.player("Ana"), await club.player("Čedo", server=club.servers[-1])
    duel = await Duel.start(ana, cedo, clock=clock, **options)
    await club.pass_time(1)
    await duel.move(2)
    return duel


async def seconds_left(duel, seat=FIRST):
    return round((await duel.view(seat)).prompt.seconds_left, 2)


async def comes_to(duel, condition):
    async def met():
        return condition(update := await duel.view()) and update

    return await until(met)


async def gets_one_period_of_grace(club, duel):
    await comes_to(duel, lambda update: update.result or update.prompt.seconds_left)
    assert await seconds_left(duel) == 10
    await club.pass_time(10)
    result = (await comes_to(duel, lambda update: update.result)).result
    assert (result.winner, result.ending) == (SECOND, Ending.OUT_OF_TIME)


async def test_a_friendly_game_is_untimed(club):
    duel = await ana_to_lead(club, None)
    await club.sleep_through(29 * 86_400)
    await club.pass_time(61)
    update = await duel.view()
    assert (update.stage, update.prompt.seconds_left, update.engine.clocks) == (
        Stage.PLAYING,
        None,
        (),
    )


async def test_a_seat_that_runs_out_of_time_forfeits_the_match(any_club):
    duel = await ana_to_lead(any_club, Clock(10), games=3)
    stream = await Stream.open(duel.players[SECOND])
    await any_club.pass_time(9.5)
    assert await seconds_left(duel) == 0.5

    await any_club.pass_time(0.5)
    ended = await stream.update(lambda update: update.result)
    assert ended.events[0] == TimedOut(FIRST)
    assert (ended.result.winner, ended.result.ending) == (SECOND, Ending.OUT_OF_TIME)


async def test_a_slow_move_draws_on_the_reserve(club):
    duel = await ana_to_lead(club, Clock(10, reserve_seconds=20))
    assert await seconds_left(duel) == 30
    await club.pass_time(14)
    await duel.move(2)
    assert [clock.reserve_seconds for clock in (await duel.view()).engine.clocks] == [16, 20]
    await club.pass_time(25)
    assert await seconds_left(duel) == 1
    await club.pass_time(1)
    await comes_to(duel, lambda update: update.result)


async def test_the_server_moves_for_an_absent_seat_twice_and_then_it_forfeits(club):
    duel = await ana_to_lead(club, Clock(2, on_timeout=OnTimeout.MOVE))
    for cards_left in (3, 2):
        await club.pass_time(2)
        await comes_to(duel, lambda update, left=cards_left: len(update.view.hand) == left)
        await duel.move_until(lambda update: update.prompt)
    await club.pass_time(2)
    ended = await comes_to(duel, lambda update: update.result)
    assert ended.events.count(TimedOut(FIRST)) == 3
    assert (ended.result.winner, ended.result.ending) == (SECOND, Ending.OUT_OF_TIME)


async def test_two_servers_store_one_timeout(redis_club):
    await redis_club.open_server()
    duel = await ana_to_lead(redis_club, Clock(10, on_timeout=OnTimeout.MOVE))
    await redis_club.pass_time(10)
    await comes_to(duel, lambda update: not update.prompt)
    await redis_club.pass_time(4)
    assert (await duel.view()).events.count(TimedOut(FIRST)) == 1


async def test_grace_after_the_machine_slept(club):
    duel = await ana_to_lead(club, Clock(10))
    await club.sleep_through(3600)
    await gets_one_period_of_grace(club, duel)


async def test_grace_after_a_restart(any_club):
    duel = await ana_to_lead(any_club, Clock(10))
    await any_club.close_server(any_club.servers[0])
    any_club.time += 30
    await any_club.open_server()
    duel.players = [await any_club.client(player.token) for player in duel.players]
    await gets_one_period_of_grace(any_club, duel)


async def test_grace_when_another_server_died_just_before_the_deadline(redis_club):
    doomed = await redis_club.open_server()
    duel = await ana_to_lead(redis_club, Clock(10))
    await redis_club.pass_time(9)
    await redis_club.close_server(doomed)
    await redis_club.pass_time(1)
    assert not (await duel.view()).result
    await redis_club.pass_time(1.5)
    await gets_one_period_of_grace(redis_club, duel)


async def test_grace_after_the_store_was_down(redis_club):
    duel = await ana_to_lead(redis_club, Clock(10))
    await redis_club.pass_time(9)
    await redis_club.relay.go_down()
    await redis_club.servers[0].heartbeats.beat()
    redis_club.relay.come_back()
    await redis_club.pass_time(1)
    await gets_one_period_of_grace(redis_club, duel)


async def test_a_lapse_before_the_prompt_earns_nothing(club):
    duel = await ana_to_lead(club, Clock(10))
    await club.sleep_through(5)
    await club.pass_time(1)
    await duel.move(2)
    await club.pass_time(10)
    await comes_to(duel, lambda update: update.result)


async def test_a_lapse_costs_no_reserve(club):
    duel = await ana_to_lead(club, Clock(10, reserve_seconds=60))
    await club.sleep_through(40)
    await duel.move()
    assert [clock.reserve_seconds for clock in (await duel.view()).engine.clocks] == [60, 60]


async def test_an_invitation_that_lapsed_while_the_server_was_away_gets_a_minute(club, ana, cedo):
    duel = await Duel.invite(ana, cedo)
    await club.sleep_through(2 * 86_400)
    await comes_to(duel, lambda update: update.prompt.seconds_left == 60)


async def test_timeouts_go_on_after_the_machines_clock_is_set_back(any_club):
    duel = await ana_to_lead(any_club, Clock(10))
    await any_club.sleep_through(-3600)
    await comes_to(duel, lambda update: update.prompt.seconds_left <= 10)
    await gets_one_period_of_grace(any_club, duel)


async def test_timeouts_go_on_when_the_clock_was_set_back_between_two_runs(any_club):
    duel = await ana_to_lead(any_club, Clock(10))
    await any_club.close_server(any_club.servers[0])
    any_club.time -= 3600
    await any_club.open_server()
    duel.players = [await any_club.client(player.token) for player in duel.players]
    await comes_to(duel, lambda update: update.prompt.seconds_left <= 10)
    await gets_one_period_of_grace(any_club, duel)


async def test_a_game_that_starts_after_the_clock_was_set_back_gets_no_extra_time(club):
    await club.open_server()
    await club.sleep_through(-3600)
    duel = await ana_to_lead(club, Clock(10))
    await club.pass_time(10)
    assert (await comes_to(duel, lambda update: update.result)).result.winner == SECOND


async def test_a_clock_that_jumps_a_year_ahead_and_is_mended_costs_nobody_anything(club):
    duel = await ana_to_lead(club, Clock(10, reserve_seconds=20))
    for change in (365 * 86_400, -365 * 86_400):
        await club.sleep_through(change)
        await comes_to(duel, lambda update: round(update.prompt.seconds_left) == 30)
    await duel.move()
    assert [clock.reserve_seconds for clock in (await duel.view()).engine.clocks] == [20, 20]


async def test_an_invitation_lasts_no_longer_because_the_clock_was_set_back(club, ana, cedo):
    duel = await Duel.invite(ana, cedo)
    before = await seconds_left(duel)
    await club.sleep_through(-3600)
    await comes_to(duel, lambda update: round(update.prompt.seconds_left) == before)


async def test_setting_the_clock_back_ends_device_codes_and_spares_join_codes(club, ana, cedo):
    device_code, invitation = await ana.account.device_code(), await ana.invite_with_code()
    await club.sleep_through(-3600)
    assert (await refusal((await club.client()).sign_in(device_code))).reason == "CODE_NOT_FOUND"
    assert (await cedo.join_with_code(invitation.join_code)).match_id == invitation.match_id


async def test_a_server_whose_clock_is_behind_the_others_lets_nobody_run_out_of_time(club):
    behind = ServerHeartbeats(club.servers[0].store, lambda: club.time - 3600)
    duel = await ana_to_lead(club, Clock(10))
    for _ in range(25):
        await behind.beat()
        await club.pass_time(1)
    assert not (await duel.view()).result
