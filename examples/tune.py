"""Tune a bot's weights in the PettingZoo environment: `python examples/tune.py`.

The bot starts out knowing nothing. Each round tries random weights on the same deals against the
house's `greedy`, and moves towards those that did best (the cross-entropy method).
"""

from collections.abc import Sequence
from itertools import combinations
from random import Random
from statistics import fmean, pstdev

from pegboard.bots import Bot, Greedy
from pegboard.engine import (
    Card,
    Cards,
    Discard,
    Phase,
    PlayCard,
    Rank,
    View,
    count_hand,
    score_pile,
    total,
)
from pegboard.training import CribbageEnv, action_for

NAMES = ("points kept", "fives kept", "points to own crib", "points now", "leaves 5 or 21")
ROUNDS, CANDIDATES, BEST, GAMES = 6, 16, 4, 20
TRIAL = range(1_000_000, 1_000_500)  # deals that the tuning never sees


class Weighted(Bot):
    def __init__(self, weights: Sequence[float] = (0,) * len(NAMES)) -> None:
        self.kept, self.fives, self.crib, self.now, self.opening = weights

    def discard(self, view: View) -> Sequence[Card]:
        def worth(thrown: Cards) -> float:
            keep = [card for card in view.hand if card not in thrown]
            a, b = thrown
            to_crib = 2 * (a.rank == b.rank or a.value + b.value == 15)
            return (
                self.kept * total(count_hand(keep, None))
                + self.fives * sum(card.rank is Rank.FIVE for card in keep)
                + self.crib * (to_crib if view.is_dealer else -to_crib)
            )

        return max(combinations(view.hand, 2), key=worth)

    def play(self, view: View) -> Card:
        def worth(card: Card) -> float:
            points = total(score_pile([*view.pile, card]))
            return self.now * points + self.opening * (view.count + card.value in (5, 21))

        return max(view.playable, key=worth)


def leads(weights: Sequence[float], seeds: range) -> list[int]:
    """By how many points these weights beat `greedy`, in one game for each seed."""
    env = CribbageEnv(reward="points")
    bots = {"player_0": Weighted(weights), "player_1": Greedy()}
    results = []
    for seed in seeds:
        env.reset(seed=seed)
        lead = 0
        while not any(env.terminations.values()):
            bot, view = bots[env.agent_selection], env.view(env.agent_selection)
            if view.phase is Phase.DISCARD:
                env.step(action_for(Discard(tuple(bot.discard(view))), view))
            else:
                env.step(action_for(PlayCard(bot.play(view)), view))
            lead += env.rewards["player_0"]
        results.append(lead)
    return results


def tune(random: Random) -> list[float]:
    means, spreads = [0.0] * len(NAMES), [1.0] * len(NAMES)
    for number in range(ROUNDS):
        seeds = range(number * GAMES, (number + 1) * GAMES)
        tried = [tuple(map(random.gauss, means, spreads)) for _ in range(CANDIDATES)]
        lead = {weights: fmean(leads(weights, seeds)) for weights in tried}
        best = sorted(tried, key=lead.__getitem__)[-BEST:]
        means = [fmean(column) for column in zip(*best, strict=True)]
        spreads = [pstdev(column) + 0.1 for column in zip(*best, strict=True)]
        print(f"Round {number + 1}: the best weights lead by {lead[best[-1]]:+.1f} points a game")
    return means


def report(when: str, weights: Sequence[float]) -> None:
    won = fmean([lead > 0 for lead in leads(weights, TRIAL)])
    margin = 1.96 * (won * (1 - won) / len(TRIAL)) ** 0.5
    print(f"{when}: wins {won:.0%} +/- {margin:.0%} of {len(TRIAL)} games against greedy")


if __name__ == "__main__":
    report("Before", [0] * len(NAMES))
    tuned = tune(Random(1))
    report("After", tuned)
    print(", ".join(f"{name} {weight:+.2f}" for name, weight in zip(NAMES, tuned, strict=True)))
