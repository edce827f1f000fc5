import asyncio
import re
import signal
import subprocess
import time
from dataclasses import replace

import pytest

from pegboard.cli.load import report
from pegboard.cli.load.generator import open_generator
from pegboard.cli.load.measuring import Figures, ServerFigures, measure, percentile
from pegboard.server.transport.peer import Peer
from tests.processes import RedisProcess, ServerProcess, free_port, program
from tests.server.kit import Club
from tests.server.public.kit import PublicClub

QUICKLY = "load", "--games", "3", "--pace", "0.01", "--seconds", "3"

EASY = Figures(
    games=200,
    pace=4,
    seconds=30,
    moves=1600,
    games_ended=13,
    median=0.002,
    p99=0.01,
    refusals={},
    connections_lost=0,
    bits_a_second=400_000,
    server=ServerFigures(cores=0.1, memory_bytes=120e6, workers=1),
    own_cores=0.05,
    own_lateness=0.001,
)


def using(cores, workers=1):
    return ServerFigures(cores, 120e6, workers)


@pytest.fixture
def redis(tmp_path):
    with RedisProcess(tmp_path) as redis:
        yield redis


@pytest.fixture
async def club(tmp_path):
    async with Club(str(tmp_path / "games.sqlite")) as club:
        await club.open_server()
        yield club


def eventually(condition):
    while not condition():
        time.sleep(0.02)


def guests_in(redis):
    return len(redis.command("KEYS", "*token/*"))


def test_a_host_sizes_their_machine_and_never_the_server_that_they_usually_play_on(new_user):
    printed = new_user(server=f"127.0.0.1:{free_port()}").run(*QUICKLY).stdout
    assert printed.startswith("3 games on 6 connections, at 0.01 s a move, for")
    assert re.search(r"median [\d.]+ ms, 99th percentile [\d.]+ ms", printed)
    assert re.search(r"The server +\d+% of a core and \d+ MB", printed)


def test_a_named_server_is_measured_by_its_metrics_and_left_without_guests(user, tmp_path, redis):
    port = free_port()
    flags = "--sign-up-code", "muggins", "--metrics-port", str(port)
    with ServerProcess(tmp_path, redis.url, *flags) as server:
        there = *QUICKLY, "--server", server.address
        assert "give --sign-up-code" in user.refused(*there)
        found = user.json(
            *there, "--sign-up-code", "muggins", "--metrics", f"http://127.0.0.1:{port}/metrics"
        )
        eventually(lambda: guests_in(redis) == 0)
    assert found["moves"] > 0
    assert 0 < found["median_ms"] <= found["p99_ms"]
    assert (found["refusals"], found["connections_lost"]) == ({}, 0)
    assert found["server"]["memory_mb"] > 10


def test_ctrl_c_takes_the_guests_away_too(user, tmp_path, redis):
    with ServerProcess(tmp_path, redis.url) as server:
        running = user.start("load", "--games", "3", "--server", server.address)
        eventually(lambda: guests_in(redis) == 6)
        assert running.stop(signal.SIGINT) == 130
        eventually(lambda: guests_in(redis) == 0)


async def test_games_begin_at_different_stages_and_are_replaced_as_they_end(club):
    async with open_generator(club.servers[0].address, pace=60) as generator:
        await generator.grow(5, head_start=60)
        player = await club.client()
        first = [await player.get_match(match.id) async for match in player.watchable()]
        assert len({update.view.deal_number for update in first}) >= 3

        await generator.games[0].hurry(300)
        assert generator.shared.tally.games_ended >= 1
        assert len(generator.shared.tally.delays) >= 299


async def test_a_lost_connection_is_counted_once_and_its_game_goes_on(tmp_path):
    with ServerProcess(tmp_path) as server:
        async with open_generator(server.address, pace=60) as generator:
            await generator.grow(1)
            server.kill()
            await asyncio.to_thread(server.start)
            await generator.hurry(10)
            assert generator.shared.tally.connections_lost == 2


