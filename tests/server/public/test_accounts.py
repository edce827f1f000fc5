import asyncio

import pytest

from pegboard.client import ServerError
from pegboard.engine import Ending, Ready
from pegboard.server.common.policy import SignUp
from pegboard.server.matches.match_log import MatchLog
from pegboard.server.players import credentials
from pegboard.server.store import StoreUnavailable
from pegboard.v1 import player_service_pb2 as players
from pegboard.v1 import tournament_service_pb2 as events
from tests.server.kit import play_until, refusal, until, update_where


async def second_device(club, client, **how):
    other = await club.client(**how)
    await other.sign_in(await client.account.device_code())
    return other


async def at_the_table(club, first, second):
    """Each one's session, in a rated match that has begun."""
    sessions = await club.session(first), await club.session(second)
    await sessions[0].act(await first.challenge(second.me.name, rated=True), Ready())
    await play_until(sessions[1], lambda update: update.view)
    return sessions


async def why_it_ended(session):
    with pytest.raises(ServerError) as ended:
        await update_where(session, lambda _: False)
    return ended.value.reason


async def test_sign_up_by_code_takes_it_in_any_case(unopened):
    await unopened.open_public(sign_up=SignUp.CODE, sign_up_code="Štih 29")
    ana = await unopened.client()
    assert (await ana.get_server()).sign_up == players.SIGN_UP_MODE_CODE
    for wrong in ("", "stih 29"):
        assert (await refusal(ana.sign_up("Ana", sign_up_code=wrong))).reason == "SIGN_UP_CLOSED"
    await ana.sign_up("Ana", sign_up_code=" šTIH  29")


async def test_where_sign_up_is_closed_only_the_operators_rosters_make_players(unopened):
    await unopened.open_public(sign_up=SignUp.CLOSED)
    operator, ana = await unopened.operator(), await unopened.client()
    assert (await refusal(ana.sign_up("Ana"))).reason == "SIGN_UP_CLOSED"

    event = (await operator.tournaments.create()).tournament.id
    await ana.sign_in(
        (await operator.tournaments.direct(event, events.AddEntrant(name="Ana"))).code.code
    )

    own = (await ana.tournaments.create()).tournament.id
    smuggled = ana.tournaments.direct(own, events.AddEntrant(name="Friend"))
    assert (await refusal(smuggled)).reason == "SIGN_UP_CLOSED"


async def test_a_device_code_lasts_ten_minutes(public):
    ana, phone = await public.player("Ana"), await public.client()
    early, late = await ana.account.device_code(), await ana.account.device_code()
    public.time += 599
    assert await phone.sign_in(early.lower()) == ana.me
    public.time += 2
    assert (await refusal(phone.sign_in(late))).reason == "CODE_NOT_FOUND"


async def test_revoking_a_lost_phone_ends_its_stream_on_another_server_and_its_codes(any_club):
    ana = await any_club.player("Ana")
    any_club.time += 1
    phone = await second_device(any_club, ana, server=await any_club.open_server())
    stream, spare = await any_club.session(phone), await phone.account.device_code()
    lost, own = await ana.account.tokens()
    assert (lost.is_current, own.is_current) == (False, True)

    await ana.account.revoke(lost.id)

    assert await why_it_ended(stream) == "TOKEN_UNKNOWN"
    assert (await refusal(phone.sign_in(spare))).reason == "CODE_NOT_FOUND"
    assert await ana.account.tokens() == [own]


async def test_a_revoked_stream_ends_though_the_store_fails_as_it_is_checked(public, monkeypatch):
    monkeypatch.setattr(credentials, "_RECHECK_SECONDS", 3600)
    ana = await public.player("Ana")
    phone = await second_device(public, ana)
    stream, store = await public.session(phone), public.servers[0].store
    put, read, failed = store.index_put, store.read, []

    async def fail_at_the_first_token(log, *start):
        if log.startswith("token/") and not failed:
            failed.append(log)
            raise StoreUnavailable("A moment's outage.")
        return await read(log, *start)

    async def raise_the_alarm_once(index, member, score):
        if member == "wake" and score is not None:
            store.read = fail_at_the_first_token
        if member != "wake" or score is not None:
            await put(index, member, score)

    store.index_put = raise_the_alarm_once
    await ana.account.revoke_others()
    assert await why_it_ended(stream) == "TOKEN_UNKNOWN"
    assert failed


async def test_a_player_revokes_only_their_own_tokens(public):
    ana, iva = await public.player("Ana"), await public.player("Iva")
    phone = await second_device(public, ana)
    await iva.account.revoke((await phone.account.tokens())[0].id)
    assert len(await ana.account.tokens()) == 2

    await phone.account.revoke_others()

    assert (await refusal(ana.get_player())).reason == "TOKEN_UNKNOWN"
    assert await phone.get_player() == ana.me


async def test_a_fifty_first_token_ends_the_oldest(public):
    ana, phone = await public.player("Ana"), await public.client()
    phone.token = ana.token
    for _ in range(50):
        public.time += 1
        await phone.sign_in(await phone.account.device_code())
    assert len(await phone.account.tokens()) == 50
    assert (await refusal(ana.get_player())).reason == "TOKEN_UNKNOWN"


