"""The SDK through the HTTP port alone, as by a link or a tunnel."""

import asyncio

import pytest

from pegboard.client import Client, ClientError, NoServer
from pegboard.engine import Counting, MatchOptions, PlayCard, Rules
from pegboard.v1.tournament_service_pb2 import EXPORT_KIND_STANDINGS
from tests.processes import WebServerProcess, free_port
from tests.relay import Relay
from tests.server.kit import play_until, refusal


@pytest.fixture
def server(tmp_path):
    with WebServerProcess(tmp_path) as server:
        yield server


async def test_a_match_is_played_through_a_kill_with_no_event_lost_or_prompt_repeated(server):
    events, prompts = [], []

    def note(update):
        events.extend(event.number for event in update.message.events)
        prompts.extend([update.prompt.id] if update.prompt else [])
        return update.result or (len(prompts) == 6 and update.prompt)

    async with Client(f"{server.url}/#/join/ABCDEF") as ana:
        await ana.sign_up("Ana")
        async with ana.play() as session:
            await ana.challenge("steady", MatchOptions(Rules(61, Counting.MUGGINS)))
            paused = await play_until(session, note)
            wrong = await refusal(session.act(paused, PlayCard(paused.view.unseen[0])))
            assert wrong.reason in ("CARD_NOT_HELD", "WRONG_ACTION")
            prompts.pop()

            server.kill()
            await asyncio.to_thread(server.start)
            prompts.append("after the kill")
            ended = await play_until(session, lambda update: note(update) and update.result)

    assert events == list(range(1, ended.engine.last_event + 1))
    assert len(prompts) == len(set(prompts))


async def test_refusals_and_streams_are_those_of_grpc(server):
    async with Client(server.url) as by_http, Client(server.address) as by_grpc:
        await by_http.sign_up("Ana")
        refused = [await refusal(client.sign_up("ana")) for client in (by_http, by_grpc)]
        assert vars(refused[0]) == vars(refused[1])
        assert (await refusal(anext(by_http.spectate("nothing")))).reason == "MATCH_NOT_FOUND"
        event = (await by_http.tournaments.create()).tournament.id
        files = [
            await c.tournaments.export(event, EXPORT_KIND_STANDINGS) for c in (by_http, by_grpc)
        ]
        assert files[0] == files[1]


async def test_a_link_to_nothing_fails_at_once():
    url = f"http://127.0.0.1:{free_port()}"
    async with Client(url) as client:
        with pytest.raises(NoServer, match=f"No server answers at {url}"):
            await client.house_bots()


async def test_this_machine_is_never_reached_by_way_of_a_proxy(server, monkeypatch):
    async with Relay(free_port()) as proxy:
        for name in ("no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        for name in ("http_proxy", "HTTP_PROXY"):
            monkeypatch.setenv(name, f"http://{proxy.address}")
        for address in (server.url, server.url.replace("127.0.0.1", "localhost"), server.address):
            async with Client(address) as client:
                assert (await client.get_server()).version
        assert proxy.connections == 0


async def test_closing_a_client_ends_whatever_still_reads_from_it(server):
    async with Client(server.url, patience=None) as ana:
        await ana.sign_up("Ana")
        watching = ana.spectate((await ana.invite_anyone()).match_id)
        async with ana.play() as session:
            await anext(session), await anext(watching)
            await ana.close()
            for updates in (session, watching):
                with pytest.raises(ClientError, match="has been closed"):
                    await asyncio.wait_for(anext(updates), 60)
