"""`pegboard conformance`, as its user meets it."""

import asyncio
import json
import socket
import subprocess
import sys

import pytest

from pegboard.client import ClientError
from pegboard.conformance import ALL_SCENARIOS, SCENARIOS
from pegboard.conformance.program import running
from tests.cli.kit import User
from tests.conformance import clients
from tests.engine.pages import page
from tests.processes import program

PRINTS_AND_PANICS = "print('panic: \\x1b[2Jno crib'); print('  at a frame\\n' * 40); exit(3)"


@pytest.fixture
def user(tmp_path):
    return User(tmp_path)


def test_a_client_that_crashes_is_shown_its_output_and_not_tried_again(user):
    said = user.run("conformance", "--", sys.executable, "-c", PRINTS_AND_PANICS, status=1).stdout
    assert said.count("FAIL") == 1
    assert "It exited with status 3. It made no call." in said
    assert "panic: ?[2Jno crib" in said
    assert f"Passed 0 of {len(SCENARIOS)}. The rest were not tried" in said


def test_sign_up_has_no_token_and_failing_it_does_not_end_the_run(user):
    script = "import os; print('has a token:', 'PEGBOARD_TOKEN' in os.environ)"
    words = "conformance", "--json", "--only", "sign-up", "--only", "join-match"
    report = json.loads(user.run(*words, "--", sys.executable, "-c", script, status=1).stdout)
    outputs = [scenario["fault"]["output"] for scenario in report["scenarios"]]
    assert outputs == [["has a token: False"], ["has a token: True"]]


def test_a_client_in_this_folder_is_pointed_out(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "client.rb").touch()
    with pytest.raises(ClientError, match=r"write \..client\.rb"), running(["client.rb"], {}):
        pass


def test_one_scenario_is_reported_in_json(user):
    command = program("pegboard"), "bot", "random"
    report = json.loads(user.run("conformance", "--json", "--only", "go", "--", *command).stdout)
    go = {"scenario": "go", "passed": True, "fault": None}
    assert report == {"passed": True, "scenarios": [go], "untried": []}


async def test_a_scenario_is_served_to_a_client_that_is_started_by_hand(user):
    words = "conformance", "--serve", "muggins", "--port", "0", "--json"
    serving = await asyncio.create_subprocess_exec(
        program("pegboard"), *words, stdout=subprocess.PIPE, env=user.environment()
    )
    settings = json.loads(await serving.stdout.readline())
    playing = asyncio.create_task(clients.ClaimsInsteadOfCalling(settings).run())
    report, _ = await serving.communicate()
    playing.cancel()
    assert serving.returncode == 1
    assert "WRONG_ACTION" in json.loads(report)["scenarios"][0]["fault"]["got"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("words", "sentence"),
    [
        ([], "Say what starts your client"),
        (["--only", "nobs", "--", "true"], "There is no scenario 'nobs'. Choose from: deal, go,"),
        (["--", "./no-such-bot"], "./no-such-bot cannot be run"),
        (["--serve", "go", "--", "true"], "--serve takes one scenario and no command"),
        (["--patience", "nan", "--", "true"], "above 0"),
    ],
)
def test_a_mistake_gets_a_sentence(user, words, sentence):
    assert sentence in user.run("conformance", *words, status=1).stderr


@pytest.mark.slow
def test_a_port_in_use_is_named(user):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        refused = user.run("conformance", "--serve", "go", "--port", port, status=1)
    assert f"Cannot listen on 127.0.0.1:{port}" in refused.stderr


def test_the_manual_lists_every_scenario():
    assert all(
        f"| `{name}` | {what} |" in page("conformance.md") for name, what in ALL_SCENARIOS.items()
    )


POST = """
import os, sys, time, urllib.request as http
url = os.environ["PEGBOARD_HTTP_URL"] + "/pegboard.v1.PlayService/" + sys.argv[1]
try:
    http.urlopen(http.Request(url, sys.argv[3].encode(), {"content-type": sys.argv[2]})).read()
finally:
    time.sleep(100)
"""


@pytest.mark.parametrize(
    ("request_", "cause"),
    [
        (("Act", "application/json", '{"action": {"play": {"cards": []}}}'), '"cards"'),
        (("Watch", "application/json", "{}"), "application/connect+json"),
        (("Watch", "application/connect+json", "{}"), "its length in four bytes"),
    ],
)
def test_a_request_that_cannot_be_read_is_not_taken_for_silence(user, request_, cause):
    words = "conformance", "--only", "deal", "--", sys.executable, "-c", POST, *request_
    said = " ".join(user.run(*words, status=1).stdout.split())
    assert f"Its {request_[0]}, sent as {request_[1]}, could not be read" in said
    assert cause in said