async def test_a_server_that_has_stopped_taking_moves_does_not_look_quick(club, monkeypatch):
    async with open_generator(club.servers[0].address, pace=0.01) as generator:
        await generator.grow(1)
        monkeypatch.setattr(club.servers[0].store, "append", lambda *_: asyncio.Event().wait())
        figures = await measure(generator, 0.3, None)
    assert figures.p99 > 0.25


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["--metrics", "http://127.0.0.1:1/"], "name with --server"),
        (["--server", "127.0.0.1:{port}", "--store", "x"], "has a store already"),
        (["--server", "127.0.0.1:{port}", "--metrics", "file:///x"], "takes a URL"),
        (["--server", "127.0.0.1:{port}", "--metrics", "http://127.0.0.1:{port}"], "No metrics at"),
        (["--server", "127.0.0.1:{port}"], "No server answers"),
    ],
)
def test_a_mistake_is_named(user, words, cause):
    port = free_port()
    assert cause in user.refused("load", *[word.format(port=port) for word in words])


@pytest.mark.slow
def test_both_ends_raise_a_low_limit_on_open_files_and_a_hard_one_is_explained(user, tmp_path):
    def under(limit, *command):
        return ["sh", "-c", f'ulimit {limit} && exec "$@"', "sh", *command]

    def load(limit, *words):
        command = under(limit, program("pegboard"), "load", "--games", "40", "--seconds", "1")
        return subprocess.run(
            [*command, *words], env=user.environment(), capture_output=True, text=True, timeout=120
        )

    assert "40 games need 208 open files, and this system allows 64" in load("-n 64").stderr

    flags = (
        "--port",
        "0",
        "--no-http",
        "--stop-when-input-ends",
        "--store",
        tmp_path / "games.sqlite",
    )
    with subprocess.Popen(
        under("-Sn 64", program("pegboard-server"), *flags),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=user.environment(),
        text=True,
    ) as server:
        done = load("-Sn 64", "--server", server.stdout.readline().split()[-1])
        server.communicate()
    assert done.stdout.startswith("40 games on 80 connections"), done.stderr


@pytest.mark.parametrize("limit", ["address_streams", "address_sign_ups_an_hour"])
async def test_a_limit_is_explained_with_the_flag_that_lifts_it(user, tmp_path, monkeypatch, limit):
    monkeypatch.setattr(Peer, "address", lambda *_: "another machine")
    async with PublicClub(str(tmp_path / "games.sqlite")) as club:
        server = await club.open_public({limit: 4})
        sentence = await asyncio.to_thread(user.refused, *QUICKLY, "--server", server.address)
    assert f"--limit {limit.replace('_', '-')}=N" in sentence


@pytest.mark.parametrize(
    ("changes", "verdict", "words"),
    [
        ({}, "kept_up", "about 1,400"),
        ({"server": using(0.1, workers=4)}, "kept_up", "about 2,000"),
        ({"server": using(0.875)}, "kept_up", "plan on 160 games"),
        ({"server": None}, "kept_up", "Add --metrics"),
        ({"moves": 99}, "too_few_moves", "Too few moves"),
        ({"connections_lost": 1}, "faults", "did not hold 200 games"),
        ({"refusals": {"STORE_UNAVAILABLE": 1}}, "faults", "did not hold"),
        ({"p99": 1}, "slow", "CPU to spare"),
        ({"p99": 1, "server": using(0.98), "own_cores": 0.95}, "slow", "out of CPU"),
        ({"p99": 1, "own_cores": 0.95}, "generator_too_slow", "This program could not keep up"),
        ({"p99": 1, "own_lateness": 0.6}, "generator_too_slow", "This program could not keep up"),
    ],
)
def test_the_figures_are_put_in_plain_words(changes, verdict, words):
    figures = replace(EASY, **changes)
    assert report.as_json(figures)["verdict"] == verdict
    assert words in report.meaning(figures)


def test_a_percentile_is_a_value_that_so_many_in_a_hundred_do_not_exceed():
    assert [percentile(range(1, 201), percent) for percent in (50, 99)] == [100, 198]
    assert (percentile([7], 99), percentile([], 99)) == (7, None)
