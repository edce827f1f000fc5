import json
import socket

import pytest
import structlog

from pegboard.client import Client
from pegboard.engine import DECK, Clock
from pegboard.server.common.errors import refusal_for
from pegboard.server.common.metrics import REGISTRY
from pegboard.server.program.logging import LogFormat, LogLevel, set_up_logs
from tests.engine.pages import page
from tests.processes import WebServerProcess
from tests.server.kit import refusal, until
from tests.server.operating.kit import JSON_LOGS, Scrape, get, logged, metrics_url
from tests.server.program.test_main import run_server
from tests.server.wire import Duel, Stream, call


async def test_what_happens_is_counted_and_logged_by_id(tmp_path):
    flags = "--metrics-port", "0", "--limit", "address-sign-ups-an-hour=1", *JSON_LOGS
    with WebServerProcess(tmp_path, None, *flags) as server:
        url = metrics_url(server)
        async with Client(server.address) as ana, Client(server.address) as cedo:
            ana.me, cedo.me = await ana.sign_up("Ana"), await cedo.sign_up("Čedo")
            duel = await Duel.start(ana, cedo)
            await duel.move(3)
            stream = await Stream.open(ana)
            async with Client(server.url) as browser:
                await refusal(browser.get_player("Nobody"))
            await get(f"{server.url}/pegboard.v1.Nothing/Nobody")
            afar = (("x-forwarded-for", "192.0.2.1"),)
            await call(ana, "SignUp", headers=afar, name="Ivo", request_id="a" * 24)
            await refusal(call(ana, "SignUp", headers=afar, name="Eva", request_id="b" * 24))

            scrape = await Scrape.of(url)
            assert scrape.total("pegboard_open_streams", method="Play") == 1
            stream.call.cancel()

            async def is_closed():
                return not (await Scrape.of(url)).total("pegboard_open_streams")

            async def has_measured_lag():
                return (await Scrape.of(url)).total("pegboard_event_loop_lag_seconds_count")

            await until(is_closed)
            await until(has_measured_lag)

    assert scrape.total("pegboard_calls_total", method="SignUp", reason="OK") == 3
    assert scrape.total("pegboard_calls_total", reason="PLAYER_NOT_FOUND") == 1
    assert scrape.total("pegboard_limits_hit_total", limit="address-sign-ups-an-hour") == 1
    assert scrape.total("pegboard_moves_total") == 5  # two are ready, two discard, and one leads
    assert scrape.total("pegboard_matches_started_total") == 1
    assert scrape.total("pegboard_store_round_trip_seconds_bucket", le="+Inf") >= 5
    assert "Nobody" not in scrape.text and "192.0.2.1" not in scrape.text
    (started,) = logged(server, "match_started")
    assert started["players"] == [ana.me.id, cedo.me.id]


async def test_a_timeout_and_the_end_are_logged_once_each(club, ana, cedo, server_log):
    duel = await Duel.start(ana, cedo, clock=Clock(5))
    await club.pass_time(1)
    await duel.move(2)
    await club.pass_time(5)
    await until(lambda: any(line["event"] == "match_ended" for line in server_log))
    started, timed_out, ended = [line for line in server_log if "match" in line]
    assert started["match"] == timed_out["match"] == ended["match"]
    assert (timed_out["event"], timed_out["player"]) == ("timed_out", ana.me.id)
    assert (ended["ending"], ended["winner"]) == ("OUT_OF_TIME", cedo.me.id)


async def test_a_fault_is_logged_with_its_call_player_and_match(club, ana, server_log, monkeypatch):
    match = await ana.challenge((await ana.house_bots())[0].name)
    with monkeypatch.context() as broken:
        broken.setattr(club.servers[0].matches, "get", lambda _: 1 / 0)
        await refusal(call(ana, "GetMatch", match_id=match.match_id))
    faults = [line for line in server_log if line.get("method") == "GetMatch"]
    assert [(line["player"], line["match"]) for line in faults] == [(ana.me.id, match.match_id)]
    server_log.clear()


@pytest.fixture
def json_log(capsys, monkeypatch):
    before = structlog.get_config()
    monkeypatch.setattr("pegboard.server.common.errors.log", structlog.get_logger())
    yield lambda: set_up_logs(LogLevel.INFO, LogFormat.JSON)
    structlog.configure(**before)


def test_a_faults_own_words_cannot_show_a_card_a_token_or_a_secret(json_log, capsys):
    json_log()
    token, secret = f"peg_{'x' * 32}", bytes(range(30, 62))
    refusal_for(KeyError(DECK, token, secret, " ".join(map(str, DECK))))
    line = json.loads(capsys.readouterr().err)["exception"]
    assert line.startswith("KeyError")
    assert not any(shown in line for shown in (token, "0123456789", *map(str, DECK)))


def test_a_metrics_port_in_use_gets_a_sentence(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        done = run_server(tmp_path, "--port", "0", "--metrics-port", str(taken.getsockname()[1]))
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Cannot listen for metrics")


def test_every_metric_is_in_the_manual():
    ours = [each.name for each in REGISTRY.collect() if each.name.startswith("pegboard_")]
    assert "pegboard_moves" in ours
    assert [name for name in ours if f"`{name}" not in page("server.md")] == []
