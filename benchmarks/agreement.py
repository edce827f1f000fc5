"""The batched rules against the engine, with the same cards and moves. It takes minutes."""

from pegboard.engine import Rules
from tests.training.agreement import check


def run() -> bool:
    """The first difference is an `AssertionError`."""
    games = check(90_000, at_once=500, seed=1, in_full=False)
    games += check(10_000, at_once=500, seed=2, rules=Rules(61), in_full=False)
    print(f"In {games:,} games, every turn, legal move, score and ending is the engine's.")
    games = check(2000, at_once=100, seed=3)
    print(f"In {games:,} more, so is every view and every observation.")
    return True
