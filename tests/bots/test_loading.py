import sys
from pathlib import Path

import pytest

from pegboard.bots import BotError, Expert, Steady, load_bot


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(sys, "path", list(sys.path))


def write(name, *lines):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(["from pegboard.bots import Bot, Steady", *lines]))
    return name


def complaint(spec):
    with pytest.raises(BotError) as raised:
        load_bot(spec)
    return str(raised.value)


def test_a_house_bot_is_found_by_name_in_any_case():
    assert (load_bot("steady"), load_bot("Expert")) == (Steady, Expert)


def test_an_unknown_name_is_told_the_known_ones():
    assert "Name one of random, greedy, steady, expert, a Python file" in complaint("stedy")


def test_a_files_own_bot_is_found_among_those_it_imports_and_its_abstract_bases():
    write("mine.py", "class Base(Bot): pass", "class Mine(Steady): pass", "Alias = Mine")
    assert load_bot("mine.py").__name__ == "Mine"


def test_a_file_with_several_bots_needs_one_named():
    write("two.py", "class Bold(Steady): pass", "class Shy(Steady): pass")
    assert "several bots: Bold, Shy. Choose one, as in two.py:Bold." in complaint("two.py")
    assert load_bot("two.py:Shy").__name__ == "Shy"
    assert "two.py has no class called Sly" in complaint("two.py:Sly")


def test_a_module_is_looked_for_in_the_working_folder():
    write("a_module_of_bots.py", "class Mine(Steady): pass")
    assert load_bot("a_module_of_bots:Mine").__name__ == "Mine"
    assert "Importing no_such_module raised ModuleNotFoundError" in complaint("no_such_module:A")


def test_files_of_one_name_stay_apart_and_each_loads_once():
    ana, ivo = (write(f"{who}/bot.py", f"class {who}(Steady): pass") for who in ("Ana", "Ivo"))
    assert (load_bot(ana).__name__, load_bot(ivo).__name__) == ("Ana", "Ivo")
    assert load_bot(ana) is load_bot(f"./{ana}")


def test_with_a_dot_each_bot_gets_its_own_neighbour_even_if_python_has_one_of_that_name():
    for who in ("Ana", "Ivo"):
        write(f"{who}/random.py", f"MOTTO = '{who}'")
        write(f"{who}/bot.py", "from .random import MOTTO", "class A(Steady): motto = MOTTO")
    assert [load_bot(f"{who}/bot.py").motto for who in ("Ana", "Ivo")] == ["Ana", "Ivo"]


@pytest.mark.parametrize("spec", ["weighing_bot.py", "weighing_bot:Mine"])
def test_a_fault_in_a_neighbour_is_reported_there_and_not_in_a_library(spec):
    write("no_weights.py", "import json", "json.loads('')")
    write("weighing_bot.py", "import no_weights")
    fault, callers = complaint(spec).splitlines()
    assert fault.startswith("no_weights.py, line 3: ")
    assert "raised JSONDecodeError" in fault
    assert callers == "Called from weighing_bot.py, line 2."


def test_a_file_can_import_its_neighbour():
    write("club/a_neighbours_motto.py", "MOTTO = 'fifteen two'")
    write("club/bot.py", "from a_neighbours_motto import MOTTO", "class A(Steady): motto = MOTTO")
    assert load_bot("club/bot.py").motto == "fifteen two"


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("def broken(:", "bot.py, line 2: invalid syntax"),
        ("1 / 0", "bot.py, line 2: loading it raised ZeroDivisionError"),
        ("raise SystemExit(1)", "bot.py, line 2: loading it raised SystemExit"),
        ("class Plain: pass", "bot.py has no class that extends pegboard.bots.Bot."),
        ("class Idle(Bot): pass", "Idle needs a method called discard and one called play."),
    ],
)
def test_a_broken_file_says_what_is_wrong(line, message):
    assert message in complaint(write("bot.py", line))


def test_a_file_that_failed_loads_once_it_is_mended():
    complaint(write("bot.py", "1 / 0"))
    assert load_bot(write("bot.py", "class Mended(Steady): pass")).__name__ == "Mended"


def test_a_missing_file_and_one_that_is_not_python():
    assert complaint("gone.py") == "There is no file gone.py."
    assert "must end in .py" in complaint(write("bot.txt"))