async def test_a_deleted_account_leaves_only_its_games_behind(any_club):
    ana, iva = await any_club.player("Ana"), await any_club.player("Iva")
    hers, ivas = await at_the_table(any_club, ana, iva)
    assert (await refusal(ana.account.delete("Iva"))).reason == "BAD_REQUEST"

    await ana.account.delete("ana")

    ended = await update_where(ivas, lambda update: update.result)
    assert (ended.names[ended.result.winner], ended.result.ending) == ("Iva", Ending.RESIGNED)
    assert await why_it_ended(hers) == "TOKEN_UNKNOWN"

    async def rated():
        return [change.opponent.name async for change in iva.ratings.history()]

    assert await until(rated) == ["(gone)"]
    assert [line.player.name async for line in iva.ratings.leaderboard()] == ["Iva"]
    await any_club.run_due_work()
    kinds = [log.partition("/")[0] async for log in any_club.servers[0].store.logs()]
    assert [kinds.count(kind) for kind in ("player", "name", "token")] == [1, 1, 1]
    assert (await any_club.player("Ana")).me.id != ana.me.id


async def test_a_deletion_answers_before_its_games_are_given_up(public, monkeypatch):
    ana, iva = await public.player("Ana"), await public.player("Iva")
    _, ivas = await at_the_table(public, ana, iva)
    act, may_act = MatchLog.act, asyncio.Event()

    async def held_up(*action):
        await may_act.wait()
        return await act(*action)

    monkeypatch.setattr(MatchLog, "act", held_up)
    await ana.account.delete("Ana")
    may_act.set()
    assert (await update_where(ivas, lambda update: update.result)).result.winner == 1


async def test_a_result_that_comes_after_a_deletion_brings_nothing_back(public):
    ana, iva = await public.player("Ana"), await public.player("Iva")
    store, first = public.servers[0].store, public.servers[0]
    await at_the_table(public, ana, iva)

    async def dies_before_packing(*_):
        raise StoreUnavailable("killed")

    store.pack = dies_before_packing
    await ana.account.delete("Ana")
    await public.run_due_work()
    await public.close_server(first)
    store = (await public.open_public()).store
    await public.pass_time(3)  # the next server hands the result on again

    names = [name async for name in store.logs()] + [name async for name in store.indexes()]
    assert f"rating/{iva.me.id}" in names
    assert [name for name in names if ana.me.id in name] == []
    assert [player for player, _ in await store.index_page("leaderboard/people")] == [iva.me.id]


async def test_a_deletion_is_finished_by_another_server_if_the_first_dies(public):
    ana, server = await public.player("Ana"), public.servers[0]
    await server.services[0]._accounts.delete(ana.me.id)
    assert (await refusal(ana.get_player())).reason == "TOKEN_UNKNOWN"

    await public.pass_time(3)

    assert [log async for log in server.store.logs()] == []


async def test_a_ban_ends_a_players_games_and_lifting_it_brings_them_back(public):
    operator, pest, ana = (
        await public.operator(),
        await public.player("Pest"),
        await public.player("Ana"),
    )
    theirs, anas = await at_the_table(public, pest, ana)
    await pest.invite_anyone()

    assert (await operator.operator.ban(pest.me.id)).banned

    assert await why_it_ended(theirs) == "BANNED"
    assert (await update_where(anas, lambda update: update.result)).result.winner == 1
    await public.run_due_work()
    assert [match async for match in ana.lobby()] == []
    assert (await refusal(pest.get_player())).reason == "BANNED"
    assert "no longer plays here" in str(await refusal(ana.challenge("Pest")))

    async def board():
        return [line.player.name async for line in ana.ratings.leaderboard()]

    assert await until(board) == ["Ana"]
    await operator.operator.ban(pest.me.id, banned=False)
    assert await board() == ["Ana", "Pest"]
    assert await pest.get_player() == pest.me


async def test_renaming_frees_the_old_name_and_keeps_the_token(public):
    operator, rude = await public.operator(), await public.player("Rude")
    await public.player("Ana")
    for name, reason in (("ANA", "NAME_TAKEN"), ("expert", "NAME_TAKEN"), ("\n", "BAD_NAME")):
        assert (await refusal(operator.operator.rename(rude.me.id, name))).reason == reason

    await operator.operator.rename(rude.me.id, "polite")
    await operator.operator.rename(rude.me.id, "Polite")

    assert (await rude.get_player()).name == (await rude.get_player("POLITE")).name == "Polite"
    public.time += 600  # the operator was made by the real clock
    await public.player("Rude")
    listed = [account.player.name async for account in operator.operator.players()]
    assert (listed[0], sorted(listed)) == ("Rude", ["Ana", "Operator", "Polite", "Rude"])


@pytest.mark.parametrize("name", ["Operator", "steady"])
async def test_the_operator_and_the_house_cannot_be_banned(public, name):
    operator = await public.operator()
    target = await operator.get_player(name)
    assert (await refusal(operator.operator.ban(target.id))).reason == "BAD_REQUEST"


async def test_a_tournament_game_that_is_aborted_is_dealt_afresh(public):
    operator, ana = await public.operator(), await public.player("Ana")
    event = (await operator.tournaments.create()).tournament.id
    for act in (events.AddEntrant(player_name=name) for name in ("Ana", "random")):
        await operator.tournaments.direct(event, act)
    session = await public.session(ana)
    await operator.tournaments.direct(event, events.Start())
    first = await play_until(session, lambda update: update.view)

    await operator.operator.call_off(first.match_id)

    again = await update_where(session, lambda update: update.match_id != first.match_id)
    assert again.message.match.tournament == first.message.match.tournament
    assert (await ana.get_match(first.match_id)).result.ending is Ending.CALLED_OFF
