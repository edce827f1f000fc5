"""One game of cribbage, a move at a time, by PettingZoo's AEC interface."""

from random import Random
from typing import Any, ClassVar, Literal, SupportsIndex

import numpy as np
from gymnasium import spaces
from pettingzoo import AECEnv

from pegboard.engine import Game, Rules, Seat, Shuffle, View, format_cards, view_for
from pegboard.training.actions import ACTIONS, move_for
from pegboard.training.observations import SIZE, Observation, observe

AGENTS = ("player_0", "player_1")
_SEATS = dict(zip(AGENTS, Seat, strict=True))


class CribbageEnv(AECEnv):  # type: ignore[misc]  # PettingZoo ships no types
    """An episode is one game. Pone lays away first, and a go takes no step.

    The reward is 1 for a win and -1 for a loss, or with `reward="points"` each point that an
    agent pegs less each that its opponent does.
    """

    metadata: ClassVar[dict[str, Any]] = {
        "name": "cribbage_v0",
        "render_modes": ["ansi", "human"],
        "is_parallelizable": False,
    }

    def __init__(
        self,
        rules: Rules = Rules(),  # noqa: B008  # frozen, so safe to share
        *,
        reward: Literal["win", "points"] = "win",
        render_mode: Literal["ansi", "human"] | None = None,
    ) -> None:
        if reward not in ("win", "points"):
            raise ValueError(f'The reward is "win" or "points", not {reward!r}.')
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(f'The render mode is "ansi", "human" or None, not {render_mode!r}.')
        self.render_mode = render_mode
        self.possible_agents = list(AGENTS)
        self.action_spaces = {agent: spaces.Discrete(ACTIONS) for agent in AGENTS}
        self.observation_spaces = {agent: observation_space() for agent in AGENTS}
        self._rules, self._reward, self._random = rules, reward, Random()
        self.reset()

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Cut for deal and start a game, or go on from the position in `options["game"]`."""
        if seed is not None:
            self._random = Random(int(seed))
        game: Game | None = (options or {}).get("game")
        if game is None:
            game, _ = Game.start(self._rules, Shuffle(self._random.randbytes(32)))
        if game.result:
            raise ValueError("That game is over. Start from one that has a move to make.")
        self._game = game
        self.agents = list(AGENTS)
        self.agent_selection = AGENTS[game.to_move[0]]
        self.rewards = dict.fromkeys(AGENTS, 0)
        self._cumulative_rewards = dict.fromkeys(AGENTS, 0)
        self.terminations = dict.fromkeys(AGENTS, False)
        self.truncations = dict.fromkeys(AGENTS, False)
        self.infos: dict[str, dict[str, Any]] = {agent: {} for agent in AGENTS}

    def view(self, agent: str) -> View:
        """What that agent may know, as a `Bot` gets it. Its observation is made from this alone."""
        return view_for(self._game, _SEATS[agent])

    def observe(self, agent: str) -> Observation:
        observation = observe(self.view(agent))
        if agent != self.agent_selection:
            observation["action_mask"][:] = 0  # at the table, both would lay away at once
        return observation

    def step(self, action: SupportsIndex | None) -> None:
        """Raises `IllegalMove` for a masked action, and then nothing has changed."""
        agent, before = self.agent_selection, self._game
        if not self.agents:
            raise ValueError("The game is over. Call reset() for another.")
        if self.terminations[agent]:
            self._was_dead_step(action)
            return
        if action is None:
            raise ValueError(f"{agent} has a move to make. Step with None only once it is over.")
        game, _ = before.move(_SEATS[agent], move_for(action, self.view(agent)))
        self._game = game

        gain = self._first_seats_gain(before, game)
        self.rewards = dict(zip(AGENTS, (gain, -gain), strict=True))
        self._cumulative_rewards[agent] = 0
        self._accumulate_rewards()
        if game.result:
            self.terminations = dict.fromkeys(AGENTS, True)
        else:
            self.agent_selection = AGENTS[game.to_move[0]]
        if self.render_mode == "human":
            self.render()

    def render(self) -> str | None:
        """The table as the agent to move sees it."""
        view = self.view(self.agent_selection)
        text = (
            f"{self.agent_selection} ({'dealer' if view.is_dealer else 'pone'}), "
            f"{view.my_score}-{view.opponent_score}, {view.phase.name.lower()}. "
            f"Hand: {format_cards(view.hand) or 'none'}. Starter: {view.starter or 'face down'}. "
            f"Count: {view.count} {format_cards(view.pile)}"
        ).strip()
        if self.render_mode == "human":
            print(text)
            return None
        return text

    def close(self) -> None:
        """There is nothing to release, but PettingZoo wants this wherever there is `render`."""

    def _first_seats_gain(self, before: Game, after: Game) -> int:
        if self._reward == "points":
            return after.scores[0] - after.scores[1] - (before.scores[0] - before.scores[1])
        if after.result is None:
            return 0
        return 1 if after.result.winner is Seat.FIRST else -1


def observation_space() -> spaces.Dict:
    return spaces.Dict(
        observation=spaces.Box(0, 1, (SIZE,), np.float32),
        action_mask=spaces.Box(0, 1, (ACTIONS,), np.int8),
    )
