from pathlib import Path

import pytest

from pegboard.arena import ArenaError, run_arena
from pegboard.arena.entrants import enter
from tests.arena.kit import write_bot


@pytest.fixture(autouse=True)
def two_versions(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for version in ("old", "new"):
        write_bot(f"{version}/mine/bot.py")


@pytest.mark.parametrize(
    ("typed", "names"),
    [
        ("old/mine steady", "mine steady"),
        ("old/mine new/mine", "old/mine new/mine"),
        ("old/mine/bot.py new/mine/bot.py", "old/mine/bot.py new/mine/bot.py"),
        ("new/mine new/mine,depth=2", "mine mine,depth=2"),
        ("was=old/mine new/mine", "was mine"),
    ],
)
def test_two_versions_of_a_bot_are_named_by_what_differs(typed, names):
    assert [entrant.name for entrant in enter(typed.split())] == names.split()


def test_a_script_in_another_language_is_told_of_cmd_before_anything_is_started():
    Path("bot.js").touch()
    with pytest.raises(ArenaError, match=r"bot\.js is not a Python file.* in quotes: cmd:"):
        enter(["cmd:node", "bot.js", "random"])


def test_a_script_that_is_not_executable_is_told_of_its_interpreter():
    Path("bot.js").touch()
    with pytest.raises(ArenaError, match="put its interpreter first"):
        run_arena("cmd:./bot.js", "random", jobs=1)


def test_parameters_for_a_program_are_not_silently_dropped():
    Path("new/mine/command.txt").write_text("node bot.js")
    with pytest.raises(ArenaError, match=r"Put its arguments in its command\.txt"):
        enter(["new/mine,depth=2"])
