"""Cribbage as environments and data to train on. docs/training.md describes them."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from pegboard.training.actions import action_for, move_for
from pegboard.training.batched import BatchedEnv
from pegboard.training.decisions.reading import Decisions, read_decisions
from pegboard.training.decisions.saving import save_decisions
from pegboard.training.observations import FEATURES, Observation, observe
from pegboard.training.policy import PolicyBot

if TYPE_CHECKING:
    from pegboard.training.environment import CribbageEnv
    from pegboard.training.vector import CribbageVectorEnv

__all__ = [
    "FEATURES",
    "BatchedEnv",
    "CribbageEnv",
    "CribbageVectorEnv",
    "Decisions",
    "Observation",
    "PolicyBot",
    "action_for",
    "move_for",
    "observe",
    "read_decisions",
    "save_decisions",
]

_NEED_THE_EXTRA = {"CribbageEnv": "environment", "CribbageVectorEnv": "vector"}


def __getattr__(name: str) -> object:
    """These two are imported when they are first used, so that the rest needs only NumPy."""
    if name not in _NEED_THE_EXTRA:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    if not (find_spec("pettingzoo") and find_spec("gymnasium")):
        raise ModuleNotFoundError(
            f"{name} needs PettingZoo and Gymnasium, which come with the extra pegboard[training]. "
            'In Pegboard\'s folder, run: pip install ".[training]"',
            name="pettingzoo",
        )
    return getattr(import_module(f"{__name__}.{_NEED_THE_EXTRA[name]}"), name)
