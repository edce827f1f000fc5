import asyncio
import json
import stat

import pytest

from pegboard.cli.connecting import identities_on, sign_in
from pegboard.cli.errors import Mistake
from pegboard.cli.identities import PRIVATE, Identities, folder_name, follow_into_tls
from pegboard.client import Client
from tests.processes import WebServerProcess


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("PEGBOARD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("PEGBOARD_TOKEN", raising=False)
    return tmp_path / "home"


async def come(server, name=None, **how):
    async with Client(server) as client:
        return await sign_in(client, server, name, **how)


async def saved_for(server):
    async with Client(server) as client:
        return await identities_on(client, server)


async def taken_by_a_stranger(server, name):
    async with Client(server) as client:
        await client.sign_up(name)
        return client.token


async def test_a_player_comes_back_as_themselves_and_only_they_can_read_why(server_address):
    first = await come(server_address, "Čedo/../x")
    assert await come(server_address, "čedo/../X") == first
    assert await come(server_address) == first
    file = (await saved_for(server_address)).token_file("Čedo/../x")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600


async def test_both_ports_lead_to_one_player_and_another_server_to_another(
    server_address, tmp_path
):
    with WebServerProcess(tmp_path) as server:
        ida = await come(server.address, "Ida")
        assert await come(server.url) == ida
        assert await come(f"localhost:{server.port}") == ida
    assert (await saved_for(server_address)).tokens("Ida") == []


def test_an_id_does_not_take_tokens_to_another_host_or_out_of_tls():
    club = folder_name("grpcs://club.example:50051", "id")
    assert folder_name("https://club.example", "id") == club
    assert folder_name("https://other.example", "id") != club
    assert folder_name("http://club.example", "id") != club
    assert folder_name("https://club.example", "../other") != club


def test_tokens_follow_a_server_into_tls_and_never_back():
    plain, secure = "club.example:50051", "grpcs://club.example:50051"
    for address, token in ((plain, "old"), (secure, "new")):
        follow_into_tls(address, "id")
        Identities(folder_name(address, "id")).remember("Ida", token)
    for address, tokens in ((plain, ["old"]), (secure, ["new", "old"])):
        follow_into_tls(address, "id")
        assert Identities(folder_name(address, "id")).tokens("Ida") == tokens


async def test_a_bot_does_not_become_who_you_are_by_default(server_address):
    owner = await come(server_address, "Owner")
    await come(server_address, "Pet", is_bot=True)
    assert await come(server_address) == owner


async def test_a_taken_user_name_gets_a_number_but_a_chosen_one_is_refused(
    server_address, monkeypatch
):
    await taken_by_a_stranger(server_address, "pi")
    monkeypatch.setenv("LOGNAME", "pi")
    assert (await come(server_address)).name == "pi2"
    with pytest.raises(Mistake, match="Choose another name with --name"):
        await come(server_address, "pi")


async def test_two_sign_ups_at_once_end_as_one_player(server_address):
    one, other = await asyncio.gather(come(server_address, "Twin"), come(server_address, "Twin"))
    assert one == other


async def test_a_forgotten_token_is_replaced_and_kept(server_address, capsys):
    identities = await saved_for(server_address)
    identities.remember("Rip", "from-another-server")
    assert (await come(server_address, "Rip")).name == "Rip"
    assert "no longer knows the token saved for Rip" in capsys.readouterr().err
    assert identities.tokens("Rip")[1:] == ["from-another-server"]


async def test_a_token_in_the_environment_comes_first(server_address, monkeypatch, home):
    monkeypatch.setenv("PEGBOARD_TOKEN", await taken_by_a_stranger(server_address, "Roamer"))
    assert (await come(server_address, "Other")).name == "Roamer"
    assert not home.exists()
    monkeypatch.setenv("PEGBOARD_TOKEN", "stale")
    with pytest.raises(Mistake, match="Correct it, or unset it"):
        await come(server_address)


@pytest.mark.parametrize("damage", ["{", "[]", json.dumps({"format": 1, "tokens": 5})])
def test_a_damaged_file_is_named_and_left_alone(damage):
    identities = Identities(PRIVATE)
    identities.remember("Ana", "token")
    identities.token_file("Ana").write_text(damage)
    with pytest.raises(Mistake, match=r"token\.json is damaged"):
        identities.remember("Ana", "newer")
    assert identities.token_file("Ana").read_text() == damage


async def test_no_name_is_taken_if_its_token_could_not_be_saved(server_address, home):
    home.write_text("a file in the way")
    with pytest.raises(Mistake, match="Set PEGBOARD_HOME"):
        await come(server_address, "Homeless")
    assert await taken_by_a_stranger(server_address, "Homeless")
