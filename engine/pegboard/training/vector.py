"""The batched games for one agent, by Gymnasium's vector interface."""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike

from pegboard.bots import Bot, load_bot
from pegboard.bots.expert.arrays import Ints
from pegboard.engine import Discard, Phase, PlayCard, Rules
from pegboard.training.actions import ACTIONS, action_for
from pegboard.training.batched import BatchedEnv
from pegboard.training.environment import observation_space
from pegboard.training.observations import Observation

Policy = Callable[[Observation], ArrayLike]
"""An action for each row of an observation."""


class CribbageVectorEnv(VectorEnv[Any, Any, Any]):
    """The agent has the first seat. A step is its move, and all the opponent's until its next."""

    def __init__(
        self,
        num_envs: int,
        opponent: str | Policy = "steady",
        rules: Rules = Rules(),  # noqa: B008  # frozen, so safe to share
        *,
        reward: Literal["win", "points"] = "win",
    ) -> None:
        self.metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}
        self.num_envs = num_envs
        self.single_action_space = spaces.Discrete(ACTIONS)
        self.single_observation_space = observation_space()
        self.action_space = batch_space(self.single_action_space, num_envs)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self._env = BatchedEnv(num_envs, rules, reward=reward)
        self._opponent: Bot | Policy = (
            load_bot(opponent)() if isinstance(opponent, str) else opponent
        )
        self.reset()

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observation, dict[str, Any]]:
        super().reset(seed=seed)
        self._env.reset(int(self.np_random.integers(2**63)))
        if isinstance(self._opponent, Bot):
            self._opponent.random.seed(int(self.np_random.integers(2**63)))
        self._has_ended = np.zeros(self.num_envs, bool)
        self._let_opponent_move(np.zeros(self.num_envs), np.zeros(self.num_envs, bool))
        return self._env.observe(), {}

    def step(self, actions: ArrayLike) -> tuple[Observation, Any, Any, Any, dict[str, Any]]:
        """After a game's last step, the next ignores its action and shows a new game."""
        if np.shape(actions) != (self.num_envs,):
            raise ValueError(f"Give {self.num_envs} whole numbers, one for each game.")
        rewards, ended = np.zeros(self.num_envs), np.zeros(self.num_envs, bool)
        games = np.flatnonzero(~self._has_ended)
        by_seat, ended[games] = self._env.step(np.asarray(actions)[games], games)
        rewards[games] = by_seat[:, 0]
        self._let_opponent_move(rewards, ended)
        self._has_ended = ended.copy()
        return self._env.observe(), rewards, ended, np.zeros(self.num_envs, bool), {}

    def _let_opponent_move(self, rewards: np.ndarray, ended: np.ndarray) -> None:
        """In a new game that is only a discard, which neither scores nor ends it."""
        while len(games := np.flatnonzero(self._env.to_move)):
            by_seat, just_ended = self._env.step(self._opponents_actions(games), games)
            rewards[games] += by_seat[:, 0]
            ended[games] |= just_ended

    def _opponents_actions(self, games: Ints) -> ArrayLike:
        if not isinstance(bot := self._opponent, Bot):
            return bot(self._env.observe(games))
        actions = []
        for view in map(self._env.view, games):
            is_play = view.phase is Phase.PLAY
            move = PlayCard(bot.play(view)) if is_play else Discard(tuple(bot.discard(view)))
            actions.append(action_for(move, view))
        return actions
