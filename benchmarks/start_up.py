"""The CPU time of short `pegboard` commands, which is mostly imports, beside 0.1.0's."""

import os
import subprocess
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.released import released_program
from benchmarks.timing import report_targets
from tests.processes import REPOSITORY, clean_environment, program

ROUNDS = 9
HELP_TARGET = 0.333
COMMANDS = ("--help", "score 5H 5C 5S JD 5D", "verify docs/examples/whole-game.crib")


def cpu_seconds_of(pegboard: str | Path, command: str, environment: dict[str, str]) -> float:
    before = os.times()
    subprocess.check_output([pegboard, *command.split()], env=environment, cwd=REPOSITORY)
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system


def run() -> bool:
    programs = released_program("pegboard"), program("pegboard")
    ratios = {}
    print(f"Milliseconds of CPU, the median of {ROUNDS} runs:")
    print(f"  {'':<40}{'0.1.0':>7}{'today':>7}{'ratio':>8}")
    with TemporaryDirectory() as folder:
        # Both run from compiled bytecode, as an installed program does. The first run writes it.
        environment = clean_environment(
            PEGBOARD_HOME=folder, PYTHONPYCACHEPREFIX=folder, PYTHONDONTWRITEBYTECODE=""
        )
        for command in COMMANDS:
            _, *rounds = (
                [cpu_seconds_of(each, command, environment) for each in programs]
                for _ in range(1 + ROUNDS)
            )
            released, today = map(median, zip(*rounds, strict=True))
            ratios[command] = ratio = today / released
            print(f"  {command:<40}{1000 * released:>7.0f}{1000 * today:>7.0f}{ratio:>7.2f}x")
    return report_targets({"`pegboard --help` against 0.1.0": (ratios["--help"], HELP_TARGET)})
