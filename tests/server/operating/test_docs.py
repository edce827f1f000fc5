"""The operator's guide works as it is printed, and docs/server.md agrees with the code."""

import re
import shlex
import subprocess
from contextlib import ExitStack
from dataclasses import asdict

import pytest

from pegboard.server.common.policy import Limits
from tests.engine.pages import examples, page
from tests.processes import REPOSITORY, WebServerProcess, clean_environment, program


def test_the_manual_gives_every_limit_with_its_default():
    rows = re.findall(r"(?m)^\| `([a-z-]+)` \| ([\d,]+) \|", page("server.md"))
    listed = {name.replace("-", "_"): int(default.replace(",", "")) for name, default in rows}
    assert listed == asdict(Limits())


def test_the_manual_gives_every_event_that_the_server_logs():
    source = "".join(file.read_text("utf-8") for file in (REPOSITORY / "server").rglob("*.py"))
    events = set(re.findall(r'\blog\.(?:info|warning|error)\(\s*"(\w+)"', source))
    assert "match_ended" in events
    assert [event for event in events if f"`{event}`" not in page("server.md")] == []


@pytest.mark.slow
def test_an_operator_follows_the_guide(tmp_path):
    def run(name, *words):
        env = clean_environment(PEGBOARD_HOME=str(tmp_path / "home"), no_proxy="*")
        done = subprocess.run(
            [program(name), *words], cwd=tmp_path, env=env, capture_output=True, text=True
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    lines = "".join(examples(page("guides/operator.md"), "sh")).splitlines()
    # Installing and `pegboard load` have tests of their own.
    lines = [line for line in lines if re.match("curl|pegboard(?! load)", line)]
    server, code, printed = None, "", ""
    with ExitStack() as running:
        for line in lines:
            if line.startswith("pegboard-server --host 0.0.0.0 --store"):  # here, on loopback
                running.close()
                before, server = server, WebServerProcess(tmp_path, tmp_path / line.split()[-1])
                server.port = before.port if before else server.port
                running.enter_context(server)
                if not before:
                    run("pegboard", "account", "sign-up", "Rude", "--server", server.address)
                continue
            line = line.replace("http://localhost:50052", server.url).replace("CODE", code)
            printed += run(*shlex.split(line.replace("localhost", server.address)))
            code = re.search(r"pegboard sign-in (\S+)", printed)[1]

    assert server.store.endswith("restored.sqlite")
    assert "Restored 2 players" in printed
    assert "Robin is banned.\nRobin may play again." in printed
