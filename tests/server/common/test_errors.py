"""Bad input gets its own reason and a sentence, changes nothing, and leaves the stream open.

`wire` holds every refusal that any test meets to the code and the facts in error.proto.
"""

from functools import partial

import pytest

from pegboard.engine import (
    CallMuggins,
    Claim,
    Clock,
    Counting,
    Decline,
    Discard,
    OnTimeout,
    Phase,
    PlayCard,
    Ready,
    ResignGame,
    ResignMatch,
    Rule,
    Rules,
)
from pegboard.server.common.errors import Reason
from pegboard.server.store import Head, new_entry
from pegboard.v1.action_pb2 import Action
from pegboard.v1.error_pb2 import ErrorReason
from tests.server.kit import refusal, until
from tests.server.wire import FIRST, PROMISES, SECOND, Duel, Stream, act, call, request_for


def test_the_reasons_and_their_codes_are_those_of_error_proto():
    assert {reason.name: reason.code for reason in Reason} == {
        reason: code for reason, (code, *_) in PROMISES.items()
    }
    assert len(PROMISES) == len(ErrorReason.keys()) - 1
    assert set(Rule.__members__) <= set(PROMISES)


async def refused(duel, request, by=None):
    """The refusal, which must be the same by `Act` and on a stream that then still works."""
    client = by or duel.players[FIRST]
    store = duel.store
    before, stream = await store.read(f"match/{duel.id}"), await Stream.open(client)
    errors = [await refusal(way(request)) for way in (stream.act, partial(act, client), stream.act)]
    stream.call.cancel()
    assert len({error.reason for error in errors}) == 1
    assert await store.read(f"match/{duel.id}") == before
    return errors[0]


@pytest.fixture
def sit_down(club, ana, cedo):
    async def sit_down(how=Duel.start, **options):
        duel = await how(ana, cedo, **options)
        duel.store = club.servers[0].store
        return duel

    return sit_down


async def test_illegal_discards(sit_down):
    duel = await sit_down()
    view = (await duel.view()).view
    held, other = view.hand, view.unseen[0]
    for action, reason in [
        (Discard(()), "DISCARD_TWO"),
        (Discard(held[:3]), "DISCARD_TWO"),
        (Discard((held[0], held[0])), "DISCARD_TWO"),
        (Discard((held[0], other)), "CARD_NOT_HELD"),
        (PlayCard(held[0]), "WRONG_ACTION"),
        (Ready(), "WRONG_ACTION"),
        (Decline(), "WRONG_ACTION"),
        (ResignGame(2), "GAME_OVER"),
    ]:
        assert (await refused(duel, await duel.request(FIRST, action))).reason == reason


async def test_a_card_that_passes_31_is_refused_with_those_that_do_not(sit_down):
    def ana_must_choose_well(update):
        return update.view.playable and update.view.playable != update.view.hand

    duel = await sit_down()
    view = (await duel.move_until(ana_must_choose_well)).view
    card = view.hand[-1]
    error = await refused(duel, await duel.request(FIRST, PlayCard(card)))
    assert error.reason == "OVER_THIRTY_ONE"
    assert error.message.startswith(f"{card} would take the count to {view.count + card.value}.")
    assert error.facts["playable"].split() == [card.name for card in view.playable]


async def test_claims_that_no_hand_holds(sit_down):
    duel = await sit_down(rules=Rules(counting=Counting.MUGGINS))
    await duel.move_until(lambda update: update.view.phase is Phase.CLAIM)
    for points in (-1, 30, 2**31 - 1):
        error = await refused(duel, await duel.request(FIRST, Claim(points)))
        assert error.reason == "POINTS_OUT_OF_RANGE"
    assert (await refused(duel, await duel.request(FIRST, CallMuggins(2)))).reason == "WRONG_ACTION"


async def test_actions_that_do_not_suit_an_invitation(sit_down):
    duel = await sit_down(Duel.invite)
    for action, reason in [
        (Ready(bytes(65)), "RANDOMNESS_TOO_LONG"),
        (Claim(2), "WRONG_ACTION"),
        (ResignMatch(), "WRONG_ACTION"),
    ]:
        assert (await refused(duel, await duel.request(FIRST, action))).reason == reason


async def test_an_action_out_of_turn(sit_down):
    duel = await sit_down()
    await duel.move(3)
    card = (await duel.view()).view.hand[0]
    error = await refused(duel, await duel.request(FIRST, PlayCard(card)))
    assert (error.reason, error.message) == ("NOT_YOUR_TURN", "It is not your turn.")


async def test_a_late_action(club, sit_down):
    duel = await sit_down(clock=Clock(5, on_timeout=OnTimeout.MOVE))
    late = await duel.request(FIRST)
    await club.pass_time(5)
    await until(lambda: _has_phase(duel, Phase.PLAY))
    assert (await refused(duel, late)).reason == "TOO_LATE"


async def _has_phase(duel, phase):
    return (await duel.view()).view.phase is phase


