import json
import shlex
import signal
import subprocess

import pytest

from tests.arena.kit import (
    HANG,
    HANG_IN_C,
    arena_json,
    is_running,
    pegboard,
    started,
    wait_until,
    write_bot,
)
from tests.processes import clean_environment, program

pytestmark = pytest.mark.slow


def test_the_fixed_form_survives_a_bot_that_prints(tmp_path, server_address):
    write_bot(tmp_path / "bot.py", top="print('{')", play="os.write(1, b'{\"games\": 0}\\n')")
    form = "bot.py", "random", "--games", 5, "--seed", 3
    here = arena_json(*form, folder=tmp_path)
    there = arena_json(*form, "--server", server_address, folder=tmp_path)
    assert here["games"] == sum(here["wins"]) == 5
    assert (here["wins"], here["digest"]) == (there["wins"], there["digest"])


def test_the_usual_server_is_used_only_to_meet_an_online_bot(tmp_path, server_address):
    def arena(*bots, server):
        words = program("pegboard"), "arena", *bots, "--games", "1", "--jobs", "1"
        environment = clean_environment(PEGBOARD_HOME=str(tmp_path), PEGBOARD_SERVER=server)
        return subprocess.run(words, env=environment, capture_output=True, check=False).returncode

    assert arena("random", "@greedy", server=server_address) == 0
    assert arena("random", "greedy", server="not an address") == 0


def test_a_forfeit_comes_with_the_command_that_repeats_it(tmp_path):
    write_bot(tmp_path / "my bot.py", play="assert view.count != 13, '\\x1b[2J'")
    form = "arena", "random", "my bot.py", "--games", 30, "--seed", 1, "--to", 61, "--jobs", 1
    report = pegboard(*form, folder=tmp_path).stdout
    assert "\x1b" not in report
    assert all(len(line) <= 80 for line in report.splitlines() if "To repeat" not in line)
    reason, _, command = report[report.index("my bot.py, line") :].partition("To repeat it: ")
    assert reason in pegboard(*shlex.split(command.splitlines()[0])[1:], folder=tmp_path).stdout


@pytest.mark.parametrize(
    ("words", "status", "verdict"),
    [
        ("greedy random", 0, "Passed: greedy leads"),
        ("random greedy", 3, "Failed: random does not lead by 100 Elo"),
        ("greedy random --games 2", 4, "Undecided"),
    ],
)
def test_a_sequential_test_sets_the_exit_status(tmp_path, words, status, verdict):
    form = "--sprt", "--elo1", 100, "--seed", 1, "--jobs", 1
    done = pegboard("arena", *words.split(), *form, folder=tmp_path)
    assert done.returncode == status
    assert verdict in done.stdout


def hanging_in_game(number, folder, hang):
    """It notes its process's id once it hangs."""
    note = "open('draft', 'w').write(str(os.getpid())); os.rename('draft', 'pid')"
    write_bot(
        folder / "bot.py",
        top="ended = []",
        play=f"if len(ended) == {number - 1}: {note}; exec({hang!r})",
        more="def game_ended(self, *_): ended.append(1)",
    )
    return "arena", "bot.py", "random", "--jobs", 1, "--move-time", 200, "--json"


@pytest.mark.parametrize(
    "how", [signal.SIGINT, pytest.param(signal.SIGTERM, marks=pytest.mark.slow)]
)
def test_ctrl_c_gives_the_result_so_far_and_leaves_no_process(tmp_path, how):
    with started(
        *hanging_in_game(4, tmp_path, HANG_IN_C), "--output", "out", folder=tmp_path
    ) as arena:
        wait_until((tmp_path / "pid").exists)
        games = tmp_path / "out" / "games.crib"
        wait_until(lambda: games.exists() and games.read_text().count("[Seed") == 3)
        arena.send_signal(how)
        output, errors = arena.communicate(timeout=100)
    assert (arena.returncode, errors) == (130, "Stopped early. This is the result so far.\n")
    assert json.loads(output)["games"] == 3
    assert json.loads((tmp_path / "out" / "result.json").read_text())["games"] == 3
    assert not is_running(int((tmp_path / "pid").read_text()))


def test_a_hanging_worker_ends_itself_if_the_arena_is_killed(tmp_path):
    with started(*hanging_in_game(1, tmp_path, HANG), folder=tmp_path) as arena:
        wait_until((tmp_path / "pid").exists)
        arena.kill()
    wait_until(lambda: not is_running(int((tmp_path / "pid").read_text())))


def test_a_competition_is_ranked_and_saved_in_a_new_folder(tmp_path):
    for name in ("ana", "ivo", "eva"):
        write_bot(tmp_path / "class" / f"{name}.py")
    (tmp_path / "class" / "max.py").write_text("print('hello')")
    (tmp_path / "results").mkdir()
    form = "arena", "class", "--competition", "--trust", "--games", 2, "--move-time", 10
    report = pegboard(*form, folder=tmp_path).stdout
    assert "6 games with independent deals" in report
    assert "max was skipped" in report
    assert (tmp_path / "results-2" / "ranking.csv").exists()


@pytest.mark.parametrize(
    ("words", "advice"),
    [
        ("greedy stedy", "Name one of random, greedy, steady"),
        (".", "add --competition"),
        (". ana.py --competition", "A baseline is one of"),
        ("greedy random --trust", "settings of --competition"),
        ("--resume .", "has no run.json"),
        ("greedy random --elo1 5", "settings of --sprt"),
        ("greedy random --sprt --elo0 20", "elo0 must be below elo1"),
    ],
)
def test_a_mistake_gets_a_sentence(tmp_path, words, advice):
    done = pegboard("arena", *words.split(), folder=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert advice in done.stderr
