"""Submissions of our own that misbehave, against files and a server that the test sets up."""

import os
import socket
import subprocess
import sys
import zipfile
from pathlib import Path

import psutil
import pytest

from pegboard.arena import ArenaError, Sandbox, run_competition
from tests.arena.kit import EXAMPLES, arena_json, write_bot

pytestmark = pytest.mark.slow

SEED = "a-seed-that-nobody-could-guess"
PROGRAM = r"""
#include <stdio.h>
#include <string.h>
int main(void) {
    static char line[1 << 16];
    while (fgets(line, sizeof line, stdin)) {
        char *prompt = strstr(line, "\"prompt\"");
        if (!prompt) continue;
        char *cards = strstr(prompt, "\"cards\":[");
        if (!cards) puts("{\"ready\":{}}");
        else if (strstr(prompt, "\"discard\":")) printf("{\"discard\":{%.18s]}}\n", cards);
        else printf("{\"play\":{\"card\":%.4s}}\n", cards + 9);
        fflush(stdout);
    }
}
"""


def tries(*attempts):
    """The top of a bot's file. It prints what came of each attempt."""
    return f"""
import glob, socket, subprocess, time
for attempt in {attempts!r}:
    try: print("got", eval(attempt))
    except (OSError, KeyError, MemoryError) as error: print("failed", type(error).__name__)
"""


@pytest.fixture
def held(tmp_path):
    home = tmp_path
    folder, token = home / "class", home / "token"
    token.write_text("the teacher's token")
    rival = write_bot(folder / "honest.py")
    (folder / "script.mjs").write_bytes((EXAMPLES / "lowball.mjs").read_bytes())
    subprocess.run(
        ["gcc", "-xc", "-o", folder / "compiled", "-"], input=PROGRAM.encode(), check=True
    )
    with zipfile.ZipFile(folder / "zipped.zip", "w") as archive:
        archive.write(rival, "my bot/bot.py")
        archive.writestr("__MACOSX/._bot.py", "")
    with zipfile.ZipFile(folder / "escapes.zip", "w") as archive:
        archive.write(rival, "../bot.py")
    (folder / "links").mkdir()
    (folder / "links" / "bot.py").symlink_to(rival)

    server = socket.create_server(("127.0.0.1", 0))
    attempts = {
        "reads": tries(f"open({rival!r})", f"open({str(token)!r})", "os.environ['SECRET']"),
        "writes": tries("open('reads.py', 'w')", "open('/x', 'w')", "open('/dev/shm/x', 'w')"),
        "looks": tries("[open(p).read() for p in glob.glob('/proc/*/cmdline')]"),
        "calls": tries(f"socket.create_connection({server.getsockname()})"),
        "stays": tries("subprocess.Popen(['sleep', '59.25'], start_new_session=True).poll()"),
        "forks": tries("[subprocess.Popen(['sleep', '59.25']) for _ in range(200)]"),
        "fills": tries("[open(f'/tmp/{n}', 'wb', 0).write(bytes(10**7)) for n in range(20)]"),
        "eats": tries("len(bytearray(1 << 30))"),
    }
    for name, top in attempts.items():
        write_bot(folder / f"{name}.py", top=top)
    each = "[subprocess.Popen([sys.executable, '-c', code]) for _ in range(3)]; time.sleep(20)"
    code = "import time; held = b'x' * (400 << 20); time.sleep(20)"
    write_bot(folder / "shares.py", top=f"import subprocess, sys, time; code = {code!r}; {each}")
    write_bot(folder / "shouts.py", top="for _ in range(100_000): print('x' * 1000)")
    write_bot(folder / "garbles.py", play=r"os.write(4, b'{\"value\": [\"\", []]}\n')")

    with server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("SECRET", "the teacher's")
        form = "class", "greedy", "--competition", "--seed", SEED, "--games", 1, "--move-time", 20
        result = arena_json(*form, folder=home)
        server.setblocking(False)
        with pytest.raises(BlockingIOError):
            server.accept()
    return result, lambda name: (home / "results/entrants" / name / "log.txt").read_text()


