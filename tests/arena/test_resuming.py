import pytest

from pegboard.arena import ArenaError, resume, run_arena
from pegboard.arena.entrants import as_entrant
from pegboard.arena.results.fingerprint import fingerprint
from tests.arena.kit import arena_json, started, wait_until, write_bot

SAME = "games", "wins", "digest", "pairings", "faults", "evidence"


def test_a_run_that_was_killed_and_then_extended_is_as_an_unbroken_one(tmp_path):
    write_bot(tmp_path / "mine.py", play="assert view.count != 29")
    form = "mine.py", "random", "--seed", 1, "--jobs", 1, "--output"
    whole = arena_json(*form, "whole", "--games", 121, folder=tmp_path)
    outcomes = tmp_path / "broken" / "outcomes.jsonl"
    with started("arena", *form, "broken", "--games", 100, folder=tmp_path) as process:
        wait_until(lambda: outcomes.exists() and outcomes.read_text().count("\n") > 10)
        process.kill()
    for name in ("outcomes.jsonl", "games.crib"):
        with (tmp_path / "broken" / name).open("a") as file:
            file.write("half a line")

    assert arena_json("--resume", ".", folder=tmp_path / "broken")["games"] == 100
    resumed = arena_json("--resume", "broken", "--games", 121, folder=tmp_path)
    assert [resumed[key] for key in SAME] == [whole[key] for key in SAME]
    for name in ("games.crib", "entrants/mine/lost.crib", "ranking.csv", "plot.svg"):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_a_changed_entrant_is_noticed_and_nothing_is_lost(tmp_path):
    mine = write_bot(tmp_path / "mine.py")
    first = run_arena(mine, "random", games=4, jobs=1, output=tmp_path / "out")
    write_bot(mine, play="pass")
    with pytest.raises(ArenaError, match="mine has changed"):
        resume(tmp_path / "out", games=6)
    write_bot(mine)
    assert resume(tmp_path / "out", jobs=1).digest == first.digest


def test_a_damaged_run_is_refused_and_its_records_stay(tmp_path):
    run_arena("greedy", "random", games=2, jobs=1, output=tmp_path)
    records = (tmp_path / "games.crib").read_bytes()
    for name, old, new, cause in [
        ("outcomes.jsonl", '"games.crib": ', '"games.crib": -', "damaged at line 1"),
        ("outcomes.jsonl", '"spread": ', '"spread": 1', "damaged at line 1"),
        ("run.json", '"move_time": 10', '"move_time": "10"', "has been changed"),
    ]:
        whole = (tmp_path / name).read_text()
        (tmp_path / name).write_text(whole.replace(old, new))
        with pytest.raises(ArenaError, match=cause):
            resume(tmp_path, jobs=1)
        (tmp_path / name).write_text(whole)
    assert (tmp_path / "games.crib").read_bytes() == records


@pytest.mark.slow
def test_so_is_a_change_in_a_file_that_it_imports(tmp_path):
    mine = write_bot(tmp_path / "mine.py", top="import tuning")
    (tmp_path / "tuning.py").write_text("RISK = 1")
    run_arena(mine, "random", games=2, jobs=1, output=tmp_path / "out")
    (tmp_path / "tuning.py").write_text("RISK = 2")
    with pytest.raises(ArenaError, match="mine has changed"):
        resume(tmp_path / "out", games=4)
    (tmp_path / "tuning.py").write_text("RISK = 1")
    assert resume(tmp_path / "out", games=4, jobs=1).games == 4


@pytest.mark.parametrize(
    ("source", "file", "text", "used"),
    [
        ("a/bot.py", "a/bot.py", "import tuning", "a/tuning.py"),
        ("a/bot.py:Mine", "a/bot.py", "def play():\n  from tuning import RISK", "a/tuning.py"),
        ("a/bot.py", "a/bot.py", "from . import tuning", "a/tuning.py"),
        ("a/bot.py", "a/bot.py", "from .lib.tuning import *", "a/lib/tuning.py"),
        ("a/bot.py", "a/bot.py", "import lib.tuning", "a/lib/__init__.py"),
        ("a/bot.py", "a/bot.py", "import between", "a/tuning.py"),
        ("a/bot.py", "a/bot.py", "importlib.import_module('tuning')", "a/tuning.py"),
        ("a/bot.py", "a/bot.py", "np.load('values.npy')", "values.npy"),
        ("a/bot.py", "a/bot.py", "torch.load(HERE / 'net.pt')", "a/net.pt"),
        ("a.bot:Mine", "a/bot.py", "from a import tuning", "a/tuning.py"),
        ("a.bot:Mine", "a/bot.py", "", "a/bot.py"),
        ("cmd:python a/bot.py", "a/bot.py", "import tuning", "a/tuning.py"),
        ("cmd:node a/bot.js", "a/bot.js", "const t = require('../tuning')", "tuning.js"),
        ("cmd:node a/bot.mjs", "a/bot.mjs", 'import { t } from "./tuning.mjs"', "a/tuning.mjs"),
    ],
)
def test_a_fingerprint_covers_what_a_bot_uses_and_no_more(
    tmp_path, monkeypatch, source, file, text, used
):
    def after_writing(name, text):
        (tmp_path / name).write_text(text)
        return fingerprint(as_entrant(source))

    monkeypatch.chdir(tmp_path)
    (tmp_path / "a" / "lib").mkdir(parents=True)
    (tmp_path / "a" / "between.py").write_text("import bot, tuning")
    (tmp_path / file).write_text(text)
    first = after_writing(used, "RISK = 1")
    assert after_writing("a/unused.py", "RISK = 2") == after_writing("a/log.txt", "hi") == first
    assert after_writing(used, "RISK = 2") != first


def test_it_follows_an_import_along_the_python_path(tmp_path, monkeypatch):
    mine = as_entrant(write_bot(tmp_path / "bots" / "mine.py", top="import numpy, my_tuning"))
    (tmp_path / "my_tuning.py").write_text("RISK = 1")
    monkeypatch.syspath_prepend(tmp_path)
    first = fingerprint(mine)
    (tmp_path / "my_tuning.py").write_text("RISK = 2")
    assert fingerprint(mine) != first
