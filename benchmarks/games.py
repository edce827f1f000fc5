"""Whole games to 121 with every move chosen at random, beside OpenSpiel driven from Python.

OpenSpiel's rules run in C++, so its time depends mostly on how Python draws its cards. The target
is against the way that its documentation shows, and two shortcuts are measured as well.
"""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import pyspiel

from benchmarks.timing import report_ratio, side_by_side
from pegboard.engine import Game, Rules, Shuffle

GAMES = 100
TARGET = 0.5


def play_pegboard() -> None:
    """With the checkable shuffle, the cut for deal and every event, as in a real match."""
    random, rules = Random(1), Rules()
    for _ in range(GAMES):
        game, _ = Game.start(rules, Shuffle(random.randbytes(32)))
        while seats := game.to_move:
            game, _ = game.move(seats[0], random.choice(game.legal_moves(seats[0])))


def weighted_chance(state: Any, random: Random) -> Any:
    """As in OpenSpiel's example, but with `random`, which is quicker at this than its NumPy."""
    if state.is_chance_node():
        cards, chances = zip(*state.chance_outcomes(), strict=True)
        return random.choices(cards, chances)[0]
    return random.choice(state.legal_actions())


def unweighted_chance(state: Any, random: Random) -> Any:
    if state.is_chance_node():
        return random.choice(state.chance_outcomes())[0]
    return random.choice(state.legal_actions())


def play_open_spiel(choose: Callable[[Any, Random], Any]) -> None:
    random, cribbage = Random(1), pyspiel.load_game("cribbage")
    for _ in range(GAMES):
        state = cribbage.new_initial_state()
        while not state.is_terminal():
            state.apply_action(choose(state, random))


def play_open_spiel_by_legal_actions() -> None:
    """The quickest driver. It is right for cribbage, where every card is as likely."""
    random, cribbage = Random(1), pyspiel.load_game("cribbage")
    for _ in range(GAMES):
        state = cribbage.new_initial_state()
        while actions := state.legal_actions():
            state.apply_action(random.choice(actions))


def run() -> bool:
    documented = "OpenSpiel, as documented"
    jobs: dict[str, Callable[[], None]] = {
        "Pegboard": play_pegboard,
        documented: partial(play_open_spiel, weighted_chance),
        "OpenSpiel, chance unweighted": partial(play_open_spiel, unweighted_chance),
        "OpenSpiel, legal_actions only": play_open_spiel_by_legal_actions,
    }
    seconds = side_by_side(jobs, rounds=15)

    ours = seconds["Pegboard"]
    print("CPU for a random game, and Pegboard's speed against each driver:")
    for name, taken in seconds.items():
        print(f"  {name:<30}{1000 * taken / GAMES:>6.2f} ms{taken / ours:>7.2f}x")
    return report_ratio(f"Against {documented}", seconds[documented] / ours, at_least=TARGET)
