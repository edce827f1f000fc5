"""Measure bots against each other, in as few games as statistics allows. See docs/arena.md."""

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError, Interrupted
from pegboard.arena.players.sandbox import Sandbox
from pegboard.arena.results.result import BotFault, Pairing, Points, Result, Standing
from pegboard.arena.results.sprt import Sprt, SprtVerdict
from pegboard.arena.run import Progress
from pegboard.arena.starting import resume, run_arena, run_competition

__all__ = [
    "ArenaError",
    "BotFault",
    "Entrant",
    "Interrupted",
    "Pairing",
    "Points",
    "Progress",
    "Result",
    "Sandbox",
    "Sprt",
    "SprtVerdict",
    "Standing",
    "resume",
    "run_arena",
    "run_competition",
]
