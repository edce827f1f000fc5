import os
import subprocess
from pathlib import Path

import pytest

from pegboard.arena import ArenaError, Interrupted, run_arena
from tests.arena.kit import write_bot, write_program
from tests.processes import clean_environment, program


@pytest.fixture(autouse=True)
def own_path(monkeypatch):
    monkeypatch.syspath_prepend("nowhere")  # so that the bots' folders leave it afterwards


def test_the_same_games_are_played_here_in_the_bots_folder_with_no_time_limit(tmp_path):
    note = "open('pid', 'w').write(str(os.getpid()))"
    write_bot(tmp_path / "mine" / "bot.py", top=note, play="os.stat('pid')")
    before, form = Path.cwd(), {"games": 3, "seed": 1, "jobs": 1}
    usual = run_arena("greedy", tmp_path / "mine", **form)
    debugged = run_arena("greedy", tmp_path / "mine", **form, debug="mine", move_time=1e-9)
    assert (debugged.digest, debugged.faults) == (usual.digest, ())
    assert int((tmp_path / "mine" / "pid").read_text()) == os.getpid()
    assert Path.cwd() == before


def test_a_program_is_given_all_the_time_that_it_wants(tmp_path):
    dawdle = "'ready' in prompt and __import__('time').sleep(0.2)"
    slow = f"slow={write_program(tmp_path / 'slow.py', before=dawdle)}"
    assert not run_arena(slow, "random", games=1, move_time=0.01, debug="slow").faults


def test_an_exception_shows_its_whole_traceback_and_forfeits_as_usual(tmp_path, capsys):
    bot = write_bot(tmp_path / "bot.py", play="1 / 0")
    assert run_arena(bot, "random", games=1, debug="bot").standings[0].forfeits == 1
    assert f'File "{bot}", line 9, in play' in capsys.readouterr().err


def test_ctrl_c_shows_where_the_bot_was_and_keeps_the_games_so_far(tmp_path, capsys):
    bot = write_bot(
        tmp_path / "bot.py",
        top="import signal; ended = []",
        play="ended and signal.raise_signal(signal.SIGINT)",
        more="def game_ended(self, *_): ended.append(1)",
    )
    with pytest.raises(Interrupted) as stopped:
        run_arena(bot, "random", games=5, debug="bot")
    assert stopped.value.result.games == 1
    assert f'File "{bot}", line 9, in play' in capsys.readouterr().err


def test_a_breakpoint_says_what_it_needs_and_then_works(tmp_path):
    write_bot(tmp_path / "bot.py", discard="breakpoint()")

    def arena(*more, typed=""):
        words = program("pegboard"), "arena", "bot.py", "random", "--games", "2", "--jobs", "1"
        how = {"cwd": tmp_path, "env": clean_environment(), "text": True, "capture_output": True}
        return subprocess.run([*words, *more], input=typed, check=False, **how)

    report = arena().stdout
    assert "bot.py, line 6: Mine.discard raised RuntimeError: breakpoint() has no" in report
    assert "Every game was forfeited" in report
    assert "Mean spread" not in report
    debugged = arena(*report.split("To debug it, add: ")[1].split(), typed="len(view.hand)\nq\n")
    assert "(Pdb) 6\n" in debugged.stdout
    assert debugged.returncode == 130


@pytest.mark.parametrize(
    ("options", "advice"),
    [
        ({"debug": "stedy"}, "Debug one of: greedy, random"),
        ({"debug": "greedy", "server": "localhost:1"}, "leave out --server"),
    ],
)
def test_a_mistake_gets_a_sentence(options, advice):
    with pytest.raises(ArenaError, match=advice):
        run_arena("greedy", "random", **options)
