"""Games that the server deals and scores."""

import asyncio

from pegboard.engine import Decline, Ending, Ready, ResignGame
from pegboard.v1 import tournament_service_pb2 as pb
from pegboard.v1.tournament_pb2 import (
    FORMAT_KNOCKOUT,
    RESULT_KIND_FORFEIT,
    RESULT_KIND_NO_SHOW,
    RESULT_KIND_OUT_OF_TIME,
)
from tests.server.kit import ids, play_until, refusal, until, update_where
from tests.server.tournaments.kit import Event, play_games, sit_down


def result_of(event, round=1):
    return event.state.rounds[round - 1].pairings[0].games[0].result


async def test_players_are_called_on_their_streams_and_the_result_comes_in(
    club, director, ana, cedo
):
    event = await Event.online(director, [ana, cedo], name="Tuesday", rounds=2, target=61)
    (first, second), _ = await asyncio.gather(play_games(ana, 2), play_games(cedo, 2))
    place = second.message.match.tournament
    assert (place.tournament_name, place.round, place.table) == ("Tuesday", 2, 1)
    await event.until(lambda event: event.is_finished)

    games = [(last.seat, last.engine.match.results[0], last.names) for last in (first, second)]
    assert {names[game.first_dealer] for _, game, names in games} == {"Ana", "Čedo"}
    spreads = [game.scores[seat] - game.scores[seat.other] for seat, game, _ in games]
    assert event.tally("Ana")[2] == sum(spreads)


async def test_a_no_show_forfeits_after_the_wait_and_if_both_are_absent_both_lose(
    club, director, ana, cedo
):
    event = await Event.online(director, [ana, cedo], wait_seconds=90)
    session = await club.session(cedo)
    await session.act(await update_where(session), Ready())
    await club.pass_time(89)
    assert (await event.look()).round == 1
    await club.pass_time(2)
    await event.until(lambda event: event.round == 2)
    assert result_of(event).kind == RESULT_KIND_NO_SHOW
    assert (event.tally("Čedo"), event.tally("Ana")) == ((2, 1, 10), (0, 0, -10))

    await update_where(session, lambda update: update.prompt)
    await club.pass_time(91)
    await event.until(lambda event: event.round == 3)
    assert (event.tally("Čedo"), event.tally("Ana")) == ((2, 1, 0), (0, 0, -20))


async def test_declining_forfeits_a_whole_best_of_three(club, director, ana, cedo):
    event = await Event.online(director, [ana, cedo], format=FORMAT_KNOCKOUT)
    session = await club.session(ana)
    await session.act(await update_where(session), Decline())
    await event.until(lambda event: event.is_finished)
    assert (result_of(event).kind, event.tally("Čedo")) == (RESULT_KIND_FORFEIT, (4, 2, 20))


async def test_resigning_leaves_the_score_and_the_loser_deals_next(club, director, ana, cedo):
    event = await Event.online(director, [ana, cedo], format=FORMAT_KNOCKOUT)
    (session, update), _ = await sit_down(club, ana, cedo)
    await session.act(update, ResignGame(1))
    await event.until(lambda event: event.tally("Čedo") == (3, 1, 121))
    second = await update_where(session, lambda other: other.match_id != update.match_id)
    assert second.names[second.engine.match.options.first_dealer] == "Ana"


async def test_one_who_walks_away_from_an_untimed_game_cannot_stall_the_round(
    club, director, ana, cedo
):
    event = await Event.online(director, [ana, cedo], wait_seconds=20)
    sessions = [await club.session(ana), await club.session(cedo)]
    stays = asyncio.create_task(play_until(sessions[1]))
    left_at = await play_until(sessions[0], lambda u: u.prompt and u.view and u.view.scores[u.seat])

    async def has_moved():
        return not (await cedo.get_match(left_at.match_id)).prompt

    await until(has_moved)
    await club.pass_time(21)
    last = await stays
    await event.until(lambda event: event.round == 2)
    assert result_of(event).kind == RESULT_KIND_OUT_OF_TIME
    assert event.tally("Ana")[2] == last.view.scores[left_at.seat] - 121 > -121


async def test_a_pause_stops_every_clock(club, director, ana, cedo):
    event = await Event.online(director, [ana, cedo], wait_seconds=10)
    await event.direct(pb.Pause(paused=True))
    await club.pass_time(30)
    await event.direct(pb.Pause(paused=False))
    (session, _), _ = await sit_down(club, ana, cedo)

    await event.direct(pb.Pause(paused=True))
    assert not (await update_where(session, lambda u: u.message.match.paused)).message.clocks
    await club.pass_time(30)
    await event.direct(pb.Pause(paused=False))
    resumed = await update_where(session, lambda update: update.message.clocks)
    assert (resumed.result, resumed.message.clocks[0].seconds_left) == (None, 10)

    await event.direct(pb.Pause(paused=True))
    await event.wins("Ana")
    assert (event.round, await ids(ana.unfinished())) == (2, [])


