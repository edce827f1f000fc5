"""Each command on the pages is run, and must print the lines that are shown under it."""

import shlex
import shutil
from contextlib import ExitStack

import pytest

from tests.arena.kit import EXAMPLES, pegboard, started, write_bot
from tests.engine.pages import examples, page, run_session


def follow(text, folder, address):
    text = text.replace("localhost:50051", address)
    for code in examples(text, "python"):
        (folder / code.split()[1]).write_text(code)  # its first line is its name
    commands = "".join(examples(text, "console")).split("$ pegboard ")[1:]
    assert commands
    with ExitStack() as running:
        for command in commands:
            line, _, shown = command.partition("\n")
            if line.startswith("bot "):
                bot = running.enter_context(started(*shlex.split(line), folder=folder))
                printed = bot.stderr.readline()
                assert "is online" in printed
            else:
                done = pegboard(*shlex.split(line), folder=folder)
                assert done.returncode == 0, done.stderr
                printed = done.stdout
            assert " ".join(shown.split()) in " ".join(printed.split())


@pytest.mark.slow
def test_a_newcomer_gets_from_nothing_to_a_bot_online(tmp_path, server_address):
    follow(page("guides/bot-author.md"), tmp_path, server_address)


def test_the_arena_from_python():
    run_session(page("arena.md"))


@pytest.mark.slow
def test_the_arenas_commands(tmp_path, server_address):
    shutil.copytree(EXAMPLES, tmp_path / "examples")
    for name in ("ana", "ivo"):
        write_bot(tmp_path / "submissions" / f"{name}.py")
    follow(page("arena.md"), tmp_path, server_address)