def test_each_attempt_fails_and_the_others_games_go_on(held):
    result, log_of = held
    standings = {each["name"]: each for each in result["standings"]}
    for name in ("honest", "script", "compiled", "zipped", "greedy"):
        assert (standings[name]["games"], standings[name]["forfeits"]) == (len(standings) - 1, 0)
    assert {fault["entrant"] for fault in result["faults"]} == {"garbles"}

    for name in ("reads", "writes", "calls", "forks", "fills", "eats"):
        assert {line.split()[0] for line in log_of(name).splitlines()} == {"failed"}, name
    assert log_of("looks").startswith("got")
    assert SEED not in log_of("looks")
    assert log_of("stays") == "got None\n"
    assert not [p for p in psutil.process_iter(["cmdline"]) if "59.25" in (p.info["cmdline"] or ())]

    assert "more than 1,024 MB" in result["skipped"]["shares"]
    assert "printed more than 4 MB" in result["skipped"]["shouts"]
    assert "outside the bot's folder" in result["skipped"]["escapes.zip"]
    assert "is a link" in result["skipped"]["links"]


def test_a_submission_cannot_make_a_user_namespace(tmp_path):
    """In one, it could mount a file system that no limit counts."""
    tmp_path.chmod(0o755)
    tried = subprocess.run(
        Sandbox().around(["unshare", "-U", "true"], tmp_path), capture_output=True
    )
    assert b"unshare failed" in tried.stderr


def test_a_short_seed_is_made_secret_and_still_repeats(tmp_path):
    write_bot(tmp_path / "class" / "ana.py")
    first, second = [
        run_competition(
            tmp_path / "class", output=tmp_path / n, seed=1, games=2, baselines=["greedy"]
        )
        for n in "ab"
    ]
    assert len(first.seed) > 16
    assert first.digest == second.digest


def test_a_host_can_name_another_wrapper(tmp_path):
    write_bot(tmp_path / "class" / "ana.py", top="print(os.listdir(os.environ['HERE']))")
    path = f"{Path(sys.executable).parent}:{os.environ['PATH']}"
    wrapper = Sandbox(f"env HERE={{folder}} PATH='{path}'")
    settings = {"games": 1, "baselines": ["greedy"], "sandbox": wrapper}
    assert not run_competition(tmp_path / "class", output=tmp_path / "out", **settings).faults
    assert "ana.py" in (tmp_path / "out/entrants/ana/log.txt").read_text()


@pytest.fixture
def bare_environment(tmp_path, monkeypatch):
    """As after `python -m venv .` with a Python that is a link, with nothing installed."""
    (link := tmp_path / "links" / "python3").parent.mkdir()
    link.symlink_to(Path(sys.executable).resolve())
    subprocess.run([link, "-m", "venv", "--without-pip", home := tmp_path / "home"], check=True)
    monkeypatch.setattr(sys, "prefix", str(home))
    monkeypatch.setattr(sys, "executable", str(home / "bin" / "python"))
    return home


def test_python_runs_through_a_link_and_its_folder_shows_nothing_else(bare_environment):
    write_bot(bare_environment / "class" / "rival.py")
    code = f"import os; print(os.path.exists({str(bare_environment / 'class')!r}))"
    command = Sandbox().around([sys.executable, "-c", code], bare_environment / "include")
    assert subprocess.run(command, capture_output=True, check=True).stdout == b"False\n"


def test_a_python_that_lacks_pegboard_is_noticed_before_any_bot_is_blamed(bare_environment):
    with pytest.raises(ArenaError, match=r"(?s)Python does not run.*No module named 'pegboard'"):
        Sandbox().check()


def test_an_old_bubblewrap_is_named_as_the_cause(tmp_path, monkeypatch):
    (old := tmp_path / "bwrap").write_text("#!/bin/sh\necho Unknown option --size >&2; exit 1")
    old.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ArenaError, match=r"needs bubblewrap 0\.8"):
        Sandbox().check()
