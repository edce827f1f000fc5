"""The batched rules and the engine, with the same cards and moves."""

import numpy as np

from pegboard.engine import DECK, Game, Rules, Seat, view_for
from pegboard.engine.shuffle import stack
from pegboard.training import BatchedEnv, move_for, observe
from pegboard.training.actions import legal_actions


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


def check(games, *, at_once, seed, rules=Rules(), in_full=True):  # noqa: B008
    """Plays at least that many games, and returns how many. It fails at the first difference.

    It compares the seat to move, the legal moves, the points and the end of the game at every
    move, and `in_full` the views and observations too.
    """
    env, random = Recording(at_once, rules, reward="points", seed=seed), np.random.default_rng(seed)

    def start(number):
        return Game.start(rules, env.decks[number], dealer=Seat(1 - env.to_move[number]))[0]

    engines, played = [start(number) for number in range(at_once)], 0
    while played < games:
        seen, views = env.observe(), [view_for(game, game.to_move[0]) for game in engines]
        assert env.to_move.tolist() == [view.viewer for view in views]
        legal = [97 * n + action for n, view in enumerate(views) for action in legal_actions(view)]
        assert np.flatnonzero(seen["action_mask"]).tolist() == legal
        for number, view in enumerate(views) if in_full else ():
            assert env.view(number) == view
            assert np.array_equal(seen["observation"][number], observe(view)["observation"]), view

        actions = (seen["action_mask"] * (1 + random.random((at_once, 97)))).argmax(axis=1)
        rewards, ended = env.step(actions)
        steps = zip(views, actions.tolist(), rewards.tolist(), ended.tolist(), strict=True)
        for number, (view, action, reward, has_ended) in enumerate(steps):
            game, _ = engines[number].move(view.seat, move_for(action, view))
            (first, second), before = game.scores, view.scores
            lead = first - second - (before[0] - before[1])
            assert (reward, has_ended) == ([lead, -lead], game.result is not None), view
            engines[number] = start(number) if has_ended else game
        played += int(ended.sum())
    return played
