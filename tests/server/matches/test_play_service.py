"""Streams, and the answers to actions."""

import asyncio

import pytest

from pegboard.engine import (
    Counting,
    Discard,
    Ending,
    MatchOptions,
    Ready,
    ResignGame,
    ResignMatch,
    Rules,
)
from pegboard.server.matches.streams import feed
from pegboard.server.store import StoreUnavailable
from pegboard.v1.play_service_pb2 import ActRequest
from tests.server.kit import lose_entries, refusal, until
from tests.server.wire import FIRST, SECOND, Duel, Stream, act, request_for


def numbers_to(update, start=1):
    return list(range(start, update.engine.last_event + 1))


def resuming(update):
    return [{"match_id": update.match_id, "resume_point": update.message.resume_point}]


@pytest.mark.parametrize("method", ["Play", "Watch"])
async def test_a_client_with_no_rules_and_no_memory_plays_a_whole_game(ana, method):
    stream = await Stream.open(ana, method)
    await ana.challenge("greedy", MatchOptions(Rules(61, Counting.MUGGINS)))
    while not (update := (await stream.update()).message).match.HasField("result"):
        if ask := update.prompt.WhichOneof("ask"):
            options = getattr(update.prompt, ask)
            answers = {
                "discard": lambda o: {"cards": o.cards[:2]},
                "play": lambda o: {"card": o.cards[0]},
            }
            action = {ask: answers.get(ask, lambda _: {})(options)}
            request = ActRequest(
                match_id=update.match.id, prompt_id=update.prompt.id, action=action
            )
            await (stream.send(actions=[request]) if method == "Play" else act(ana, request))
    assert stream.updates[-1].result.ending is Ending.PEGGED_OUT
    assert stream.event_numbers == numbers_to(stream.updates[-1])


async def test_a_stream_opens_with_each_live_match_as_it_stands(ana, cedo):
    ended, playing = await Duel.start(ana, cedo), await Duel.start(ana, cedo)
    await ended.act(FIRST, ResignMatch())
    waiting, stream = await ana.invite_with_code(), await Stream.open(ana)
    await stream.update(), await stream.update()
    assert {update.match_id: update for update in stream.updates} == {
        playing.id: await ana.get_match(playing.id),
        waiting.match_id: waiting,
    }


async def test_an_answer_follows_the_update_that_its_action_caused(ana, cedo):
    duel, stream = await Duel.start(ana, cedo), await Stream.open(ana)
    number = await stream.act(request_for(await stream.update()))
    assert stream.event_numbers == [number]
    assert stream.updates[-1].view == (await duel.view()).view


async def test_even_if_the_stream_had_not_yet_heard_of_the_match(club, ana, monkeypatch):
    monkeypatch.setattr(club.servers[0].store, "follow", lambda *_: lambda: None)
    stream = await Stream.open(ana)
    assert await stream.act(request_for(await ana.invite_anyone(), Ready())) == 1
    assert stream.event_numbers == [1]


async def test_a_stream_finds_new_matches_though_wake_ups_are_lost(club, ana, cedo, monkeypatch):
    monkeypatch.setattr(club.servers[0].store, "follow", lambda *_: lambda: None)
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.05)
    stream = await Stream.open(cedo)
    assert (await ana.challenge("Čedo")).match_id == (await stream.update()).match_id


async def test_and_another_servers_moves(redis_club, monkeypatch):
    server = redis_club.servers[0]
    monkeypatch.setattr(server.store, "follow", lambda *_: lambda: None)
    ana = await redis_club.player("Ana")
    cedo = await redis_club.player("Čedo", server=await redis_club.open_server())
    duel, stream = await Duel.start(ana, cedo), await Stream.open(ana)
    await stream.update()
    await duel.act(SECOND)
    await server.matches.sweep()
    assert (await stream.update()).view.to_move == (FIRST,)


async def test_a_move_that_was_stored_as_the_store_went_down_is_told_and_taken_once(
    club, ana, cedo, monkeypatch
):
    async def stored_but_unanswered(*entry):
        monkeypatch.undo()
        await club.servers[0].store.append(*entry)
        raise StoreUnavailable

    duel, his = await Duel.start(ana, cedo), await Stream.open(cedo)
    before, request = await his.update(), await duel.request(FIRST)
    monkeypatch.setattr(club.servers[0].store, "append", stored_but_unanswered)
    assert (await refusal(act(ana, request))).reason == "STORE_UNAVAILABLE"
    told = (await his.update()).engine.last_event
    assert await act(ana, request) == told == before.engine.last_event + 1


