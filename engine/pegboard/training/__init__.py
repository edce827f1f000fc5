"""Cribbage as environments to train in. docs/engine.md describes them."""

from importlib.util import find_spec

if not (find_spec("pettingzoo") and find_spec("gymnasium")):
    raise ModuleNotFoundError(
        "pegboard.training needs PettingZoo, which comes with the extra pegboard[training]. "
        'In Pegboard\'s folder, run: pip install ".[training]"',
        name="pettingzoo",
    )

from pegboard.training.actions import action_for, move_for
from pegboard.training.batched import BatchedEnv
from pegboard.training.environment import CribbageEnv
from pegboard.training.observations import FEATURES, Observation, observe
from pegboard.training.policy import PolicyBot
from pegboard.training.vector import CribbageVectorEnv

__all__ = [
    "FEATURES",
    "BatchedEnv",
    "CribbageEnv",
    "CribbageVectorEnv",
    "Observation",
    "PolicyBot",
    "action_for",
    "move_for",
    "observe",
]
