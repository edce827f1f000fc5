import pytest

pytest.importorskip("pettingzoo", reason="the slow tests install it")

import gymnasium
import numpy as np
from gymnasium.utils.env_checker import check_env, data_equivalence

from pegboard.engine import IllegalMove
from pegboard.training import CribbageVectorEnv

pytestmark = pytest.mark.slow


def first_legal(observation):
    return observation["action_mask"].argmax(axis=-1)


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

    def __init__(self, opponent):
        self.vector = CribbageVectorEnv(1, opponent)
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


@pytest.mark.parametrize("opponent", ["random", "expert", first_legal])
def test_it_passes_gymnasiums_checks(opponent):
    check_env(OneGame(opponent), skip_render_check=True)


@pytest.mark.parametrize("opponent", ["random", "expert", first_legal])
def test_a_seed_repeats_whole_games(opponent):
    env = CribbageVectorEnv(3, opponent)

    def steps():
        taken = [env.reset(seed=1)]
        for _ in range(60):
            taken.append(env.step(first_legal(taken[-1][0])))
        assert any(ended.any() for _, _, ended, _, _ in taken[1:])
        return tuple(taken)

    assert data_equivalence(steps(), steps(), exact=True)


def test_wrong_actions_are_refused():
    env = CribbageVectorEnv(3, first_legal)
    for actions in ([52, 52], [52] * 4, 52):
        with pytest.raises(ValueError, match="Give 3 whole numbers"):
            env.step(actions)
    with pytest.raises(IllegalMove, match="Action 0 is masked in game 1"):
        env.step([52, 0, 52])


def test_a_step_in_which_every_game_has_just_ended_only_shows_new_ones():
    env = CribbageVectorEnv(1, first_legal)
    seen, ended = env.reset(seed=1)[0], [False]
    while not ended[0]:
        seen, _, ended, _, _ = env.step(first_legal(seen))
    seen, reward, ended, _, _ = env.step([0])
    assert (seen["action_mask"].sum(), reward[0], ended[0]) == (15, 0, False)
