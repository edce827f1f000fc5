import asyncio

import pytest

from pegboard.server.players.names import name_key
from pegboard.v1.player_pb2 import PLAYER_KIND_BOT, PLAYER_KIND_HOUSE_BOT, PLAYER_KIND_PERSON
from tests.server.kit import refusal
from tests.server.wire import call

REQUEST = "0123456789abcdef"


async def test_a_guest_gets_a_token_just_by_giving_a_name(any_club):
    ana, robot = await any_club.player("Ana"), await any_club.player("Robot", is_bot=True)
    assert (ana.me.kind, robot.me.kind) == (PLAYER_KIND_PERSON, PLAYER_KIND_BOT)
    assert await (await any_club.client(ana.token)).get_player() == ana.me
    stranger = await any_club.client()
    assert await stranger.get_player("ANA") == ana.me
    assert (await call(stranger, "GetPlayer", id=robot.me.id)).player == robot.me
    assert (await refusal(call(stranger, "GetPlayer"))).reason == "TOKEN_MISSING"
    for nobody in ({"name": "Bo"}, {"name": ""}, {"id": "aaaaaaaaaaaa"}, {"id": "../name"}):
        assert (await refusal(call(stranger, "GetPlayer", **nobody))).reason == "PLAYER_NOT_FOUND"


async def test_the_house_bots_are_players_whose_names_are_taken(club):
    stranger = await club.client()
    bots = await stranger.house_bots()
    assert [bot.name for bot in bots] == ["random", "greedy", "steady", "expert"]
    assert {bot.kind for bot in bots} == {PLAYER_KIND_HOUSE_BOT}
    assert await stranger.get_player("Steady") == bots[2]
    assert (await call(stranger, "GetPlayer", id=bots[2].id)).player == bots[2]
    assert (await refusal(call(stranger, "SignUp", name="STEADY"))).reason == "NAME_TAKEN"


async def test_a_retried_sign_up_gets_the_same_player_and_a_fresh_token_for_ten_minutes(club):
    stranger = await club.client()
    first = await call(stranger, "SignUp", name="Ana", request_id=REQUEST)
    await club.sleep_through(600)
    second = await call(stranger, "SignUp", name="Ana", request_id=REQUEST)
    assert first.player == second.player
    assert first.token != second.token
    for token in (first.token, second.token):
        assert await (await club.client(token)).get_player() == first.player

    await club.sleep_through(1)
    for request_id, reason in [
        (REQUEST, "NAME_TAKEN"),
        ("", "NAME_TAKEN"),
        ("guessable", "BAD_REQUEST"),
        ("x" * 129, "BAD_REQUEST"),
    ]:
        error = await refusal(call(stranger, "SignUp", name="Ana", request_id=request_id))
        assert error.reason == reason


async def test_of_many_who_want_one_name_at_once_one_gets_it(any_club):
    servers = [any_club.servers[0], await any_club.open_server()]
    strangers = [await any_club.client(server=server) for server in servers * 4]
    outcomes = await asyncio.gather(*[v.sign_up("Ana") for v in strangers], return_exceptions=True)
    assert [getattr(outcome, "reason", "") for outcome in outcomes].count("NAME_TAKEN") == 7
    assert await strangers[0].get_player("ana") in outcomes
    assert len([log async for log in servers[0].store.logs() if log.startswith("player/")]) == 1


async def test_names_are_in_any_script_and_unique_however_they_are_written(club):
    stranger = await club.client()
    for typed, shown, twins in [
        ("C\u030cedo", "Čedo", ["ČEDO", "čedo", "c\u030cedo"]),
        ("李", "李", ["李\ufe00"]),
        ("  Ana   Horvat ", "Ana Horvat", ["ana\u00a0horvat", "Ａｎａ Horvat", "A\u200dna Horvat"]),
        ("Strauß", "Strauß", ["STRAUSS"]),
        ("Οδυσσέας", "Οδυσσέας", ["ΟΔΥΣΣΈΑΣ"]),
        ("علی\u200cرضا", "علی\u200cرضا", ["علیرضا"]),
        ("👩\u200d🚀", "👩\u200d🚀", []),
        ("x" * 32, "x" * 32, ["X" * 32]),
        ("<b>{0}%s'; --", "<b>{0}%s'; --", []),
        ("Cedo", "Cedo", []),
    ]:
        player = (await call(stranger, "SignUp", name=typed)).player
        assert player.name == shown
        for twin in twins:
            assert (await refusal(call(stranger, "SignUp", name=twin))).reason == "NAME_TAKEN"
            assert await stranger.get_player(twin) == player


async def test_names_that_cannot_be_shown_are_refused(club):
    stranger = await club.client()
    hidden = "\0\t\n\x1b\x7f\x9b\u00ad\u200b\u202e\u2028\u2065\u3164\ue000\ufeff\uffff\U000e0002"
    for name in ["", "  ", "\u200d", "\u0301", "x" * 61, *[f"Ana{c}" for c in hidden]]:
        error = await refusal(call(stranger, "SignUp", name=name))
        assert error.reason == "BAD_NAME"
        assert error.message.isprintable()


@pytest.mark.timeout(60)
async def test_a_huge_name_is_not_normalised_which_takes_time_by_the_square(club):
    name = "a" + "\u0301" * 60_000 + "\u0316" * 60_000
    assert name_key(name) == name
    stranger = await club.client()
    assert (await refusal(call(stranger, "SignUp", name=name))).reason == "BAD_NAME"
    assert (await refusal(call(stranger, "GetPlayer", name=name))).reason == "PLAYER_NOT_FOUND"
