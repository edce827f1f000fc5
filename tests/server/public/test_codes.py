"""A signed-out device stays out, and the store holds no way to become the operator."""

import asyncio

import pytest

from pegboard.server.admin.operator_code import operator_code
from pegboard.server.store import StoreUnavailable
from pegboard.v1 import tournament_service_pb2 as events
from pegboard.v1.player_service_pb2 import SignInRequest, SignUpRequest
from tests.server.kit import refusal
from tests.server.public.kit import backed_up, gives_away

REQUEST_ID = "sixteen or more characters"


def sign_in(client, code, request_id=REQUEST_ID):
    """With a request id that the test can repeat."""
    return client._call(client._players.SignIn, SignInRequest(code=code, request_id=request_id))


async def test_a_device_code_works_once(any_club):
    ana, phone = await any_club.player("Ana"), await any_club.client()
    code = await ana.account.device_code()
    await phone.sign_in(code)
    await ana.account.revoke_others()

    assert (await refusal(phone.sign_in(code))).reason == "CODE_NOT_FOUND"
    assert len(await ana.account.tokens()) == 1


async def test_of_devices_that_race_for_a_code_on_two_servers_one_gets_in(any_club):
    ana, servers = await any_club.player("Ana"), [None, await any_club.open_server()]
    phones = [await any_club.client(server=server) for server in servers * 3]
    code = await ana.account.device_code()

    await asyncio.gather(*[phone.sign_in(code) for phone in phones], return_exceptions=True)

    (winner,) = [phone for phone in phones if phone.token]
    assert await winner.get_player() == ana.me
    assert len(await ana.account.tokens()) == 2


async def test_a_repeat_gets_the_same_token_until_that_is_revoked(public):
    ana, phone = await public.player("Ana"), await public.client()
    code = await ana.account.device_code()
    public.time += 599
    first = await sign_in(phone, code)
    await public.sleep_through(60)

    assert await sign_in(phone, code) == first
    assert len(await ana.account.tokens()) == 2
    await ana.account.revoke_others()
    assert (await refusal(sign_in(phone, code))).reason == "CODE_NOT_FOUND"
    assert len(await ana.account.tokens()) == 1


@pytest.mark.parametrize("failing_log", ["token/", "device/"])
@pytest.mark.parametrize("is_written", [False, True])
async def test_the_sdk_signs_in_though_the_store_fails_half_way(public, failing_log, is_written):
    ana, phone = await public.player("Ana"), await public.client(patience=60)
    code, store = await ana.account.device_code(), public.servers[0].store
    append = store.append

    async def fail_once(log, *rest):
        if not log.startswith(failing_log):
            return await append(log, *rest)
        store.append = append
        if is_written:
            await append(log, *rest)
        raise StoreUnavailable("A moment's outage.")

    store.append = fail_once
    await phone.sign_in(code)

    assert store.append is append
    assert await phone.get_player() == ana.me
    assert len(await ana.account.tokens()) == 2


async def test_a_request_id_is_optional_but_must_be_hard_to_guess(public):
    ana, phone = await public.player("Ana"), await public.client()
    code = await ana.account.device_code()
    assert (await refusal(sign_in(phone, code, "1"))).reason == "BAD_REQUEST"
    assert (await sign_in(phone, code, "")).player == ana.me
    assert (await refusal(sign_in(phone, code, ""))).reason == "CODE_NOT_FOUND"


async def test_repeating_its_sign_up_does_not_bring_a_signed_out_device_back(public):
    phone, laptop = await public.client(), await public.client()
    request = SignUpRequest(name="Ana", request_id=REQUEST_ID)
    first = await public.client((await phone._call(phone._players.SignUp, request)).token)
    await laptop.sign_in(await first.account.device_code())
    await laptop.account.revoke_others()

    assert (await refusal(phone._call(phone._players.SignUp, request))).reason == "NAME_TAKEN"


async def test_nor_does_a_directors_code_that_it_asked_for(public):
    ana, phone, tablet = await public.player("Ana"), await public.client(), await public.client()
    await phone.sign_in(await ana.account.device_code())
    event = (await phone.tournaments.create()).tournament.id
    code = (await phone.tournaments.direct(event, events.NewCode(director_name="Ana"))).code.code
    await tablet.sign_in(code)
    (own,) = [token.id for token in await tablet.account.tokens() if token.is_current]
    await tablet.account.revoke(own)
    await tablet.sign_in(code)  # signing oneself out keeps the code
    (lost,) = [token.id for token in await phone.account.tokens() if token.is_current]

    await ana.account.revoke(lost)

    assert (await refusal(phone.sign_in(code))).reason == "CODE_NOT_FOUND"
    assert await tablet.get_player() == ana.me


async def test_the_store_has_neither_the_operators_code_nor_a_directors(public, tmp_path):
    ana, phone = await public.player("Ana"), await public.client()
    event = (await ana.tournaments.create()).tournament.id
    request = events.DirectRequest(
        tournament=event, request_id=REQUEST_ID, new_code={"director_name": "Ana"}
    )
    first, again = [(await ana._call(ana.tournaments._stub.Direct, request)) for _ in range(2)]
    assert first.code == again.code
    codes = {
        "Ana": first.code.code,
        "Operator": await operator_code(public.store_address, replace=True),
    }
    for name, code in [*codes.items()] * 2:
        assert (await phone.sign_in(code)).name == name

    stored = await backed_up(public.store_address, tmp_path)
    assert not any(gives_away(stored, code) for code in codes.values())


async def test_a_one_time_code_keeps_the_operators_devices_and_a_new_code_ends_them(public):
    laptop, phone, address = await public.client(), await public.client(), public.store_address
    await laptop.sign_in(once := await operator_code(address, replace=False))
    assert (await refusal(phone.sign_in(once))).reason == "CODE_NOT_FOUND"
    await phone.sign_in(await operator_code(address, replace=False))
    assert [each.player.name async for each in laptop.operator.players()] == ["Operator"]
    unused = await operator_code(address, replace=False)

    await operator_code(address, replace=True)

    assert (await refusal(laptop.get_player())).reason == "TOKEN_UNKNOWN"
    assert (await refusal(laptop.sign_in(unused))).reason == "CODE_NOT_FOUND"
