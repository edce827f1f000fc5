"""The example bot, and so the library, over each transport, against a Python player."""

import asyncio
import subprocess

import pytest

from pegboard.client import Client
from pegboard.engine import Counting, MatchOptions, Rules
from pegboard.server.matches.streams import feed
from pegboard.v1 import event_pb2
from pegboard.v1.play_service_pb2 import PlayResponse
from tests.processes import REPOSITORY, WebServerProcess, clean_environment, free_port
from tests.relay import Relay
from tests.server.kit import Club, play_until
from tests.typescript.kit import EXAMPLE_BOT, example_bot, node

pytestmark = pytest.mark.slow

SHORT = MatchOptions(Rules(target=61))
FIELD_1000 = b"\xc2\x3e\x03new"


@pytest.fixture(params=["grpc", "http"])
def transport(request):
    return request.param


def second_deal(update):
    return update.view and update.view.deal_number == 2


async def test_it_plays_every_counting_at_once_through_a_kill_and_a_restart(transport, tmp_path):
    with WebServerProcess(tmp_path) as server:
        async with Client(server.address) as ana, Client(server.address) as lowball:
            await ana.sign_up("Ana")
            await lowball.sign_up("Lowball", is_bot=True)
            address = server.url if transport == "http" else server.address
            async with example_bot(address, lowball.token) as says, ana.play() as session:
                invitations = [
                    await ana.challenge("Lowball", MatchOptions(Rules(counting=counting)))
                    for counting in Counting
                ]
                update = await play_until(session, lambda u: second_deal(u) and not u.prompt)
                server.kill()
                await says("Reconnecting")
                await asyncio.to_thread(server.start)
                for _ in invitations:
                    update = await play_until(session)
                    assert max(update.view.scores) == 121
                for _ in invitations:
                    await says("Won", "Lost")

            for invitation in invitations:
                whole = await ana.get_match(invitation.match_id, with_events=True)
                assert len(whole.message.match.seats[1].randomness) == 16
                # Both count truly, so nobody pegs for the other's mistake.
                assert {event.scored.reason for event in whole.message.events}.isdisjoint(
                    {event_pb2.SCORE_REASON_OVERCLAIM, event_pb2.SCORE_REASON_OVERCALL}
                )


@pytest.fixture
async def table(transport, tmp_path, monkeypatch):
    """Ana's client and session, the bot's relay, and a function that waits for its output."""
    monkeypatch.setattr(feed, "HEARTBEAT_SECONDS", 0.3)
    async with Club(str(tmp_path / "games.sqlite")) as club:
        server = await club.open_server()
        port = (
            server.open_http("127.0.0.1", 0)
            if transport == "http"
            else server.address.split(":")[1]
        )
        ana, lowball = await club.player("Ana", patience=60), await club.player("Lowball")
        async with Relay(int(port)) as relay:
            address = f"http://{relay.address}" if transport == "http" else relay.address
            async with example_bot(address, lowball.token) as says:
                await says("Connected")
                yield ana, await club.session(ana), relay, says


async def test_it_takes_silence_for_a_dead_stream_and_receives_what_it_missed(table):
    ana, session, relay, says = table
    relay.stall()
    await ana.challenge("Lowball", SHORT)
    await says("Reconnecting")
    await play_until(session)
    await says("Won", "Lost")


async def test_it_plays_on_when_the_connection_dies_between_an_action_and_its_answer(table):
    ana, session, relay, says = table
    await ana.challenge("Lowball", SHORT)
    while not (await play_until(session, lambda update: not update.prompt)).result:
        relay.lose_next_reply()
    await says("Won", "Lost")
    assert relay.connections > 3


async def test_it_passes_over_fields_events_and_notices_that_it_has_never_seen(table, monkeypatch):
    ana, session, _, says = table
    news = feed.Feed.next_response

    async def from_a_later_version(self):
        notices = (response := PlayResponse.FromString(await news(self))).notices
        for update in (notice.update for notice in notices if notice.HasField("update")):
            update.MergeFromString(FIELD_1000)
            for event in update.events:
                if event.HasField("count_ended"):
                    event.ClearField("kind")
                    event.MergeFromString(FIELD_1000)
        notices.add().MergeFromString(FIELD_1000)
        return response

    monkeypatch.setattr(feed.Feed, "next_response", from_a_later_version)
    await ana.challenge("Lowball", SHORT)
    await play_until(session)
    await says("Won", "Lost")


def test_with_no_server_it_says_so_in_one_line(transport):
    address = f"{'http://' * (transport == 'http')}127.0.0.1:{free_port()}"
    environment = clean_environment(PEGBOARD_SERVER=address)
    ran = subprocess.run(node(EXAMPLE_BOT), cwd=REPOSITORY, env=environment, capture_output=True)
    assert ran.returncode == 1
    assert ran.stderr.decode().splitlines() == [
        f"No server answers at {address}. Start one with `pegboard-server`."
    ]
