"""The batched environment, beside the PettingZoo one and OpenSpiel."""

import numpy as np
import psutil

from benchmarks.games import GAMES, play_open_spiel_by_legal_actions
from benchmarks.timing import report_ratio, report_targets, side_by_side
from pegboard.training import BatchedEnv, CribbageEnv

AT_ONCE, STEPS, SINGLE_STEPS = 4096, 100, 3000


def run() -> bool:
    batched, single, random = BatchedEnv(AT_ONCE, seed=1), CribbageEnv(), np.random.default_rng(1)
    ended, megabytes = [], []

    def with_observations() -> None:
        for _ in range(STEPS):
            seen = batched.observe()
            batched.step(seen["action_mask"].view(bool).argmax(axis=1))
        megabytes.append(psutil.Process().memory_info().rss / 1e6)

    def one_at_a_time() -> None:
        for _ in range(SINGLE_STEPS):
            seen, _, is_over, _, _ = single.last()
            single.reset() if is_over else single.step(seen["action_mask"].view(bool).argmax())

    def at_random() -> None:
        ended.append(0)
        for _ in range(STEPS):
            mask = batched.action_mask().view(bool)
            games, legal = np.divmod(np.flatnonzero(mask), mask.shape[1])
            counts = np.bincount(games)
            _, is_over = batched.step(legal[counts.cumsum() - 1 - random.integers(counts)])
            ended[-1] += is_over.sum()

    for _ in range(5):  # until the games no longer begin and end together
        at_random()
    ended.clear()
    jobs = {"batched": with_observations, "single": one_at_a_time}
    seconds = side_by_side(jobs, rounds=15)
    jobs = {"random": at_random, "OpenSpiel": play_open_spiel_by_legal_actions}
    seconds |= side_by_side(jobs, rounds=15)

    steps, single_steps = AT_ONCE * STEPS / seconds["batched"], SINGLE_STEPS / seconds["single"]
    games, their_games = float(np.mean(ended[1:])) / seconds["random"], GAMES / seconds["OpenSpiel"]
    print(f"Steps a CPU second: {steps:,.0f}, and {single_steps:,.0f} in the PettingZoo one.")
    print(f"Random games a CPU second: {games:,.0f}, and {their_games:,.0f} in OpenSpiel.")
    met = [
        report_ratio("Steps, with observations", steps / single_steps, at_least=100),
        report_ratio("Random games", games / their_games, at_least=5),
        report_targets({"MB": (max(megabytes), 500)}),
    ]
    return all(met)