async def test_the_actions_in_one_message_are_taken_and_answered_in_order(ana, cedo):
    duel, stream = await Duel.start(ana, cedo, games=5), await Stream.open(ana)
    actions = [await duel.request(FIRST, ResignGame(n)) for n in (1, 2, 2, 3)]
    actions[2].action.Clear()
    await stream.send(actions=actions)
    first, second = await stream.answer(), await stream.answer()
    assert (await refusal(stream.answer())).reason == "BAD_REQUEST"
    assert first < second < await stream.answer()
    assert stream.updates[-1].result.wins == (0, 3)


async def test_a_client_that_has_no_more_to_send_still_gets_updates(ana, cedo):
    duel, stream = await Duel.start(ana, cedo), await Stream.open(ana)
    await stream.call.done_writing()
    await duel.act(SECOND, ResignMatch())
    await stream.update(lambda update: update.result)


async def test_heartbeats_keep_coming(ana, monkeypatch):
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.01)
    stream = await Stream.open(ana, "Watch")
    assert [(await stream.notice()).heartbeat.interval_seconds for _ in range(3)] == [0.01] * 3


async def test_each_of_a_players_streams_gets_every_update_and_the_first_answer_stands(any_club):
    ana, cedo = await any_club.player("Ana"), await any_club.player("Čedo")
    phone = await any_club.client(ana.token, server=await any_club.open_server())
    duel = await Duel.start(ana, cedo)
    streams = [await Stream.open(ana), await Stream.open(phone)]
    dealt, _ = [await stream.update() for stream in streams]
    choices = [dealt.view.hand[:2], dealt.view.hand[2:4]]

    tries = [s.act(request_for(dealt, Discard(c))) for s, c in zip(streams, choices, strict=True)]
    outcomes = await asyncio.gather(*tries, return_exceptions=True)
    won = outcomes.index(dealt.engine.last_event + 1)
    assert outcomes[1 - won].reason == "PROMPT_SPENT"

    await duel.act(SECOND, ResignMatch())
    for stream in streams:
        ended = await stream.update(lambda update: update.result)
        assert ended.view.discards == choices[won]
        assert stream.event_numbers == numbers_to(ended, dealt.engine.last_event + 1)


async def test_the_two_discards_never_conflict_even_through_two_servers(redis_club):
    ana = await redis_club.player("Ana")
    cedo = await redis_club.player("Čedo", server=await redis_club.open_server())
    for _ in range(5):
        duel = await Duel.start(ana, cedo)
        requests = [await duel.request(seat) for seat in (FIRST, SECOND)]
        first, second = sorted(await asyncio.gather(*map(act, (ana, cedo), requests)))
        assert second == first + 1
        assert (await duel.view()).view.starter


async def test_every_action_gets_its_first_answer_again_from_any_server_at_any_time(any_club):
    players = await any_club.player("Ana"), await any_club.player("Čedo")
    duel, answers = await Duel.invite(*players, games=3, rules=Rules(61, Counting.MUGGINS)), []

    async def take(seat, action=None):
        request = await duel.request(seat, action)
        answers.append((seat, request, await act(players[seat], request)))

    await take(SECOND), await take(FIRST)
    for _ in range(18):
        await take((await duel.view()).view.to_move[0])
    await take(FIRST, ResignGame(1))
    assert await act(players[FIRST], answers[-1][1]) == answers[-1][2]
    await take(SECOND, ResignMatch())
    ended = await duel.view()
    assert ended.result.wins == (1, 1)

    fresh = await any_club.open_server()
    elsewhere = [await any_club.client(player.token, server=fresh) for player in players]
    for seat, request, number in answers:
        if request.action.HasField("discard"):
            request.action.discard.cards.reverse()
        assert await act(elsewhere[seat], request) == number
    assert await duel.view() == ended


async def test_a_stale_answer_after_a_reconnect_does_not_answer_the_next_prompt(ana, cedo):
    duel = await Duel.start(ana, cedo)
    await duel.move(2)
    stale = await duel.request(FIRST)
    await duel.move(2)
    stream = await Stream.open(ana)
    now = await stream.update()
    stale.action.play.card = now.view.playable[0].name
    assert (await refusal(stream.act(stale))).reason == "PROMPT_SPENT"
    assert await ana.get_match(duel.id) == now


@pytest.mark.parametrize("method", ["Play", "Watch"])
@pytest.mark.parametrize("has_ended", [False, True])
async def test_a_resumed_stream_gets_just_the_events_that_it_missed(ana, cedo, method, has_ended):
    duel = await Duel.start(ana, cedo)
    seen = await duel.view()
    await duel.move(4)
    if has_ended:
        await duel.act(SECOND, ResignMatch())

    missed = await (await Stream.open(ana, method, resume=resuming(seen))).update()
    assert seen.events + missed.events == (await duel.view()).events
    whole = await (await Stream.open(ana, method, resume=[{"match_id": duel.id}])).update()
    assert whole == await duel.view()
    nothing = await (await Stream.open(ana, method, resume=resuming(whole))).update()
    assert nothing == await ana.get_match(duel.id)


