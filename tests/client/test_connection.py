import asyncio
import pickle
from contextlib import suppress

import grpc
import pytest

from pegboard.client import Client, ClientError, NoServer, private_server
from pegboard.client.connection import full_address
from tests.processes import free_port
from tests.server.kit import ids, refusal, until


@pytest.mark.parametrize(
    ("typed", "address"),
    [("Club", "club:50051"), (" 127.0.0.1:7 ", "127.0.0.1:7"), ("[::1]:65535", "[::1]:65535")],
)
def test_addresses(typed, address):
    assert full_address(typed) == address


@pytest.mark.parametrize("typed", ["", ":1", "club:", "club:0", "club:65536", "a b"])
def test_mistaken_addresses(typed):
    with pytest.raises(ClientError, match="is not a server's address"):
        full_address(typed)


@pytest.mark.timeout(60)
async def test_when_nothing_listens_even_endless_patience_does_not_wait():
    address = f"127.0.0.1:{free_port()}"
    async with Client(address, "peg_token", patience=None) as client:
        for attempt in (
            client.house_bots,
            client.play().__aenter__,
            client.spectate("a").__anext__,
        ):
            with pytest.raises(NoServer) as error:
                await attempt()
            assert str(error.value) == (
                f"No server answers at {address}. Start one with `pegboard-server`."
            )


async def test_another_kind_of_grpc_server_is_named_as_such():
    server = grpc.aio.server()
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    async with Client(f"127.0.0.1:{port}") as client:
        assert "is not Pegboard" in str(await refusal(client.house_bots()))
    await server.stop(0)


async def test_a_call_waits_out_an_outage_and_takes_effect_once(ana, far_ana, relay):
    relay.stall()
    inviting = asyncio.create_task(far_ana.invite_anyone())
    await asyncio.sleep(0)
    relay.lose_next_reply()
    relay.flow()
    match_id = (await inviting).match_id
    await until(lambda: relay.connections == 2)
    assert await ids(ana.unfinished()) == [match_id]


async def test_a_refusal_has_its_reason_and_facts_and_survives_pickling(ana):
    error = pickle.loads(pickle.dumps(await refusal(ana.sign_up("ANA"))))
    assert (error.reason, error.facts) == ("NAME_TAKEN", {"name": "ANA"})
    assert str(error) == "The name 'ANA' is taken. Choose another."
    assert (await ana.get_player()).name == "Ana"


async def test_a_message_beyond_even_grpcs_limit_has_the_same_reason(ana):
    assert (await refusal(ana.get_player("x" * 9_000_000))).reason == "MESSAGE_TOO_LARGE"


async def test_a_private_server_ignores_the_users_settings_and_ends_with_its_block(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("PEGBOARD_LOG_LEVEL", "nonsense")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "random.py").write_text("raise SystemExit")
    async with private_server(tmp_path / "kept.sqlite") as address, Client(address) as client:
        await client.sign_up("Ana")
    assert (tmp_path / "kept.sqlite").is_file()
    async with Client(address) as client:
        with pytest.raises(NoServer):
            await client.house_bots()


async def test_one_that_cannot_start_says_why(tmp_path):
    with pytest.raises(NoServer, match=r"did not start\. Cannot use .* as a store"):
        async with private_server(tmp_path):
            pass


async def test_its_reason_keeps_its_letters_whatever_the_local_encoding(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1250")
    (folder := tmp_path / "Đuro").mkdir()
    with pytest.raises(NoServer, match="Đuro as a store"):
        async with private_server(folder):
            pass


async def lose_a_cancellation():
    """As gRPC and connectrpc do, when it comes just as a call fails."""
    asyncio.current_task().cancel()
    with suppress(asyncio.CancelledError):
        await asyncio.sleep(0)


@pytest.mark.parametrize("tries_before", [0, 2])
async def test_a_call_is_not_tried_again_once_it_has_been_cancelled(ana, tries_before):
    tries = []

    async def method(*_, **__):
        tries.append(1)
        if len(tries) == tries_before + 1:
            await lose_a_cancellation()
        raise grpc.aio.AioRpcError(grpc.StatusCode.UNAVAILABLE, *[grpc.aio.Metadata()] * 2)

    ana._connection.patience = 30
    call = asyncio.create_task(ana._connection.call(method, None))
    await asyncio.wait([call])
    assert call.cancelled()
    assert len(tries) == tries_before + 1


async def test_a_call_made_while_tidying_up_after_a_cancellation_is_tried_again(far_ana, relay):
    async def tidy_up():
        await lose_a_cancellation()
        relay.lose_next_reply()
        return await far_ana.get_player()

    assert await asyncio.create_task(tidy_up()) == far_ana.me
    assert relay.replies_lost == 1
