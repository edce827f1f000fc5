"""A session reconnects, resumes and resends, and no event is lost or doubled."""

import asyncio
import time

import pytest

from pegboard.bots import RandomBot, respond
from pegboard.client import Client, ClientError, NoServer
from pegboard.client.connection import write_all
from pegboard.engine import (
    Decline,
    Discard,
    Ending,
    MatchOptions,
    Ready,
    ResignGame,
    ResignMatch,
    Rules,
)
from pegboard.server.matches.streams import feed
from tests.processes import ServerProcess
from tests.server.kit import lose_entries, refusal, until, update_where
from tests.server.wire import FIRST, SECOND, Duel

SHORT = MatchOptions(Rules(61))


async def plays_through(client, mishap, *, at_events=(20, 60), matches=2):
    """Play the house, with a mishap just as an action goes. Returns the connection's changes."""
    changes, seen, outcomes, at_events = [], {}, [], list(at_events)
    async with client.play(on_connection=changes.append) as session:
        live = {(await client.challenge("greedy", SHORT)).match_id for _ in range(matches)}
        while live:
            update = await anext(session)
            seen.setdefault(update.match_id, []).extend(update.message.events)
            if update.result:
                assert update.result.ending is Ending.PEGGED_OUT
                live.remove(update.match_id)
            elif action := respond(RandomBot(), update.engine):
                outcomes.append(session.act(update, action))
                if at_events and update.engine.last_event >= at_events[0]:
                    del at_events[0]
                    await mishap(changes)
        await asyncio.gather(*outcomes)  # none was refused
    assert not at_events
    for match_id, events in seen.items():
        assert events == list((await client.get_match(match_id, with_events=True)).message.events)
    return changes


async def test_through_a_server_that_is_killed(store_address, tmp_path):
    async def kill_and_restart(_):
        await asyncio.sleep(0.001)
        server.kill()
        await asyncio.to_thread(server.start)

    with ServerProcess(tmp_path, store_address, "--no-http") as server:
        async with Client(server.address) as ana:
            await ana.sign_up("Ana")
            assert await plays_through(ana, kill_and_restart, at_events=[30]) == [False, True]
    assert "fault" not in server.log.read_text()


async def test_through_replies_that_are_lost(far_ana, relay):
    async def lose_a_reply(changes):
        before = len(changes)
        relay.lose_next_reply()
        await until(lambda: len(changes) == before + 2)

    assert await plays_through(far_ana, lose_a_reply) == [False, True] * 2


async def test_through_a_connection_that_stalls(far_ana, relay, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.2)

    async def stall(changes):
        before = len(changes)
        relay.stall()
        await until(lambda: False in changes[before:])
        relay.flow()

    await plays_through(far_ana, stall)


@pytest.mark.slow
async def test_through_a_connection_that_dies_in_silence(far_ana, relay):
    async def stall_for_good(changes):
        relay.stall()
        await until(lambda: changes == [False, True], seconds=55)

    await plays_through(far_ana, stall_for_good, at_events=[20])
    assert relay.connections == 2


async def test_through_a_store_outage_without_losing_its_stream(redis_club):
    async def outage(_):
        await redis_club.relay.go_down()
        await until(lambda: not redis_club.servers[0].heartbeats.store_answers)
        redis_club.relay.come_back()
        redis_club.time += 2  # for the house bot's turn to fall due

    ana = await redis_club.player("Ana", patience=60)
    assert await plays_through(ana, outage) == []


async def test_a_match_that_ended_while_it_was_away_is_not_missed(club, ana, far_ana, relay, cedo):
    duel, session = await Duel.invite(ana, cedo), await club.session(far_ana)
    await anext(session)
    await relay.go_down()
    await duel.act(SECOND, Decline())
    relay.come_back()
    assert (await anext(session)).result.ending is Ending.DECLINED


async def test_an_action_that_a_failover_lost_is_asked_for_again(club, ana, cedo):
    duel, session = await Duel.start(ana, cedo), await club.session(ana)
    dealt = await anext(session)
    await session.act(dealt, Discard(dealt.view.hand[:2]))
    await lose_entries(club, duel.id, 1)
    await duel.act(SECOND)
    again = await update_where(session, lambda update: update.prompt)
    assert again.prompt == dealt.prompt
    await session.act(again, Discard(again.view.hand[2:4]))


