"""Ways of gaming a rating, and matches that are left."""

import asyncio
from contextlib import aclosing

import pytest

from pegboard.bots.baselines import Steady
from pegboard.client import Terms, run_bot
from pegboard.engine import (
    Clock,
    Counting,
    Discard,
    Ending,
    MatchOptions,
    Ready,
    ResignMatch,
    Rules,
    Seat,
)
from pegboard.server.matches import match_service
from pegboard.server.matches.idle import IDLE_SECONDS
from tests.server.kit import ids, play_until, refusal, until, update_where

DAY = 86_400


async def start(club, one, other, *options, **how):
    """Their sessions, and the first's update at the first discard."""
    sessions = [await club.session(each) for each in (one, other)]
    await one.challenge(other.me.name, *options, **how)
    for session in sessions:
        await session.act(await update_where(session, lambda u: u.prompt), Ready())
    return sessions, await update_where(sessions[0], lambda u: u.view)


async def test_to_walk_away_from_the_house_is_to_lose(club, ana):
    session = await club.session(ana)
    assert (await ana.challenge("steady", rated=True)).engine.match.options.clock == Clock(600)
    await play_until(session, lambda update: update.view and update.view.to_move == (update.seat,))
    await club.pass_time(603)
    assert (await update_where(session, lambda u: u.result)).result.winner is Seat.SECOND

    async def is_counted():
        return (await ana.ratings.get()).losses == 1

    await until(is_counted)
    assert (await ana.ratings.get("house-steady")).rating.rating == 1500


async def test_against_the_house_a_longer_clock_is_cut_to_ten_minutes(ana):
    sent = await ana.challenge("steady", MatchOptions(clock=Clock(DAY, DAY)), rated=True)
    assert sent.engine.match.options.clock == Clock(600, 600)


async def test_a_challenger_cannot_ask_for_the_deal(ana):
    asking = ana.challenge("steady", MatchOptions(first_dealer=Seat.FIRST), rated=True)
    assert "cut for the first deal" in str(await refusal(asking))


async def test_nor_can_quick_pairing_ask_for_the_deal(ana):
    refused = await refusal(ana.quick_pair(MatchOptions(first_dealer=Seat.FIRST), rated=True))
    assert refused.reason == "BAD_OPTIONS"


async def test_games_at_once_count_as_they_would_in_turn(club, ana, cedo):
    sessions = [await club.session(each) for each in (ana, cedo)]
    invited = [await ana.challenge("Čedo", rated=True) for _ in range(100)]
    for each in invited:
        for client, session in zip((ana, cedo), sessions, strict=True):
            await session.act(await client.get_match(each.match_id), Ready())
    for number, each in enumerate(invited):
        await sessions[number % 5 < 3].act(each, ResignMatch())

    async def rated():
        both = [await each.ratings.get() for each in (ana, cedo)]
        return all(each.wins + each.losses == 100 for each in both) and both

    await until(rated)
    hers, his = await rated()
    assert hers.rating.rating - his.rating.rating == pytest.approx(70, abs=15)


async def test_a_bot_declines_what_is_outside_its_terms_and_says_why(club, ana):
    bot = await club.player("Bot", is_bot=True)
    session = await club.session(ana)

    async def answer(options, **how):
        sent = await ana.challenge("Bot", options, **how)
        match = await update_where(
            session,
            lambda u: u.match_id == sent.match_id and (u.result or u.message.match.seats[1].ready),
        )
        return match.message.match.decline_reason

    async with aclosing(run_bot(await club.session(bot), Steady, terms=Terms())) as finished:

        async def play():
            async for _ in finished:
                pass

        playing = asyncio.create_task(play())
        assert "10 seconds a move" in await answer(MatchOptions(clock=Clock(2)), rated=True)
        manual = MatchOptions(Rules(counting=Counting.MANUAL))
        assert "automatic counting" in await answer(manual, rated=True)
        assert [await answer(MatchOptions(), rated=True) for _ in range(4)] == [""] * 4
        assert "as many matches" in await answer(MatchOptions(), rated=True)
        assert await answer(manual) == ""
        playing.cancel()
        await asyncio.wait([playing])


async def test_an_idle_game_leaves_the_watch_list_and_in_the_end_is_called_off(club, ana, cedo):
    (hers, _), dealt = await start(club, ana, cedo)

    async def is_listed(wanted):
        await club.run_due_work()
        return bool(await ids(ana.watchable())) == wanted

    await until(lambda: is_listed(True))
    await club.sleep_through(IDLE_SECONDS + 60)
    await until(lambda: is_listed(False))
    await club.sleep_through(29 * DAY)
    await hers.act(dealt, Discard(dealt.view.hand[:2]))
    await until(lambda: is_listed(True))

    for days, ending in ((29, None), (1.1, Ending.CALLED_OFF)):
        await club.sleep_through(days * DAY)
        result = (await ana.get_match(dealt.match_id)).result
        assert (result and result.ending) == ending


async def test_an_old_rated_game_with_no_clock_is_lost_by_whoever_owes_the_move(
    club, ana, cedo, monkeypatch
):
    monkeypatch.setattr(match_service, "rated_options", lambda options, **_: options)
    (hers, _), dealt = await start(club, ana, cedo, rated=True)
    await hers.act(dealt, Discard(dealt.view.hand[:2]))
    await club.sleep_through(31 * DAY)
    result = (await update_where(hers, lambda update: update.result)).result
    assert (result.winner, result.ending) == (Seat.FIRST, Ending.OUT_OF_TIME)