async def test_a_directors_word_calls_a_game_off_and_can_have_it_replayed(
    club, director, ana, cedo
):
    event = await Event.online(director, [ana, cedo], rounds=1, rated=True)
    (session, update), _ = await sit_down(club, ana, cedo)
    assert "have begun" in (await refusal(event.meet())).message
    await event.wins("Ana")
    assert (await update_where(session, lambda u: u.result)).result.ending is Ending.CALLED_OFF
    assert (await ana.ratings.get()).rating.rating > 1500

    await event.enter("Ana")
    assert (await ana.ratings.get()).rating.rating == 1500
    (session, again), _ = await sit_down(club, ana, cedo)
    assert again.match_id != update.match_id
    await session.act(again, ResignGame(1))
    await event.until(lambda event: event.is_finished)
    assert event.names(event.state.winners) == ["Čedo"]
    assert (await ana.ratings.get()).rating.rating < 1500


async def test_real_cards_and_online_games_share_an_event(club, director):
    event = await Event.create(director, 4)
    await event.direct(pb.SetVenue(entrant=1, over_the_board=True))
    await event.direct(pb.Start())
    (name, _), online = next(
        (event.names(each.entrants), each)
        for each in event.state.rounds[0].pairings
        if not each.over_the_board
    )
    assert event.pairing("Ana").over_the_board
    player = await event.signed_in(club, name)
    assert await ids(player.unfinished()) == [online.games[0].match_id]
    refused = await refusal(player.tournaments.report(event.id, online.id, [121, 0]))
    assert "played online" in refused.message

    await event.direct(pb.SetVenue(pairing_id=online.id, over_the_board=True))
    assert await ids(player.unfinished()) == []
    assert (await player.tournaments.report(event.id, online.id, [121, 0])).games[0].reports


async def bot_league(club, director, **settings):
    bots = [await club.player(name, is_bot=True) for name in ("Tik", "Tok")]
    return bots, await Event.online(director, bots, "bot-league", target=61, **settings)


async def first_deals(bots, event):
    """Each game's first dealer, and the cards that the dealer got, in the order of the games."""
    played, _ = await asyncio.gather(*[play_games(bot, 4) for bot in bots])
    played.sort(key=lambda last: last.message.match.tournament.game)
    records = [(await bots[0].records(last.match_id))[0] for last in played]
    await event.until(lambda event: event.is_finished)
    dealers = [last.names[last.engine.match.options.first_dealer] for last in played]
    return dealers, [
        frozenset(h.cards for h in record.deals[0].hands if h.is_dealers) for record in records
    ]


async def test_bots_play_a_pairings_games_at_once_on_independent_deals(club, director):
    bots, event = await bot_league(club, director, games_per_pairing=4)
    assert len(await ids(bots[0].unfinished())) == 4
    dealers, deals = await first_deals(bots, event)
    assert (dealers[0] != dealers[1], dealers[:2], len(set(deals))) == (True, dealers[2:], 4)
    for line in event.state.standings:
        assert line.win_rate_low <= line.tally.wins / 4 <= line.win_rate_high
        assert 0.4 < line.win_rate_high - line.win_rate_low < 0.8


async def test_duplicate_pairs_play_the_same_cards_from_the_other_seat(club, director):
    bots, event = await bot_league(club, director, games_per_pairing=4, duplicate=True)
    dealers, deals = await first_deals(bots, event)
    assert dealers[0] != dealers[1]
    assert deals[0] == deals[1] != deals[2] == deals[3]


async def test_a_bot_that_was_offline_rejoins(club, director):
    bots = [await club.player(name, is_bot=True) for name in ("Tik", "Tok")]
    event = await Event.online(director, bots, for_bots=True, rounds=2, wait_seconds=90, target=61)
    await club.pass_time(91)
    await event.until(lambda event: event.round == 2)
    await asyncio.gather(*[play_games(bot, 1) for bot in bots])
    await event.until(lambda event: event.is_finished)
    assert max(result_of(event, 2).scores) == 61


async def test_a_restart_loses_nothing_and_forfeits_nobody(any_club):
    club = any_club
    event = await Event.create(await club.player("Vesna"), 2, rounds=2, wait_seconds=20, target=61)
    await event.direct(pb.Start())
    await event.enter("Ana", scores=[61, 40])
    before, codes = event.state, await event.codes()

    await club.close_server(club.servers[0])
    club.time += 600
    await club.open_server()
    await club.run_due_work()
    event.director = await club.client(event.director.token)
    assert ((await event.look()).state, await event.codes()) == (before, codes)
    players = [await event.signed_in(club, name) for name in codes]
    await asyncio.gather(*[play_games(player, 1) for player in players])
    await event.until(lambda event: event.is_finished)
    assert max(result_of(event, 2).scores) == 61


async def test_withdrawing_is_no_way_out_of_a_game_that_has_begun(club):
    director, ana, bo = [await club.player(name) for name in ("Director", "Ana", "Bo")]
    hers, his = await club.session(ana), await club.session(bo)
    event = await Event.online(director, [ana, bo], rounds=1)
    await his.act(await update_where(his), Ready())
    playing = await play_until(hers, lambda update: update.view)

    assert (await refusal(ana.tournaments.withdraw(event.id))).reason == "WRONG_STAGE"

    await hers.act(playing, ResignGame(1))
    await event.until(lambda event: event.state.winners)
    assert [line.tally.game_points for line in event.state.standings] == [3, 0]
