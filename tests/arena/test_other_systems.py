"""What Linux allows and Windows does not."""

import os
import subprocess
import sys

from pegboard._processes import start_group
from pegboard.arena.entrants import Entrant
from pegboard.arena.results.saving import Saver


def test_an_entrants_folder_has_a_name_that_windows_takes(tmp_path):
    saver = Saver(tmp_path, is_competition=True)
    for name in ("Con", "aux.v2", "COM1", "Conrad", "why?", "Jr."):
        saver.log_of(Entrant("steady", name=name))("hello")
    folders = {folder.name for folder in (tmp_path / "entrants").iterdir()}
    assert folders == {"_Con", "_aux.v2", "_COM1", "Conrad", "why_", "Jr_"}


def test_a_program_in_a_submissions_folder_is_started_by_its_full_path(tmp_path):
    script = tmp_path / ("bot.cmd" if sys.platform == "win32" else "bot")
    script.write_text("@echo %~f0" if sys.platform == "win32" else '#!/bin/sh\necho "$0"')
    script.chmod(0o700)
    pipes = {"stdin": subprocess.DEVNULL, "output": subprocess.PIPE}
    with start_group([f"./{script.name}"], env=os.environ, folder=tmp_path, **pipes) as program:
        assert program.stdout.read().decode().strip() == str(script)
