import asyncio

import pytest

from pegboard.engine import (
    AskReady,
    Decline,
    Ending,
    MatchOptions,
    NextDealer,
    Ready,
    ResignMatch,
    Rules,
    Stage,
)
from pegboard.v1.match_pb2 import ACCESS_CODE, ACCESS_NAMED, ACCESS_OPEN
from tests.server.kit import ids, refusal, until
from tests.server.wire import FIRST, SECOND, Duel, Stream, act, call, request_for

HOUR, DAY, WEEK = 3600, 86_400, 604_800


async def test_a_challenge_appears_on_the_opponents_stream_and_starts_when_both_are_ready(
    ana, cedo
):
    stream = await Stream.open(cedo)
    sent = await ana.challenge("čedo")
    got = await stream.update()
    assert (got.match_id, got.seat, got.names) == (sent.match_id, SECOND, ("Ana", "Čedo"))
    assert (got.prompt.ask, got.view, got.message.match.access) == (AskReady(), None, ACCESS_NAMED)
    assert (got.message.match.options.target, got.message.match.options.games) == (121, 1)
    assert await ids(cedo.lobby()) == []

    await stream.act(request_for(got, Ready(b"his")))
    assert stream.updates[-1].stage is Stage.INVITATION
    await act(ana, request_for(sent, Ready(b"hers")))
    started = await stream.update()
    assert (started.stage, started.engine.match.randomness) == (Stage.PLAYING, (b"hers", b"his"))
    assert started.engine.match.commitment == sent.engine.match.commitment
    assert not started.message.match.HasField("expire_time")


@pytest.mark.parametrize("seat", [FIRST, SECOND])
async def test_either_seat_may_call_it_off_which_leaves_no_history(ana, cedo, seat):
    duel = await Duel.invite(ana, cedo)
    declined = await duel.act(seat, Decline())
    assert await act(duel.players[seat], declined) == 1
    result = (await duel.view()).result
    assert (result.winner, result.ending) == (None, Ending.DECLINED)
    assert await ids(ana.unfinished()) == await ids(ana.history()) == []


async def test_an_open_seat_is_in_the_lobby_until_somebody_takes_it(club, ana, cedo):
    sent = await ana.invite_anyone()
    assert (sent.names, sent.message.match.access) == (("Ana", ""), ACCESS_OPEN)
    assert (await ana.join(sent.match_id)).seat is FIRST
    assert await ids((await club.client()).lobby()) == [sent.match_id]

    assert await cedo.join(sent.match_id) == await cedo.join(sent.match_id)
    assert await ids(ana.lobby()) == []
    assert await ids(cedo.unfinished()) == [sent.match_id]
    li = await club.player("李")
    assert (await refusal(call(li, "JoinMatch", match_id=sent.match_id))).reason == "SEAT_TAKEN"


async def test_of_many_who_join_at_once_through_two_servers_one_is_seated(any_club):
    servers = [any_club.servers[0], await any_club.open_server()]
    host, *guests = [await any_club.player(f"P{n}", server=servers[n % 2]) for n in range(7)]
    match_id = (await host.invite_anyone()).match_id
    outcomes = await asyncio.gather(*[g.join(match_id) for g in guests], return_exceptions=True)
    (seated,) = [outcome for outcome in outcomes if not isinstance(outcome, Exception)]
    assert {outcome.reason for outcome in outcomes if outcome is not seated} == {"SEAT_TAKEN"}
    assert (await host.get_match(match_id)).names == seated.names


async def test_a_join_code_is_the_only_way_in_and_only_its_maker_is_told_it(club, ana, cedo):
    sent = await ana.invite_with_code()
    code, match_id = sent.join_code, sent.match_id
    assert (len(code), sent.message.match.access) == (6, ACCESS_CODE)
    assert await ids(cedo.lobby()) == []
    assert await ids(cedo.unfinished(ana.me.id)) == []
    assert code not in str(await cedo.get_match(match_id, with_events=True))
    assert (await refusal(call(cedo, "JoinMatch", match_id=match_id))).reason == "NOT_YOUR_SEAT"
    for wrong in ("", "000000", "李" * 6, code[:5]):
        assert (await refusal(call(cedo, "JoinMatch", join_code=wrong))).reason == "CODE_NOT_FOUND"

    assert (await cedo.join_with_code(f" {code[:3].lower()}-{code[3:]}")).seat is SECOND
    assert (await ana.get_match(match_id)).join_code == ""
    li = await club.player("李")
    assert (await refusal(call(li, "JoinMatch", join_code=code))).reason == "SEAT_TAKEN"


