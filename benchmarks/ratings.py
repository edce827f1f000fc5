"""The ratings' errors in a simulation with known strengths, beside those of 0.1.0's Glicko-2."""

import subprocess
from types import ModuleType
from typing import Any

from tests.processes import REPOSITORY
from tests.server.ratings.simulation import MARKS, Glicko, simulate, summary

RELEASED = "78ad035:server/pegboard/server/ratings/glicko.py"
SEEDS = range(4)


class Released:
    """A match is one step, against the opponent's rating at the start. House bots move too."""

    def __init__(self) -> None:
        self.glicko: Any = ModuleType("released")
        exec(subprocess.check_output(["git", "show", RELEASED], cwd=REPOSITORY), vars(self.glicko))

    def first_rating(self, player: object) -> Any:
        return self.glicko.Rating()

    def rest(self, rating: Any) -> Any:
        return self.glicko.after_rest(rating, 1)

    def play(self, one: Any, other: Any, matches: list[list[bool]]) -> tuple[Any, Any]:
        def after(own: Any, theirs: Any, *, is_first: bool) -> Any:
            for wins in matches:
                games = [self.glicko.Game(theirs, won == is_first) for won in wins]
                own = self.glicko.after_games(own, games, 0)
                own = own._replace(deviation=max(own.deviation, 30))
            return own

        return after(one, other, is_first=True), after(other, one, is_first=False)


def measure(name: str, system: object) -> list[tuple[float, float]]:
    runs = [simulate(system, seed, players=300) for seed in SEEDS]
    found = [summary([error for run in runs for error in run[mark]]) for mark in MARKS]
    print(f"{name:<16}" + "".join(f"{error:>12.1f} {held:>6.1%}" for error, held in found))
    return found


def run() -> bool:
    print(f"The error, and the intervals that hold the truth, after {MARKS} games:")
    for deviation in (80, 120):
        measure(f"Starting at {deviation}", Glicko(deviation))
    ours, released = measure("Ours, at 100", Glicko()), measure("0.1.0", Released())
    pairs = zip(ours, released, strict=True)
    return all(error < theirs and 0.9 <= held <= 0.98 for (error, held), (theirs, _) in pairs)
