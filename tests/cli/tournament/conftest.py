import io
import json
import os
import shlex
from contextlib import redirect_stdout
from itertools import count
from unittest.mock import patch

import pytest
import typer

from pegboard.cli.commands.club import club
from pegboard.cli.commands.sign_in import sign_in
from pegboard.cli.commands.tournament import tournament
from pegboard.cli.errors import sentence_for

_numbers = count(1)


class Typist:
    """Types a user's commands in this process, which is many times faster than starting one."""

    def __init__(self, user):
        self.user = user
        self.app = typer.Typer()
        self.app.add_typer(tournament, name="tournament")
        self.app.add_typer(club, name="club")
        self.app.command()(sign_in)

    def __call__(self, line):
        """What it printed, with every run of spaces and line breaks as one space."""
        words = shlex.split(line if line.startswith(("sign-in", "club ")) else f"tournament {line}")
        with (
            patch.dict(os.environ, self.user.environment(), clear=True),
            redirect_stdout(io.StringIO()) as printed,
        ):
            self.app(words, standalone_mode=False)
        return " ".join(printed.getvalue().split())

    def json(self, line):
        return json.loads(self(f"{line} --json"))

    def refused(self, line):
        with pytest.raises(Exception) as raised:  # any that has a sentence will do
            self(line)
        assert sentence_for(raised.value), raised.value
        return sentence_for(raised.value)


@pytest.fixture
def new_typist(new_user, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def make(server=None):
        user = new_user(server)
        user.settings["LOGNAME"] = f"user{next(_numbers)}"
        return Typist(user)

    return make


@pytest.fixture
def organiser(new_typist, server_address):
    return new_typist(server_address)


@pytest.fixture
def evening(organiser, tmp_path):
    """Round 1 with real cards: Ana Horvat and Čedo at table 1, Anamarija and Bo at table 2."""
    (tmp_path / "club.csv").write_text("Ana Horvat\nČedo Babić\nAnamarija Kos\nBo Kos\n", "utf-8")
    for line in ("create Tuesday --over-the-board", "import club.csv", "start"):
        organiser(line)
    organiser("pair-again ana cedo anam bo")
    return organiser
