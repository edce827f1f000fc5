"""Measure bots against each other, in as few games as statistics allows. See docs/arena.md."""

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError, Interrupted
from pegboard.arena.result import Fault, Pairing, Points, Result, Standing
from pegboard.arena.run import Progress
from pegboard.arena.running import run_arena, run_competition
from pegboard.arena.sprt import Sprt, Verdict

__all__ = [
    "ArenaError",
    "Entrant",
    "Fault",
    "Interrupted",
    "Pairing",
    "Points",
    "Progress",
    "Result",
    "Sprt",
    "Standing",
    "Verdict",
    "run_arena",
    "run_competition",
]