async def test_a_resume_that_cannot_be_met_does_not_spoil_the_others(club, ana, cedo):
    hers, theirs = await Duel.start(ana, cedo), await Duel.start(cedo, await club.player("李"))
    wanted = ["aaaaaaaaaaaa", theirs.id, hers.id]
    stream = await Stream.open(ana, resume=[{"match_id": m, "resume_point": "?"} for m in wanted])
    notices = [await stream.notice() for _ in wanted]
    answered = [
        (n.answer.match_id, n.answer.refused.facts) for n in notices if n.HasField("answer")
    ]
    assert answered == [(wanted[0], {"match_id": wanted[0]}), (theirs.id, {})]
    assert stream.updates == [await ana.get_match(hers.id)]


async def test_points_and_prompts_from_a_lost_history_get_a_fresh_view(any_club):
    ana, cedo = await any_club.player("Ana"), await any_club.player("Čedo")
    duel = await Duel.start(ana, cedo)
    await duel.move(2)
    open_stream, lost = await Stream.open(ana), await duel.view()
    await open_stream.update()

    await lose_entries(any_club, duel.id, 1)
    await duel.act(SECOND, Discard((await duel.view(SECOND)).view.hand[2:4]))
    now = await ana.get_match(duel.id)
    assert now.engine.last_event == lost.engine.last_event, "the two histories are as long"

    assert await (await Stream.open(ana, resume=resuming(lost))).update() == now
    assert (await refusal(act(ana, request_for(lost)))).reason == "PROMPT_UNKNOWN"
    await open_stream.update(lambda update: update.prompt == now.prompt)


async def test_a_stream_hears_when_its_whole_match_is_lost(club, ana, cedo):
    duel, stream = await Duel.start(ana, cedo), await Stream.open(ana)
    request = request_for(await stream.update())
    await club.servers[0].store.delete(f"match/{duel.id}")
    assert (await refusal(act(ana, request))).reason == "MATCH_NOT_FOUND"
    assert (await refusal(stream.answer())).reason == "MATCH_NOT_FOUND"


async def test_a_spectator_follows_a_match_to_its_end_and_no_further(club, ana, cedo):
    duel, stranger = await Duel.start(ana, cedo), await club.client()
    from_start = await Stream.open(stranger, "Spectate", match_id=duel.id, resume_point="")
    from_now = await Stream.open(ana, "Spectate", match_id=duel.id)
    opening = await from_now.update()
    assert (opening.seat, opening.events, opening.prompt, opening.view.hand) == (None, (), None, ())

    await duel.move(3)
    await duel.act(FIRST, ResignMatch())
    point = opening.message.resume_point
    late = await Stream.open(stranger, "Spectate", match_id=duel.id, resume_point=point)
    missed = opening.engine.last_event + 1
    for stream, first in [(from_start, 1), (from_now, missed), (late, missed)]:
        ended = await stream.update(lambda update: update.result)
        assert stream.event_numbers == numbers_to(ended, first)
        assert await stream.notice() is None
    error = await refusal(Stream.open(stranger, "Spectate", match_id="aaaaaaaaaaaa"))
    assert error.reason == "MATCH_NOT_FOUND"


async def test_actions_for_a_thousand_unknown_matches_leave_nothing_behind(ana):
    stream = await Stream.open(ana)
    tasks = len(asyncio.all_tasks())
    await stream.send(actions=[ActRequest(match_id=str(number)) for number in range(1000)])
    for _ in range(1000):
        assert (await stream.notice()).answer.HasField("refused")
    assert len(asyncio.all_tasks()) < tasks + 10


async def test_a_reader_that_falls_behind_is_cut_off_and_holds_up_nobody(
    club, ana, cedo, monkeypatch
):
    monkeypatch.setattr(feed, "MOST_WAITING", 5000)
    duel, deaf = await Duel.start(ana, cedo), await Stream.open(ana)
    seen = await deaf.update()
    nonsense = [ActRequest(match_id="李" * 64, prompt_id="李" * 64, action={"decline": {}})] * 500
    for _ in range(50):  # enough answers to fill gRPC's buffers too
        await deaf.send(actions=nonsense)
    await until(lambda: f"match/{duel.id}" not in club.servers[0].store._followers.names)
    await act(ana, request_for(seen))
    await (await Stream.open(cedo)).update(lambda update: update.view.to_move == (SECOND,))

    async def read_on():
        while await deaf.notice():
            pass

    assert (await refusal(read_on())).reason == "READER_TOO_SLOW"
    resumed = await (await Stream.open(ana, resume=resuming(seen))).update()
    assert resumed.events == (await duel.view()).events[seen.engine.last_event :]