@pytest.mark.parametrize(
    ("method", "fields", "lasts"),
    [
        ("CreateMatch", {"house_bot": "Greedy"}, HOUR),
        ("CreateMatch", {"player_name": "Čedo"}, DAY),
        ("CreateMatch", {"anyone": {}}, HOUR),
        ("CreateMatch", {"with_code": {}}, WEEK),
        ("QuickPair", {}, 600),
    ],
)
async def test_an_unanswered_invitation_lapses(club, ana, cedo, method, fields, lasts):
    stream = await Stream.open(ana)
    sent = (await call(ana, method, **fields)).update
    assert sent.match.expire_time.seconds - club.time == sent.prompt.seconds_left == lasts
    await club.sleep_through(lasts - 61)
    await club.pass_time(60)
    waiting = await ana.get_match(sent.match.id)
    assert waiting.stage is Stage.INVITATION

    await club.pass_time(1)
    result = (await stream.update(lambda update: update.result)).result
    assert (result.winner, result.ending) == (None, Ending.NO_SHOW)
    assert await ids(ana.lobby()) == await ids(ana.unfinished()) == await ids(ana.history()) == []
    assert (await refusal(act(ana, request_for(waiting)))).reason == "TOO_LATE"

    async def only_the_match_is_left():
        kinds = {log.partition("/")[0] async for log in club.servers[0].store.logs()}
        return not kinds & {"code", "queue"}

    await until(only_the_match_is_left)


async def test_a_withdrawn_invitation_cannot_be_joined(ana, cedo):
    sent = await ana.invite_with_code()
    await act(ana, request_for(sent, Decline()))
    assert (await refusal(call(cedo, "JoinMatch", join_code=sent.join_code))).reason == "MATCH_OVER"


async def test_whoever_joins_at_the_last_moment_has_a_minute_to_be_ready(club, ana, cedo):
    sent = await ana.invite_anyone()
    await club.session(ana)
    await club.sleep_through(HOUR - 1)
    assert (await cedo.join(sent.match_id)).prompt.seconds_left == 60


@pytest.mark.parametrize("opponent", [{"anyone": {}}, {"with_code": {}}, {"player_name": "Čedo"}])
async def test_a_repeated_request_makes_one_match_and_is_each_callers_own(
    club, ana, cedo, opponent
):
    tries = [call(ana, "CreateMatch", request_id="r", **opponent) for _ in range(3)]
    first, *again = await asyncio.gather(*tries)
    assert again == [first, first]
    assert await ids(ana.unfinished()) == [first.update.match.id]
    other = await call(await club.player("李"), "CreateMatch", request_id="r", **opponent)
    assert other.update.match.id != first.update.match.id


async def test_invitations_that_make_no_sense(ana):
    nan = float("nan")
    odd_options = [
        {"target": 100},
        {"games": 2},
        {"games": -1},
        {"games": 101},
        {"counting": 9},
        {"first_dealer": 2},
        {"clock": {}},
        {"clock": {"per_move_seconds": nan}},
        {"clock": {"per_move_seconds": 5, "reserve_seconds": nan}},
    ]
    for fields, reason in [
        ({}, "BAD_REQUEST"),
        ({"anyone": {}, "seed": "s" * 257}, "BAD_REQUEST"),
        ({"anyone": {}, "request_id": "r" * 129}, "BAD_REQUEST"),
        ({"player_name": "ANA"}, "OWN_OPPONENT"),
        ({"player_name": "Bo"}, "PLAYER_NOT_FOUND"),
        ({"house_bot": "Ana"}, "PLAYER_NOT_FOUND"),
        *[({"anyone": {}, "options": options}, "BAD_OPTIONS") for options in odd_options],
    ]:
        assert (await refusal(call(ana, "CreateMatch", **fields))).reason == reason
    assert (await refusal(call(ana, "JoinMatch"))).reason == "BAD_REQUEST"
    assert await ids(ana.unfinished()) == []


async def test_both_seats_are_told_of_a_seed_which_alone_makes_the_deal(ana, cedo):
    hands = []
    for seed, randomness in [("7", b"one"), ("7", b"two"), ("", b"one"), (None, b"one")]:
        duel = await Duel.invite(ana, cedo, seed=seed)
        assert (await duel.view(SECOND)).engine.match.seeded == (seed is not None)
        for seat in (FIRST, SECOND):
            await duel.act(seat, Ready(randomness))
        hands.append((await duel.view()).view.hand)
    assert hands[0] == hands[1]
    assert len(set(hands)) == 3


@pytest.mark.parametrize(
    ("rule", "dealer"), [(NextDealer.LOSER, SECOND), (NextDealer.ALTERNATE, FIRST)]
)
async def test_both_players_get_the_same_rematch(club, ana, cedo, rule, dealer):
    duel = await Duel.start(ana, cedo, rules=Rules(61), next_dealer=rule)
    assert (await refusal(call(ana, "Rematch", match_id=duel.id))).reason == "MATCH_NOT_FINISHED"
    await duel.act(SECOND, ResignMatch())
    li = await club.player("李")
    assert (await refusal(call(li, "Rematch", match_id=duel.id))).reason == "NOT_YOUR_SEAT"

    his, hers = await asyncio.gather(cedo.rematch(duel.id), ana.rematch(duel.id))
    assert his.message.match == hers.message.match
    assert (hers.seat, hers.message.match.rematch_of) == (FIRST, duel.id)
    assert hers.engine.match.options == MatchOptions(
        Rules(61), first_dealer=dealer, next_dealer=rule
    )
    assert (hers.engine.match.seeded, hers.prompt.seconds_left) == (False, HOUR)

    await act(cedo, request_for(his, Decline()))
    offered_again = await cedo.rematch(duel.id)
    assert offered_again.stage is Stage.INVITATION
    assert (await ana.rematch(duel.id)).match_id == offered_again.match_id
