"""Learn to play by self-play, as a table of values, and take the table to the arena.

python examples/selfplay.py 120      # seconds of CPU to train for
pegboard arena examples/selfplay.py greedy
"""

import sys
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from pegboard.training import FEATURES, BatchedEnv, Observation, PolicyBot

FILE = Path("selfplay.npy")
THROWN = np.array(list(combinations(range(6), 2)))
KEPT = np.array([[place for place in range(6) if place not in two] for two in THROWN])
KEEPS, THROWS, PLAYS, FLUSH, NOTHING = np.cumsum([0, 2 * 13**4, 2 * 13**2, 31 * 14 * 14 * 13, 1])


def discard_cells(rows: np.ndarray) -> np.ndarray:
    """For each of the 15 discards, the cells that add up to its value: the deal's net points."""
    cards = rows[:, FEATURES["hand"]].nonzero()[1].reshape(-1, 6)
    is_dealer = rows[:, FEATURES["is_dealer"]].astype(int)
    keep = KEEPS + 2 * (cards[:, KEPT] // 4 @ 13 ** np.arange(4)) + is_dealer
    throw = THROWS + 2 * (cards[:, THROWN] // 4 @ [1, 13]) + is_dealer
    flush = np.where(np.ptp(cards[:, KEPT] % 4, axis=-1), NOTHING, FLUSH)
    return np.stack([keep, throw, flush], axis=-1)


def play_cells(rows: np.ndarray) -> np.ndarray:
    """For each of the 52 cards, the cell with its value: its points less those of the reply."""
    count = np.rint(rows[:, FEATURES["count"]] * 31).astype(int)
    latest = rows[:, FEATURES["pile"]][:, :26].reshape(-1, 2, 13) @ np.arange(1, 14)
    pile = (count * 14 + latest[:, :1].astype(int)) * 14 + latest[:, 1:].astype(int)
    return PLAYS + pile * 13 + np.arange(52) // 4


def train(seconds: float, games: int = 4096) -> np.ndarray:
    env = BatchedEnv(games, reward="points")
    random, everyone = np.random.default_rng(), np.arange(games)
    values, visits = np.zeros((2, NOTHING + 1))
    discarded, points = np.full((games, 2, 3), NOTHING), np.zeros((games, 2))
    played, played_by, gained = np.full(games, NOTHING), np.zeros(games, int), np.zeros(games)

    def learn(cells: np.ndarray, outcomes: np.ndarray) -> None:
        errors = outcomes - values[cells].sum(axis=-1)
        np.add.at(visits, cells, 1)
        np.add.at(values, cells, errors[:, None] / (0.5 * visits[cells] + 2))
        values[NOTHING] = 0

    ends = time.process_time() + seconds
    while time.process_time() < ends:
        seen, seats, actions = env.observe(), env.to_move, np.zeros(games, int)
        rows, mask = seen["observation"], seen["action_mask"]
        laying, playing = np.flatnonzero(mask[:, 52]), np.flatnonzero(mask[:, 52] == 0)

        cells = discard_cells(rows[laying])
        best = (values[cells].sum(axis=-1) + random.gumbel(size=cells.shape[:2])).argmax(axis=1)
        learn(discarded[laying, seats[laying]], points[laying, seats[laying]])
        discarded[laying, seats[laying]] = cells[np.arange(len(laying)), best]
        points[laying, seats[laying]], actions[laying] = 0, 52 + best

        cells = play_cells(rows[playing])
        noise = random.random(cells.shape, np.float32) ** 4
        actions[playing] = (values[cells] + 2 * noise + 99.0 * mask[playing, :52]).argmax(axis=1)

        rewards, ended = env.step(actions)
        points += rewards
        discarded[ended] = NOTHING
        # The last card's reward has the show in it, so the last two cards teach nothing.
        is_clean = (mask[:, 52] == 0) & (rows[:, FEATURES["cards_held"]].sum(axis=1) > 0.2) & ~ended
        learn(played[is_clean, None], (gained + rewards[everyone, played_by])[is_clean])
        played[playing] = cells[np.arange(len(playing)), actions[playing]]
        played[~is_clean], played_by, gained = NOTHING, seats, rewards[everyone, seats]
    return values


class Learner(PolicyBot):
    def __init__(self) -> None:
        super().__init__()
        self.values = np.load(FILE)

    def choose(self, observation: Observation) -> int:
        rows, mask = observation["observation"][None], observation["action_mask"]
        if mask[52]:
            return 52 + int(self.values[discard_cells(rows)].sum(axis=-1).argmax())
        return int((self.values[play_cells(rows)] + 99.0 * mask[:52]).argmax())


if __name__ == "__main__":
    np.save(FILE, train(float(sys.argv[1]) if sys.argv[1:] else 120))
