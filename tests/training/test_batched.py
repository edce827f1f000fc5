import subprocess
import sys

import pytest

pytest.importorskip("pettingzoo", reason="the slow tests install it")

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env

from pegboard.engine import Counting, IllegalMove, Rules
from pegboard.training import BatchedEnv, CribbageVectorEnv
from tests.arena.kit import EXAMPLES, arena_json
from tests.training.agreement import check

pytestmark = pytest.mark.slow


def first_legal(observation):
    return observation["action_mask"].argmax(axis=-1)


@pytest.mark.parametrize("target", [61, 121])
def test_it_agrees_with_the_engine_at_every_move(target):
    check(300, at_once=50, seed=target, rules=Rules(target))


@pytest.mark.parametrize("wrong", [0, 67, -1, 1000])
def test_a_masked_action_changes_no_game(wrong):
    env = BatchedEnv(3, seed=1)
    before = env.observe()["observation"]
    with pytest.raises(IllegalMove, match=f"Action {wrong} is masked in game 2"):
        env.step([52, 52, wrong])
    assert np.array_equal(env.observe()["observation"], before)
    with pytest.raises(ValueError, match="count automatically"):
        BatchedEnv(3, Rules(counting=Counting.MUGGINS))


@pytest.mark.parametrize(
    ("opponent", "least", "most"), [("steady", -1, -0.5), (first_legal, -0.25, 0.25)]
)
def test_each_episode_pays_once_and_a_stronger_opponent_wins(opponent, least, most):
    env = gymnasium.wrappers.vector.RecordEpisodeStatistics(CribbageVectorEnv(64, opponent), 1000)
    observation, _ = env.reset(seed=1)
    while len(env.return_queue) < 200:
        observation, *_ = env.step(first_legal(observation))
        assert observation in env.observation_space
    assert set(env.return_queue) <= {-1, 1}
    assert least <= np.mean(env.return_queue) <= most


class OneGame(gymnasium.Env):
    """Gymnasium's checker takes a single environment, and knows nothing of masks."""

    def __init__(self):
        self.vector = CribbageVectorEnv(1, "random")
        self.action_space = self.vector.single_action_space
        self.observation_space = self.vector.single_observation_space

    def reset(self, *, seed=None, options=None):
        super().reset(seed=seed)
        self.seen, info = self.vector.reset(seed=seed)
        return {name: rows[0] for name, rows in self.seen.items()}, info

    def step(self, action):
        legal = np.flatnonzero(self.seen["action_mask"])
        self.seen, reward, ended, cut, info = self.vector.step([legal[action % len(legal)]])
        return (
            {name: rows[0] for name, rows in self.seen.items()},
            reward[0],
            ended[0],
            bool(cut[0]),
            info,
        )


def test_it_passes_gymnasiums_checks():
    check_env(OneGame(), skip_render_check=True)


def test_the_example_learns_and_plays_in_the_arena(tmp_path):
    subprocess.run([sys.executable, EXAMPLES / "selfplay.py", "10"], cwd=tmp_path, check=True)
    result = arena_json(EXAMPLES / "selfplay.py", "random", "--games", 60, folder=tmp_path)
    assert result["wins"][0] > 48
