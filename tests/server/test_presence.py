"""Presence, news, talk and blocking, with each player on a server of their own."""

import asyncio
from contextlib import aclosing

import pytest

from pegboard.engine import Clock, Decline, Ending, MatchOptions, Ready, ResignMatch
from pegboard.server.common.errors import Refusal
from pegboard.server.social import talk
from pegboard.v1.social_service_pb2 import PHRASE_GOOD_GAME, SayRequest
from pegboard.v1.tournament_service_pb2 import AddEntrant, Announce
from tests.server.kit import ids, refusal, until, update_where

TIMED = MatchOptions(clock=Clock(30))


@pytest.fixture
async def club(any_club):
    await any_club.open_server()
    return any_club


@pytest.fixture
async def cedo(club):
    return await club.player("Čedo", server=club.servers[1])


async def wait(club, seconds):
    for _ in range(seconds // 5):
        club.time += 5
        for server in club.servers:
            await server.presence.tick()


async def started(club, ana, cedo):
    sent = await ana.challenge("Čedo")
    for each in (ana, cedo):
        await (session := await club.session(each)).act(
            await each.get_match(sent.match_id), Ready()
        )
    return sent, session


async def test_a_stream_or_a_call_makes_a_player_online(club, ana, cedo):
    assert not await ana.social.is_online(cedo.me.id)
    await cedo.get_player()
    await wait(club, 25)
    assert await ana.social.is_online(cedo.me.id)
    await wait(club, 10)
    assert not await ana.social.is_online(cedo.me.id)

    await club.session(cedo)
    await wait(club, 120)
    assert {"Ana", "Čedo", "expert"} <= {each.player.name for each in await ana.social.find()}
    await club.close_server(club.servers[1])
    await wait(club, 45)
    (found,) = await ana.social.find("ČED")
    assert (found.player.name, found.online) == ("Čedo", False)
    assert await club.servers[0].store.index_page(f"presence/{cedo.me.id}") == []


async def test_no_timed_game_starts_on_a_sender_who_has_gone(club, ana, cedo):
    async with ana.play() as hers:
        await hers.act(sent := await ana.challenge("Čedo", TIMED, rated=True), Ready())

    async def has_gone():
        await wait(club, 5)
        return not await cedo.social.is_online(ana.me.id)

    await until(has_gone)
    his = await club.session(cedo)
    await his.act(await update_where(his), Ready())
    ended = await update_where(his, lambda update: update.result)
    assert (ended.result.ending, ended.view, ended.message.match.HasField("gone")) == (
        Ending.NO_SHOW,
        None,
        True,
    )

    async def her_news():
        return [item.ended.id for item in (await ana.social.news()).items] == [sent.match_id]

    await until(her_news)


async def test_a_seat_does_not_outlive_its_host(club, ana, cedo):
    async with aclosing(cedo.social.watch_lobby()) as lobby:
        assert await anext(lobby) == []
        seat = await ana.quick_pair(rated=True)
        assert [match.id for match in await anext(lobby)] == [seat.match_id]
    await wait(club, 35)
    assert await ids(cedo.lobby()) == []
    assert (await cedo.quick_pair(rated=True)).names == ("Čedo", "")
    assert (await refusal(cedo.join(seat.match_id))).reason == "MATCH_OVER"


async def test_news_comes_on_a_stream_and_stays_until_it_is_dismissed(club, ana, cedo):
    heard = asyncio.Queue()
    await club.session(ana, on_news=heard.put_nowait)
    assert not (await heard.get()).items
    await ana.challenge("Čedo")
    his = await club.session(cedo)
    await his.act(await update_where(his), Decline("Not\x1b today."))
    (item,) = (await heard.get()).items
    assert (item.ended.declined_by, item.ended.decline_reason) == (1, "Not today.")
    assert not (await cedo.social.news()).items
    await ana.social.dismiss([item])
    assert not (await heard.get()).items

    await (await club.client(ana.token, server=club.servers[1])).account.rename("Anna")
    assert (await heard.get()).you.name == "Anna"

    event = (await cedo.tournaments.create()).tournament.id
    await cedo.tournaments.direct(event, AddEntrant(player_name="Anna"))
    state = (await cedo.tournaments.direct(event, Announce(text="Tea at eight"))).state
    assert (
        (await heard.get()).items[0].announcement.text
        == state.tournament.announcement
        == "Tea at eight"
    )


async def test_talk_is_for_the_two_seats_and_is_limited(club, ana, cedo):
    early = await ana.challenge("Čedo")
    assert (await refusal(ana.social.say(early.match_id, "Psst"))).reason == "WRONG_ACTION"
    match_id = (await started(club, ana, cedo))[0].match_id
    await ana.social.say(match_id, " <b>Hi</b>\n\u202ethere ")
    await cedo.social.say(match_id, phrase=PHRASE_GOOD_GAME)
    assert [r.text for r in await cedo.social.talk(match_id)] == ["<b>Hi</b> there", "Good game!"]
    assert [item.talk_in for item in (await cedo.social.news()).items] == [match_id]

    stranger = await club.player("Stranger")
    assert (await refusal(stranger.social.talk(match_id))).reason == "NOT_YOUR_SEAT"
    seen = await stranger.get_match(match_id, with_events=True)
    assert b"there" not in seen.message.SerializeToString()

    assert (await refusal(ana.social.say(match_id, "x" * 201))).reason == "BAD_REQUEST"
    for _ in range(4):
        await ana.social.say(match_id, "Hurry")
    assert (await refusal(ana.social.say(match_id, "Hurry"))).reason == "RATE_LIMITED"
    await club.sleep_through(8 * 86_400)
    assert await ana.social.talk(match_id) == []


def test_a_seat_can_say_100_things_in_a_match():
    said, request = [], SayRequest(text="Hurry")
    for minute in range(100):
        said.append(talk.say(said, 60 * minute, 0, request))
    with pytest.raises(Refusal, match="100 things"):
        talk.say(said, 6000, 0, request)
    assert talk.say(said, 6000, 1, request).text == "Hurry"


async def test_a_block_stops_invitations_pairing_and_talk(club, ana, cedo):
    played, his = await started(club, ana, cedo)
    await his.act(played, ResignMatch())
    await ana.social.block(cedo.me.id)
    hers = await ana.quick_pair()
    for call in (
        cedo.challenge("Ana"),
        ana.challenge("Čedo"),
        cedo.join(hers.match_id),
        cedo.rematch(played.match_id),
        cedo.social.say(played.match_id, "Why?"),
    ):
        assert (await refusal(call)).reason == "BLOCKED"
    assert await ids(cedo.lobby()) == []
    assert (await cedo.quick_pair()).names == ("Čedo", "")
    paired = [await (await club.player(name)).quick_pair() for name in ("Eva", "Ivo")]
    assert [each.names for each in paired] == [("Ana", "Eva"), ("Čedo", "Ivo")]

    assert [each.name for each in await ana.social.blocked()] == ["Čedo"]
    await ana.social.block(cedo.me.id, blocked=False)
    await cedo.challenge("Ana")


async def test_a_deleted_player_cannot_be_found_or_offered_a_rematch(club, ana, cedo):
    played, his = await started(club, ana, cedo)
    await his.act(played, ResignMatch())
    await cedo.account.delete("Čedo")
    assert (await refusal(ana.rematch(played.match_id))).reason == "PLAYER_NOT_FOUND"
    assert await ana.social.find("edo") == []
