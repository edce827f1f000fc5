"""The batched environment, beside the PettingZoo one and OpenSpiel, and against the engine."""

import numpy as np
import psutil

from benchmarks.games import GAMES, play_open_spiel_by_legal_actions
from benchmarks.timing import report_ratio, report_targets, side_by_side
from pegboard.training import BatchedEnv, CribbageEnv
from tests.training.agreement import check

AT_ONCE, STEPS, SINGLE_STEPS = 4096, 200, 5000
CHECKED_GAMES = 5000


def run() -> bool:
    batched, single, random = BatchedEnv(AT_ONCE, seed=1), CribbageEnv(), np.random.default_rng(1)
    ended = []

    def with_observations() -> None:
        for _ in range(STEPS):
            batched.step(batched.observe()["action_mask"].argmax(axis=1))

    def one_at_a_time() -> None:
        for _ in range(SINGLE_STEPS):
            observation, _, is_over, _, _ = single.last()
            single.reset() if is_over else single.step(observation["action_mask"].argmax())

    def at_random() -> None:
        ended.append(0)
        for _ in range(STEPS):
            games, actions = batched.action_mask().view(bool).nonzero()
            counts = np.bincount(games)
            ended[-1] += batched.step(actions[counts.cumsum() - 1 - random.integers(counts)])[
                1
            ].sum()

    jobs = {"batched": with_observations, "single": one_at_a_time, "random": at_random}
    seconds = side_by_side(jobs | {"OpenSpiel": play_open_spiel_by_legal_actions}, rounds=5)
    steps, single_steps = AT_ONCE * STEPS / seconds["batched"], SINGLE_STEPS / seconds["single"]
    games, their_games = float(np.mean(ended[1:])) / seconds["random"], GAMES / seconds["OpenSpiel"]
    print(
        f"Steps a CPU second: {steps:,.0f}, and {single_steps:,.0f} in the PettingZoo environment."
    )
    print(f"Random games a CPU second: {games:,.0f}, and {their_games:,.0f} in OpenSpiel.")
    megabytes = psutil.Process().memory_info().rss / 1e6
    check(CHECKED_GAMES, at_once=500, seed=1, with_observations=False)
    print(f"{CHECKED_GAMES:,} games agree with the engine at every move.")
    met = [
        report_ratio("Steps, with observations", steps / single_steps, at_least=100),
        report_ratio("Random games", games / their_games, at_least=5),
        report_targets({"MB": (megabytes, 500)}),
    ]
    return all(met)
