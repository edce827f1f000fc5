"""The games with curl and with grpcurl in the docs, exactly as printed."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest

from tests.engine.pages import examples, page
from tests.processes import WebServerProcess, clean_environment, program

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with WebServerProcess(tmp_path_factory.mktemp("server")) as server:
        yield server


def section(name, heading):
    return page(name).partition(f"## {heading}\n")[2].partition("\n## ")[0]


def run_game_with(tool, text, server, folder):
    folders = [str(Path(program(name)).parent) for name in (tool, "jq")]
    environment = clean_environment(
        PEGBOARD_SERVER=server.address,
        PEGBOARD_HTTP_URL=server.url,
        PATH=os.pathsep.join([*folders, os.environ["PATH"]]),
        TMPDIR=str(folder),
    )
    ran = subprocess.run(
        ["bash", "-e", "-c", "".join(examples(text, "bash"))],
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        timeout=240,
    )
    assert ran.returncode == 0, ran.stdout
    return ran.stdout.splitlines()


def is_a_final_score(line):
    return re.fullmatch(r"\[(61,\d+|\d+,61)\]", line)


def test_curl_plays_a_game_and_reads_a_stream(server, tmp_path):
    game = section("guides/client-developer.md", "2. Play a game with curl")
    text = game + section("protocol.md", "Over HTTP")
    *answers, scores, streamed = run_game_with("curl", text, server, tmp_path)
    assert answers
    assert all("eventNumber" in json.loads(answer) for answer in answers)
    assert is_a_final_score(scores)
    assert "heartbeat" in json.loads(streamed)["notices"][0]


def test_grpcurl_plays_a_game_on_one_stream(server, tmp_path):
    text = section("protocol.md", "A game with grpcurl")
    (scores,) = run_game_with("grpcurl", text, server, tmp_path)
    assert is_a_final_score(scores)