async def test_a_prompt_is_offered_until_it_has_an_answer_that_stands(club, ana, cedo):
    duel, session = await Duel.start(ana, cedo), await club.session(ana)
    dealt = await anext(session)
    assert (await refusal(session.act(dealt, Discard(())))).reason == "DISCARD_TWO"
    await duel.act(SECOND)
    assert (await anext(session)).prompt == dealt.prompt

    other = await Duel.start(ana, cedo)
    dealt = await update_where(session, lambda update: update.match_id == other.id and update.view)
    await other.act(SECOND)
    await session.act(dealt, Discard(dealt.view.hand[:2]))
    assert (await anext(session)).prompt is None


async def test_each_of_several_actions_gets_its_own_answer_after_an_outage(redis_club):
    ana = await redis_club.player("Ana", patience=60)
    await Duel.start(ana, await redis_club.player("Čedo"), games=3)
    session = await redis_club.session(ana)
    update = await anext(session)
    await redis_club.relay.go_down()
    first, wrong = session.act(update, ResignGame(1)), session.act(update, ResignGame(3))
    await until(lambda: not redis_club.servers[0].heartbeats.store_answers)
    redis_club.relay.come_back()
    assert await first == update.engine.last_event + 1
    assert (await refusal(wrong)).reason == "GAME_OVER"


async def test_an_action_still_goes_when_nobody_waits_for_it(club, far_ana, relay, cedo):
    await Duel.start(far_ana, cedo)
    session = await club.session(far_ana)
    update = await anext(session)
    await relay.go_down()
    session.act(update, ResignMatch()).cancel()
    relay.come_back()
    assert (await update_where(session, lambda update: update.result)).result.winner is SECOND


async def test_randomness_too_long_for_any_message_is_refused_at_once(club, ana):
    session = await club.session(ana)
    with pytest.raises(ValueError, match="at most 64 bytes"):
        session.act(await ana.invite_anyone(), Ready(bytes(300_000)))


async def test_a_match_that_cannot_be_followed_is_an_error_and_reading_goes_on(club, ana, cedo):
    session = await club.session(ana, resume=["aaaaaaaaaaaa"])
    assert (await refusal(anext(session))).reason == "MATCH_NOT_FOUND"
    assert (await cedo.challenge("Ana")).match_id == (await anext(session)).match_id


async def test_when_patience_runs_out_the_reader_and_every_action_hear_of_it(ana, relay):
    async with Client(relay.address, ana.token, patience=0.2) as client, client.play() as session:
        await client.invite_anyone()
        update = await anext(session)
        await relay.go_down()
        for waiting in (session.act(update, Ready()), anext(session), anext(session)):
            with pytest.raises(NoServer):
                await waiting


@pytest.mark.timeout(60)
@pytest.mark.parametrize("token", [None, "peg_wrong", "peg_č\n"])
async def test_a_bad_token_is_not_tried_again(club, token):
    with pytest.raises(ClientError, match="token"):
        await club.session(await club.client(token, patience=None))


@pytest.mark.slow
async def test_a_refusal_is_told_though_it_overtakes_the_first_write(tmp_path, monkeypatch):
    async def write_late(*arguments):
        time.sleep(0.02)  # noqa: ASYNC251  # so that gRPC has the refusal, and Python has not
        await write_all(*arguments)

    monkeypatch.setattr("pegboard.client.session.write_all", write_late)
    with ServerProcess(tmp_path) as server:
        for _ in range(15):
            async with Client(server.address, "peg_wrong") as client:
                error = await refusal(client.play().__aenter__())
            assert error.reason == "TOKEN_UNKNOWN"


async def test_closing_the_client_ends_its_session(club, ana):
    session = await club.session(ana)
    await ana.close()
    assert [update async for update in session] == []


async def test_a_spectator_resumes_too(ana, far_ana, relay, cedo):
    duel, events = await Duel.start(ana, cedo), []
    async for update in far_ana.spectate(duel.id, from_start=True):
        if not events:
            await relay.go_down()
            await duel.move(5)
            await duel.act(FIRST, ResignMatch())
            relay.come_back()
        events += update.message.events
    assert [event.number for event in events] == list(range(1, update.engine.last_event + 1))
    assert update.result


async def test_a_refused_action_that_nobody_waits_for_leaves_its_prompt_open(club):
    ana, cedo = await club.player("Ana"), await club.player("Čedo")
    duel = await Duel.start(ana, cedo)
    async with ana.play() as session:
        asked = await update_where(session, lambda update: update.prompt)
        session.act(asked, Discard(asked.view.hand[:1])).cancel()
        await until(lambda: not session._outbox._sent and not session._outbox._unsent)
        await duel.act(SECOND)
        assert (await anext(session)).prompt == asked.prompt
