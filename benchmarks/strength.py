"""How strong the house bots are. docs/expert.md has the figures.

Everything is seeded. No seed that starts with `proof` may be used to tune a bot.
"""

import argparse
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from itertools import groupby
from math import sqrt
from multiprocessing import get_context
from statistics import fmean, stdev
from time import process_time
from typing import NamedTuple, TypeVar

from benchmarks.ideas import IDEAS
from pegboard.bots import HOUSE_BOTS, Bot, Expert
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


def play_game(seed: str, bots: Bots) -> list[Turn]:
    return list(play_on(Game.start(Rules(), Shuffle(seed.encode()), dealer=Seat.FIRST)[0], bots))


def by_deal(turns: list[Turn]) -> list[list[Turn]]:
    return [list(deal) for _, deal in groupby(turns, lambda turn: turn.before.deal.number)]


def chance_between_deals(game: Game, seat: Seat) -> float:
    if game.result:
        return game.result.winner is seat
    return Position.of(view_for(game, seat)).before_the_deal()


def duplicate_pair(name: str, opponent: str, seed: str) -> tuple[float, list[float]]:
    """The bot's share of two games with the seats swapped, and the time of each real choice."""
    wins, seconds = 0.0, []
    for seat in Seat:
        turns = play_game(seed, [HOUSE_BOTS[name if s is seat else opponent]() for s in Seat])
        wins += chance_between_deals(turns[-1].after, seat)
        seconds += [turn.seconds for turn in turns if turn.seat is seat and turn.had_a_choice]
    return wins / 2, seconds


def game_with_itself(seed: str) -> tuple[float, list[tuple[int, int]]]:
    """Whether the first dealer won, and the dealer's points and pone's in each full deal."""
    turns = play_game(seed, [Expert(), Expert()])
    points = []
    for deal in by_deal(turns)[:-1]:
        start, end = deal[0].before, deal[-1].after
        dealer, pone = (
            end.scores[s] - start.scores[s] for s in (start.deal.dealer, start.deal.pone)
        )
        points.append((dealer, pone))
    return chance_between_deals(turns[-1].after, Seat.FIRST), points


def gains_in_a_pair(ideas: Sequence[str], opponent: str, seed: str) -> list[float]:
    """What each idea adds to the expert's chance in a game.

    Every deal is played again without the idea, from the same score and cards, and the two are
    compared by the winning chances that they leave. That is far less noisy than who won.
    """
    gains = [0.0] * len(ideas)
    for seat in Seat:
        bots = [Expert() if s is seat else HOUSE_BOTS[opponent]() for s in Seat]
        deals = by_deal(play_game(seed, bots))
        for number, idea in enumerate(ideas):
            for deal in deals:
                without = _deal_without(idea, deal, bots, seat)
                gain = chance_between_deals(deal[-1].after, seat)
                gains[number] += (gain - chance_between_deals(without, seat)) / 2
    return gains


def _deal_without(idea: str, deal: list[Turn], bots: Bots, seat: Seat) -> Game:
    game, played = deal[0].before, {(turn.before.deal, turn.seat): turn.move for turn in deal}
    while not game.result and game.deal.number == deal[0].before.deal.number:
        mover = game.to_move[0]
        if mover is seat and game.phase is IDEAS[idea].phase:
            with IDEAS[idea].switched_off():
                move = choose(bots[mover], game, mover)
        else:
            move = played.get((game.deal, mover)) or choose(bots[mover], game, mover)
        game, _ = game.move(mover, move)
    return game


def over_seeds(job: Callable[[str], T], name: str, count: int, cores: int) -> list[T]:
    with ProcessPoolExecutor(cores, get_context("spawn")) as pool:
        return list(pool.map(job, [f"{name}-{number}" for number in range(count)], chunksize=10))


def margin(values: Sequence[float]) -> float:
    """Half the width of the mean's 95% interval."""
    return 1.96 * stdev(values) / sqrt(len(values))


def report(what: str, figure: str, target: str, met: bool) -> bool:
    print(f"{what}: {figure}. The target of {target} is {'met' if met else 'MISSED'}.", flush=True)
    return met


def report_near(what: str, values: Sequence[float], expected: float, within: float) -> bool:
    figure = f"{fmean(values):.2f} ±{margin(values):.2f}"
    met = abs(fmean(values) - expected) <= within
    return report(what, figure, f"{expected:g} ±{within:g}", met)


def baselines(games: int = 40_000, cores: int = CORES) -> bool:
    pairs = over_seeds(partial(duplicate_pair, "steady", "greedy"), "proof", games // 2, cores)
    wins = [100 * share for share, _ in pairs]
    return report_near(f"steady against greedy, % of {games:,} games", wins, 58.4, 0.5)


def expert(games: int = 20_000, cores: int = CORES) -> bool:
    pairs = over_seeds(partial(duplicate_pair, "expert", "steady"), "proof", games // 2, cores)
    wins = [100 * share for share, _ in pairs]
    taken = 1000 * fmean([each for _, seconds in pairs for each in seconds])
    what, figure = f"expert against steady, % of {games:,} games", f"{fmean(wins):.2f}"
    strong = report(what, f"{figure} ±{margin(wins):.2f}", "58 or more", fmean(wins) >= 58)
    return report("CPU for a choice", f"{taken:.1f} ms", "under 10 ms", taken < 10) and strong


def self_play(games: int = 4_000, cores: int = CORES) -> bool:
    played = over_seeds(game_with_itself, "proof-self", games, cores)
    dealer, pone = zip(*[deal for _, deals in played for deal in deals], strict=True)
    first = [100 * won for won, _ in played]
    return all(
        [
            report_near("The dealer's points in a full deal", dealer, 16.2, 0.3),
            report_near("Pone's points in a full deal", pone, 10.2, 0.3),
            report_near(f"The first dealer, % of {games:,} games", first, 56, 2),
        ]
    )


def ideas(
    games: int = 2_000,
    cores: int = CORES,
    only: Sequence[str] = tuple(IDEAS),
    opponent: str = "steady",
) -> bool:
    pairs = over_seeds(partial(gains_in_a_pair, only, opponent), "tuning", games // 2, cores)
    print(f"Games in 100 that each idea gains against {opponent}, over {games:,} games:")
    for idea, gains in zip(only, zip(*pairs, strict=True), strict=True):
        print(f"  {IDEAS[idea].name:<40}{100 * fmean(gains):+.2f} ±{100 * margin(gains):.2f}")
    return True


def run() -> bool:
    print("This takes up to two hours of CPU. Each ± is a 95% interval.", flush=True)
    return all([baselines(), expert(), self_play()])


def main() -> None:
    parts: dict[str, Callable[..., bool]] = {
        "baselines": baselines,
        "expert": expert,
        "self-play": self_play,
        "ideas": ideas,
    }
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("part", choices=parts)
    parser.add_argument("--games", type=int)
    parser.add_argument("--cores", type=int)
    parser.add_argument("--only", nargs="+", choices=IDEAS, help="which ideas to measure")
    parser.add_argument("--opponent", choices=["greedy", "steady", "expert"], help="for ideas")
    options = vars(parser.parse_args())
    part = options.pop("part")
    if options.get("games", 4) < 4 or options.get("cores", 1) < 1:
        parser.error("It takes at least 4 games and 1 core.")
    if part != "ideas" and options.keys() & {"only", "opponent"}:
        parser.error("--only and --opponent go with `ideas`.")
    raise SystemExit(not parts[part](**options))


if __name__ == "__main__":
    main()