async def test_actions_once_the_match_is_over(sit_down):
    duel = await sit_down()
    overtaken = await duel.request(FIRST)
    await duel.act(SECOND, ResignMatch())
    assert (await refused(duel, overtaken)).reason == "PROMPT_SPENT"
    assert (await refused(duel, await duel.request(FIRST, ResignMatch()))).reason == "MATCH_OVER"


async def test_another_players_seat(club, sit_down):
    duel, li = await sit_down(), await club.player("李")
    his = await duel.request(SECOND)
    assert (await refused(duel, his)).reason == "NOT_YOUR_SEAT"
    for request in (his, await duel.request(FIRST, ResignMatch())):
        assert (await refused(duel, request, by=li)).reason == "NOT_YOUR_SEAT"


@pytest.mark.parametrize(
    ("field", "values", "reason"),
    [
        ("match_id", ["", "aaaaaaaaaaaa", "../name", "李" * 20_000], "MATCH_NOT_FOUND"),
        ("prompt_id", ["x", "0--0", "3-abcdef012345-0", "-1-", "9" * 20_000], "PROMPT_UNKNOWN"),
        ("prompt_id", [""], "BAD_REQUEST"),
    ],
)
async def test_ids_that_name_nothing(sit_down, field, values, reason):
    duel = await sit_down()
    request = await duel.request(FIRST)
    for value in values:
        setattr(request, field, value)
        assert (await refused(duel, request)).reason == reason


async def test_actions_that_cannot_be_read(sit_down):
    duel = await sit_down()
    request = await duel.request(FIRST)
    for action, reason in [
        (Action(), "BAD_REQUEST"),
        (Action(discard={"cards": ["5H", "5X"]}), "BAD_CARDS"),
        (Action(play={"card": ""}), "BAD_CARDS"),
    ]:
        request.action.CopyFrom(action)
        assert (await refused(duel, request)).reason == reason


async def test_an_oversized_message(sit_down):
    duel = await sit_down()
    error = await refused(duel, await duel.request(FIRST, Ready(bytes(1_000_000))))
    assert (error.reason, error.facts["most"]) == ("MESSAGE_TOO_LARGE", "262144")


async def test_bytes_that_are_no_message(ana):
    stream = await Stream.open(ana)
    await stream.send(b"\xff\xff\xff")
    assert (await refusal(stream.answer())).reason == "BAD_REQUEST"
    assert (await refusal(call(ana, "CreateMatch", b"\xff\xff\xff"))).reason == "BAD_REQUEST"
    assert await stream.act(request_for(await ana.invite_anyone(), Ready())) == 1


async def test_a_missing_or_wrong_token(club, ana, sit_down):
    request = (await (await sit_down()).request(FIRST)).SerializeToString()
    for header, reason in [
        ("", "TOKEN_MISSING"),
        (ana.token, "TOKEN_MISSING"),
        ("Bearer ", "TOKEN_MISSING"),
        (f"Bearer {ana.token}x", "TOKEN_UNKNOWN"),
    ]:
        error = await refusal(call(ana, "Act", request, headers=[("authorization", header)]))
        assert error.reason == reason
        assert ana.token not in error.message
    for method in ("Play", "Watch"):
        for token, reason in [(None, "TOKEN_MISSING"), ("peg_wrong", "TOKEN_UNKNOWN")]:
            assert (await refusal(Stream.open(await club.client(token), method))).reason == reason
    await call(ana, "Act", request, headers=[("authorization", f"bearer  {ana.token}")])


async def test_a_store_that_is_down(redis_club):
    ana, cedo = await redis_club.player("Ana"), await redis_club.player("Čedo")
    duel = await Duel.start(ana, cedo)
    stream, before, request = await Stream.open(ana), await duel.view(), await duel.request(FIRST)

    await redis_club.relay.go_down()
    for attempt in (stream.act(request), act(ana, request), call(ana, "SignUp", name="李")):
        error = await refusal(attempt)
        assert error.reason == "STORE_UNAVAILABLE"
        assert "127.0.0.1" not in error.message

    redis_club.relay.come_back()
    assert await duel.view() == before
    assert await stream.act(request) == before.engine.last_event + 1


async def test_a_fault_is_logged_and_its_text_stays_in_the_server(club, ana, server_log):
    duel = await Duel.start(ana, await club.player("Čedo"))
    await duel.act(FIRST)
    store, log = club.servers[0].store, f"match/{duel.id}"
    entries = await store.read(log)
    await store.append(log, Head(len(entries), entries[-1].id), new_entry(entries[-1].data))

    error = await refusal(call(ana, "GetMatch", match_id=duel.id))
    assert (error.reason, error.message) == (
        "INTERNAL",
        "The server has a fault, and has logged it.",
    )
    assert "does not replay" in str(server_log[-1]["exc_info"])

    sound = await ana.invite_anyone()
    await (await Stream.open(ana)).update(lambda update: update.match_id == sound.match_id)
    await club.close_server(club.servers[0])
    server_log.clear()
