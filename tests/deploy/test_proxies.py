"""The server behind a real nginx and a real Caddy."""

import json
import sys
from contextlib import asynccontextmanager, closing
from http.client import HTTPConnection, HTTPSConnection
from itertools import count

import grpc
import pytest

from pegboard.bots import Steady, respond
from pegboard.client import Client
from pegboard.engine import Ending
from pegboard.v1.player_service_pb2 import SignUpRequest
from pegboard.v1.player_service_pb2_grpc import PlayerServiceStub
from tests.deploy.kit import DEPLOY, run
from tests.deploy.proxies import Caddy, Nginx
from tests.processes import WebServerProcess, clean_environment, program
from tests.server.kit import play_until, until
from tests.server.operating.kit import get, play_the_house
from tests.server.public.kit import post

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="These setups are for Linux."),
]

PLAIN = "location / { proxy_pass http://127.0.0.1:50062; }"
TRUSTING = ("--trust-proxy", "127.0.0.1")
ONE_SIGN_UP = ("--limit", "address-sign-ups-an-hour=1")
ANA, IVA = "127.0.0.2", "127.0.0.3"
# What a client may claim in a header. The first is an address that is kept for documentation.
FORGED = ["203.0.113.7", "127.0.0.1", IVA, "nonsense"]
NAMES = (f"Player {number}" for number in count())


@asynccontextmanager
async def behind(proxy_class, folder, *flags, **how):
    with (
        WebServerProcess(folder, None, *flags) as server,
        proxy_class(folder, server, **how) as proxy,
    ):
        while await get(f"{proxy.url}/readyz", proxy.context) is None:  # no certificate yet
            assert proxy.process.poll() is None
        yield server, proxy


def sign_up(proxy, source, forged=None):
    """The status of a sign-up from that loopback address."""
    how = {"port": proxy.port, "source_address": (source, 0)}
    connection = HTTPConnection("127.0.0.1", **how)
    if proxy.context:
        connection = HTTPSConnection("localhost", context=proxy.context, **how)
    headers = {"content-type": "application/json"} | ({"x-forwarded-for": forged} if forged else {})
    with closing(connection):
        body = json.dumps({"name": next(NAMES)})
        connection.request("POST", "/pegboard.v1.PlayerService/SignUp", body, headers)
        return connection.getresponse().status


@pytest.mark.timeout(120)
async def test_a_game_is_played_through_a_plain_proxy_pass(tmp_path):
    async with behind(Nginx, tmp_path, location=PLAIN) as (_, nginx):
        assert (await play_the_house(nginx.url)).result.ending is Ending.PEGGED_OUT


async def test_a_plain_proxy_pass_neither_lifts_the_limits_nor_passes_a_forged_address(tmp_path):
    async with behind(Nginx, tmp_path, *ONE_SIGN_UP, location=PLAIN) as (_, nginx):
        assert sign_up(nginx, ANA) == 200
        assert [sign_up(nginx, ANA, forged) for forged in [None, *FORGED]] == [429] * 5


@pytest.mark.parametrize("proxy_class", [Nginx, Caddy])
async def test_each_client_has_its_own_limits_and_cannot_claim_anothers(proxy_class, tmp_path):
    async with behind(proxy_class, tmp_path, *ONE_SIGN_UP, *TRUSTING) as (_, proxy):
        assert sign_up(proxy, ANA) == 200
        assert [sign_up(proxy, ANA, forged) for forged in [None, *FORGED]] == [429] * 5
        assert sign_up(proxy, IVA) == 200


async def test_a_grpc_client_of_caddy_cannot_claim_another_address(tmp_path):
    async with behind(Caddy, tmp_path, *ONE_SIGN_UP, *TRUSTING) as (_, caddy):
        credentials = grpc.ssl_channel_credentials(caddy.ca_file.read_bytes())
        target, direct = caddy.address.removeprefix("grpcs://"), [("grpc.enable_http_proxy", 0)]
        async with grpc.aio.secure_channel(target, credentials, direct) as channel:
            call = PlayerServiceStub(channel).SignUp
            await call(SignUpRequest(name="Ana"))
            for forged in FORGED:
                with pytest.raises(grpc.aio.AioRpcError) as refused:
                    await call(SignUpRequest(name="Iva"), metadata=[("x-forwarded-for", forged)])
                assert refused.value.code() is grpc.StatusCode.RESOURCE_EXHAUSTED
        assert sign_up(caddy, IVA) == 200


@pytest.mark.parametrize("port", ["url", "address"], ids=["https", "grpcs"])
async def test_a_game_through_caddy_outlasts_a_crash_of_the_server(port, tmp_path):
    async with (
        behind(Caddy, tmp_path, *TRUSTING) as (server, caddy),
        Client(getattr(caddy, port), ca_file=caddy.ca_file) as ana,
    ):
        await ana.sign_up("Ana")
        connected = []
        async with ana.play(on_connection=connected.append) as session:
            await ana.challenge("steady")
            asked = await play_until(session, lambda update: update.view and update.prompt)
            server.kill()
            await until(lambda: False in connected)
            session.act(asked, respond(Steady(), asked.engine))
            server.start()
            assert (await play_until(session)).result.ending is Ending.PEGGED_OUT


async def test_caddy_serves_the_page_and_sends_plain_http_to_it(tmp_path):
    async with behind(Caddy, tmp_path, *TRUSTING) as (_, caddy):
        assert (await get(caddy.url, caddy.context))[1].lower().startswith("<!doctype html>")
        with closing(HTTPConnection("127.0.0.1", caddy.http_port)) as connection:
            connection.request("GET", "/", headers={"host": "localhost"})
            assert connection.getresponse().getheader("location") == "https://localhost/"


def test_the_caddyfile_leaves_certificates_to_caddy_on_both_ports(tmp_path):
    environment = clean_environment(DOMAIN="club.example", HOME=str(tmp_path))
    adapted = run(program("caddy"), "adapt", "--config", DEPLOY / "Caddyfile", env=environment)
    apps = json.loads(adapted.stdout)["apps"]
    servers = {each["listen"][0]: each for each in apps["http"]["servers"].values()}
    assert servers.keys() == {":80", ":443", ":50051"}
    for port in ":443", ":50051":
        assert servers[port]["routes"][0]["match"] == [{"host": ["club.example"]}]
        assert servers[port]["automatic_https"] == {"disable_redirects": True}
    assert "tls" not in apps  # which would name files, or an issuer other than the usual ones


async def test_nginx_lets_the_largest_roster_reach_the_server(tmp_path):
    async with behind(Nginx, tmp_path, *TRUSTING) as (_, nginx):
        body = json.dumps({"data": "A" * (4 * 1024 * 1024 // 3 * 4)}).encode()
        answer = await post(f"{nginx.url}/pegboard.v1.TournamentService/ImportRoster", body)
        assert answer.status == 401  # the server's own answer, where nginx's would be 413
