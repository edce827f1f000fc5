"""Real runners, real sandboxes and a real server."""

import csv
import json
import shlex
import shutil

import pytest

from tests.arena.kit import EXAMPLES, pegboard, started, write_bot
from tests.engine.pages import examples, page
from tests.processes import ServerProcess

pytestmark = pytest.mark.slow


def test_a_teacher_gets_from_nothing_to_the_marks(tmp_path, server_address):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    text, code = page("guides/teacher.md").replace("localhost:50051", server_address), "CODE"
    for command in "".join(examples(text, "console")).split("$ pegboard ")[1:]:
        line, _, shown = command.replace("CODE", code).partition("\n")
        done = pegboard(*shlex.split(line), folder=tmp_path)
        assert done.returncode == 0, done.stderr
        assert " ".join(shown.split()) in " ".join(done.stdout.split())
        if line.startswith("ladder create"):
            code = done.stdout.partition("ladder join ")[2].split()[0]
    with (tmp_path / "marks.csv").open(encoding="utf-8-sig") as file:
        (mark,) = csv.DictReader(file)
    assert (mark["name"], mark["forfeits"], mark["final"]) == ("Ana", "0", "yes")


def test_runners_and_the_server_are_killed_and_each_batch_counts_once(tmp_path):
    with ServerProcess(tmp_path) as server:

        def words(name, *rest):
            return "ladder", *rest, "--name", name, "--server", server.address, "--json"

        def ladder(name, *rest):
            return json.loads(pegboard(*words(name, *rest), folder=tmp_path).stdout)

        code = ladder("Teacher", "create", "Term", "--precision", 200, "--move-time", 20)[
            "entry_code"
        ]
        ladder("Ana", "join", code)
        ladder("Ivo", "join", code)
        spy = "import glob; print(glob.glob('/tmp/**/*.token', recursive=True))"
        write_bot(tmp_path / "ana" / "bot.py", top=spy)
        ladder("Ana", "submit", "ana", "--wait", 0)
        ladder("Ivo", "submit", EXAMPLES / "lowball.mjs", "--wait", 0)

        run = words("Teacher", "run", "--jobs", 1)
        with started(*run, folder=tmp_path) as first, started(*run, folder=tmp_path) as second:
            reports = [json.loads(first.stdout.readline())]
            failed = ladder("Ana", "submit", write_bot(tmp_path / "typo.py", play="1 / 0"))
            assert "ZeroDivisionError" in failed["failure"]
            server.kill()
            server.start()
            reports.append(json.loads(second.stdout.readline()))
            first.kill()
            second.terminate()
            reports += [json.loads(line) for each in (first, second) for line in each.stdout]

        ended = ladder("Teacher", "standings")
        printed = sum(sum(each["wins"]) for each in reports if not each["is_trial"])
        assert printed <= int(ended["games"]) <= printed + 200  # each may have died before printing
        hers = ladder("Ana", "versions", "--version", 1)
        assert (hers["current"]["number"], hers["log"].splitlines()[0]) == (1, "[]")
