import subprocess
import sys

import numpy as np
import pytest

from pegboard.engine import Counting, IllegalMove, Rules
from pegboard.training import BatchedEnv
from tests.arena.kit import EXAMPLES, arena_json
from tests.training.agreement import check


@pytest.mark.parametrize("games", [25, pytest.param(300, marks=pytest.mark.slow)])
@pytest.mark.parametrize("target", [61, 121])
def test_it_agrees_with_the_engine_at_every_move(target, games):
    assert check(games, at_once=25, seed=target + games, rules=Rules(target)) >= games


@pytest.mark.parametrize("wrong", [0, 67, -1, 64 + 52, 1000, -(2**63)])
def test_a_masked_action_changes_no_game(wrong):
    env = BatchedEnv(3, seed=1)
    for _ in ("pone lays away", "the dealer lays away", "pone leads"):
        before = env.observe()
        actions = before["action_mask"].argmax(axis=1)
        with pytest.raises(IllegalMove, match=f"Action {wrong} is masked in game 2"):
            env.step([*actions[:2], wrong])
        assert np.array_equal(env.observe()["observation"], before["observation"])
        env.step(actions)


def test_only_the_games_that_are_named_move():
    env = BatchedEnv(3, seed=1)
    before = env.to_move
    env.step([52], games=[1])
    assert (env.to_move != before).tolist() == [False, True, False]
    assert np.array_equal(env.observe([2, 1])["observation"], env.observe()["observation"][[2, 1]])
    with pytest.raises(ValueError, match="each number once"):
        env.step([52, 53], games=[1, 1])


def test_claims_are_left_to_the_other_environment():
    with pytest.raises(ValueError, match="count automatically"):
        BatchedEnv(3, Rules(counting=Counting.MUGGINS))


@pytest.mark.slow
def test_the_example_learns_and_plays_in_the_arena(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "selfplay.py", "5"], cwd=tmp_path, check=True)
    result = arena_json(EXAMPLES / "selfplay.py", "random", "--games", 60, folder=tmp_path)
    assert result["wins"][0] > 48
