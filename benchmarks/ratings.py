"""The ratings' errors in a simulation with known strengths, beside those of 0.1.0's Glicko-2."""

import subprocess
from types import ModuleType
from typing import Any

from benchmarks.released import COMMIT
from tests.processes import REPOSITORY
from tests.server.ratings.simulation import MARKS, Ours, closed_groups, simulate, summary

RELEASED = f"{COMMIT}:server/pegboard/server/ratings/glicko.py"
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


def show_cheating() -> None:
    steady, weakest = Ours.first_rating("steady"), Ours.first_rating("random")
    cheat = Ours.first_rating("cheat").after(steady, won=100, lost=100)
    for count in range(1, 11):
        accomplice = Ours.first_rating(count).after(weakest, won=5, lost=0)
        cheat = cheat.after(accomplice, won=100, lost=0)
        if count in (1, 10):
            print(f"{count} with five wins lose 100 games each: {cheat.rating - 1500:+.0f} points.")


def run() -> bool:
    print(f"The error, and the intervals that hold the truth, after {MARKS} games:")
    ours, released = measure("Ours", Ours), measure("0.1.0", Released())
    for size in (2, 3, 6, 12, 30):
        errors = [each for seed in SEEDS for each in closed_groups(Ours, seed, size)]
        print(f"In groups of {size} that play nobody else, {summary(errors)[1]:.1%} hold it.")
    show_cheating()
    pairs = zip(ours, released, strict=True)
    return all(error < theirs and 0.9 <= held <= 0.98 for (error, held), (theirs, _) in pairs)
