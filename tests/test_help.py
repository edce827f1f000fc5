import pytest
import typer.main
from typer.main import get_command

from pegboard.cli.application import application
from pegboard.cli.main import COMMANDS, SUMMARIES
from pegboard.server.program.main import command as server


def words_of_every_command(command, *words):
    yield words
    for name, each in getattr(command, "commands", {}).items():
        yield from words_of_every_command(each, *words, name)


@pytest.mark.parametrize("app", [application(COMMANDS), server], ids=["pegboard", "server"])
def test_no_help_shows_a_type_beside_a_switch(app, capsys):
    program = get_command(app)
    for words in words_of_every_command(program):
        assert program.main([*words, "--help"], standalone_mode=False) == 0
        shown = capsys.readouterr().out
        assert "Usage:" in shown
        assert "bool" not in shown, words


def test_the_list_of_commands_says_what_each_ones_help_does():
    commands = typer.main.get_command(application(COMMANDS)).commands
    first = {name: " ".join(each.help.split("\n\n")[0].split()) for name, each in commands.items()}
    assert first == SUMMARIES
