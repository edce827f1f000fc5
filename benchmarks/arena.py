"""The CPU for an arena game of `steady` against `greedy`: today's, with the luck, and 0.1.0's."""

import json
import os
import sys
from pathlib import Path
from statistics import median
from subprocess import PIPE, Popen
from tempfile import TemporaryDirectory

from benchmarks.released import released_program
from benchmarks.timing import report_targets

GAMES, ROUNDS = 1000, 3


def play_both(games: int, seed: int, bytecode: str) -> list[float]:
    """Each whole command's CPU seconds, with its start and its worker: 0.1.0's, then today's.

    They run at the same time, so that a slow period hits them both.
    """
    programs = released_program("pegboard"), Path(sys.executable).with_name("pegboard")
    words = f"arena steady greedy --games {games} --seed {seed} --jobs 1 --json".split()
    # Both start from compiled files, as an installed program does.
    settings = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": bytecode}
    running = [Popen([program, *words], env=settings, stdout=PIPE) for program in programs]
    seconds, digests = [], set()
    for process in running:
        before = children_seconds()
        digests.add(json.loads(process.communicate()[0])["digest"])
        seconds.append(children_seconds() - before)
    assert len(digests) == 1, "the two versions must make the same moves"
    return seconds


def children_seconds() -> float:
    """A process counts from when it has been waited for."""
    times = os.times()
    return times.children_user + times.children_system


def run() -> bool:
    ratios = []
    with TemporaryDirectory() as bytecode:
        play_both(2, 0, bytecode)
        for seed in range(ROUNDS):
            then, now = (1000 * seconds / GAMES for seconds in play_both(GAMES, seed, bytecode))
            print(f"CPU for a game: {now:.1f} ms, and {then:.1f} in 0.1.0.")
            ratios.append(now / then)
    return report_targets({"Times 0.1.0's CPU": (median(ratios), 1)})
