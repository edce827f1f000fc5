"""The CPU for an arena game of `steady` against `greedy`: today's, with the luck, and 0.1.0's."""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import median

from benchmarks.released import released_program
from benchmarks.timing import report_targets

GAMES, ROUNDS = 1000, 3


def play(program: Path, seed: int) -> tuple[float, str]:
    """The whole command's CPU seconds, with its start and its worker, and a hash of its moves."""
    words = f"arena steady greedy --games {GAMES} --seed {seed} --jobs 1 --json".split()
    before = os.times()
    result = json.loads(subprocess.check_output([program, *words]))
    after = os.times()
    user = after.children_user - before.children_user
    return user + after.children_system - before.children_system, result["digest"]


def run() -> bool:
    released, today = released_program("pegboard"), Path(sys.executable).with_name("pegboard")
    ratios = []
    for seed in range(ROUNDS):
        (then, their_moves), (now, moves) = play(released, seed), play(today, seed)
        assert moves == their_moves, "the two versions must play the same games"
        print(
            f"CPU for a game: {1000 * now / GAMES:.1f} ms, and {1000 * then / GAMES:.1f} in 0.1.0."
        )
        ratios.append(now / then)
    return report_targets({"Times 0.1.0's CPU": (median(ratios), 1)})
