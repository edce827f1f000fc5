"""Cribbage as a PettingZoo environment. docs/engine.md describes it."""

from importlib.util import find_spec

if not (find_spec("pettingzoo") and find_spec("gymnasium")):
    raise ModuleNotFoundError(
        "pegboard.training needs PettingZoo, which comes with the extra pegboard[training]. "
        'In Pegboard\'s folder, run: pip install ".[training]"',
        name="pettingzoo",
    )

from pegboard.training.actions import action_for, move_for
from pegboard.training.environment import CribbageEnv
from pegboard.training.observations import FEATURES, Observation, observe
from pegboard.training.policy import PolicyBot

__all__ = [
    "FEATURES",
    "CribbageEnv",
    "Observation",
    "PolicyBot",
    "action_for",
    "move_for",
    "observe",
]
