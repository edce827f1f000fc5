"""Seeded games between bots, for benchmarks/strength.py and benchmarks/calibration.py."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from math import sqrt
from multiprocessing import get_context
from statistics import stdev
from time import process_time
from typing import NamedTuple, TypeVar

from pegboard.bots import Bot
from pegboard.bots.expert.board import Position
from pegboard.engine import Discard, Game, Move, Phase, PlayCard, Rules, Seat, Shuffle, view_for

T = TypeVar("T")
Bots = Sequence[Bot]
CORES = os.cpu_count() or 1


class Turn(NamedTuple):
    before: Game
    seat: Seat
    move: Move
    seconds: float
    after: Game

    @property
    def had_a_choice(self) -> bool:
        return len(self.before.legal_moves(self.seat)) > 1


def choose(bot: Bot, game: Game, seat: Seat) -> Move:
    view = view_for(game, seat)
    if game.phase is Phase.DISCARD:
        return Discard(tuple(sorted(bot.discard(view))))
    return PlayCard(bot.play(view))


def play_on(game: Game, bots: Bots) -> Iterator[Turn]:
    while not game.result:
        seat, started = game.to_move[0], process_time()
        move = choose(bots[seat], game, seat)
        seconds, before = process_time() - started, game
        game, _ = game.move(seat, move)
        yield Turn(before, seat, move, seconds, game)


def start(seed: str, needs: Sequence[int] = (121, 121), skunk_points: int = 2) -> Game:
    """A game to 121 in which the first seat deals. `needs` go by seat."""
    rules, scores = Rules(skunk_points=skunk_points), (121 - needs[0], 121 - needs[1])
    return Game.start(rules, Shuffle(seed.encode()), dealer=Seat.FIRST, scores=scores)[0]


def play_game(seed: str, bots: Bots) -> list[Turn]:
    return list(play_on(start(seed), bots))


def play_deal(game: Game, bots: Bots) -> list[Turn]:
    turns = []
    for turn in play_on(game, bots):
        turns.append(turn)
        if turn.after.deal.number != game.deal.number:
            break
    return turns


def by_deal(turns: list[Turn]) -> list[list[Turn]]:
    return [list(deal) for _, deal in groupby(turns, lambda turn: turn.before.deal.number)]


def payoff(game: Game, seat: Seat) -> float:
    """Between deals or at the end. It is the winning chance, unless a skunk pays extra."""
    position = Position.of(view_for(game, seat))
    return position.at_the_end(game.result, seat) if game.result else position.before_the_deal()


def over_seeds(job: Callable[[str], T], name: str, count: int, cores: int) -> list[T]:
    # As in the server and the arena. NumPy's idle threads would otherwise double the CPU.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        return list(pool.map(job, [f"{name}-{number}" for number in range(count)], chunksize=10))


def margin(values: Sequence[float]) -> float:
    """Half the width of the mean's 95% interval."""
    return 1.96 * stdev(values) / sqrt(len(values))


def report(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what}: {figure}. The target of {target} is {'met' if met else 'MISSED'}.", flush=True)
    return met
