"""The batched rules and the engine, with the same cards and moves."""

import numpy as np

from pegboard.engine import DECK, Game, Rules, Seat, view_for
from pegboard.engine.shuffle import stack
from pegboard.training import BatchedEnv, move_for, observe


class SameDecks:
    """For the engine: the cards that the batched game has just dealt."""

    secret = b""

    def __init__(self):
        self.cards = DECK

    def deal(self, number):
        cards = self.cards
        return stack(pone=cards[:6], dealer=cards[6:12], starter=cards[12])


class Recording(BatchedEnv):
    def __init__(self, count, *rules, **how):
        self.decks = [SameDecks() for _ in range(count)]
        super().__init__(count, *rules, **how)

    def _shuffle(self, games):
        decks = super()._shuffle(games)
        for game, deck in zip(games, decks[:, :13].tolist(), strict=True):
            self.decks[game].cards = [DECK[card] for card in deck]
        return decks


def check(games, *, at_once, seed, rules=Rules(), with_observations=True):  # noqa: B008
    """Plays at least that many games, and fails at the first difference."""
    env, random = Recording(at_once, rules, reward="points", seed=seed), np.random.default_rng(seed)

    def start(number):
        return Game.start(rules, env.decks[number], dealer=Seat(1 - env.to_move[number]))[0]

    engines = [start(number) for number in range(at_once)]
    while games > 0:
        seen, views = env.observe(), [view_for(game, game.to_move[0]) for game in engines]
        for number, view in enumerate(views):
            assert env.view(number) == view
            for name, row in observe(view).items() if with_observations else ():
                assert np.array_equal(seen[name][number], row), (name, view)
        actions = (seen["action_mask"] * (1 + random.random((at_once, 97)))).argmax(axis=1)
        rewards, ended = env.step(actions)
        for number, view in enumerate(views):
            game, _ = engines[number].move(view.seat, move_for(actions[number], view))
            lead = game.scores[0] - game.scores[1] - (view.scores[0] - view.scores[1])
            assert (*rewards[number], ended[number]) == (lead, -lead, game.result is not None)
            engines[number] = start(number) if game.result else game
        games -= ended.sum()
