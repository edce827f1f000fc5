"""How strong the house bots are. docs/expert.md has the figures.

Everything is seeded. No seed that starts with `proof` may be used to tune a bot.
"""

import argparse
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from random import Random
from statistics import fmean
from typing import NamedTuple

from benchmarks.bot_games import (
    CORES,
    Bots,
    Turn,
    by_deal,
    choose,
    margin,
    over_seeds,
    payoff,
    play_deal,
    play_game,
    report,
    start,
)
from benchmarks.ideas import IDEAS
from benchmarks.released import released_program
from benchmarks.released_expert import ReleasedExpert
from pegboard.bots import HOUSE_BOTS, Bot, Card, Expert, View
from pegboard.bots.expert.board import game_points
from pegboard.engine import Game, Seat

_LAST_DEALS = 22
"""A deal may well be the last when a player needs no more than this."""
_REDEALS = 6


class Duel(NamedTuple):
    """One game of a bot against a rival."""

    lead: float
    """How far the bot's payoff is above a half, estimated deal by deal."""
    won: bool
    seconds: list[float]
    """For each real choice of the bot's."""


class ExpertForTheWin(Expert):
    """It takes no notice of what a skunk pays."""

    def discard(self, view: View) -> Sequence[Card]:
        return super().discard(replace(view, rules=replace(view.rules, skunk_points=2)))

    def play(self, view: View) -> Card:
        return super().play(replace(view, rules=replace(view.rules, skunk_points=2)))


def duel(game: Game, bot: Bot, rival: Bot, seed: str, redeals: int = 0) -> Duel:
    """Play a game in which every deal is duplicated: played again with the seats swapped.

    Half the difference in the payoffs that the two leave is what the bot gained in that deal. The
    game then goes on from the first of them. Two bots that are much alike mostly play a deal the
    same way, so this has far less noise than duplicating whole games. Most of the noise that is
    left comes from close last deals, so each of those is averaged with `redeals` of other cards.
    """
    seat, lead, seconds = Random(f"seat-{seed}").choice(list(Seat)), 0.0, []
    bots = [bot if each is seat else rival for each in Seat]
    while not game.result:
        needs = [121 - game.scores[each] for each in (game.deal.dealer, game.deal.pone)]
        turns = play_deal(game, bots)
        gains = [_gain(turns, bots, seat)]
        if min(needs) <= _LAST_DEALS and 0.1 < payoff(game, seat) < 0.9:
            new_seat = Seat.FIRST if seat is game.deal.dealer else Seat.SECOND
            reseated = [bot if each is new_seat else rival for each in Seat]
            for number in range(redeals):
                again = start(f"{seed}-{game.deal.number}-{number}", needs, game.rules.skunk_points)
                gains.append(_gain(play_deal(again, reseated), reseated, new_seat))
        lead += fmean(gains)
        seconds += [turn.seconds for turn in turns if turn.seat is seat and turn.had_a_choice]
        game = turns[-1].after
    return Duel(lead, game.result.winner is seat, seconds)


def _gain(deal: list[Turn], bots: Bots, seat: Seat) -> float:
    swapped = play_deal(deal[0].before, bots[::-1])
    return (payoff(deal[-1].after, seat) - payoff(swapped[-1].after, seat)) / 2


def duel_with_released(seed: str) -> Duel:
    return duel(start(seed), Expert(), ReleasedExpert(), seed, _REDEALS)


def duel_for_game_points(seed: str) -> Duel:
    """From a score at which the leader is about to go out, and the other is just short of 91."""
    random = Random(seed)
    needs = random.sample([random.randint(3, 12), random.randint(31, 38)], 2)
    return duel(start(seed, needs, skunk_points=3), Expert(), ExpertForTheWin(), seed)


def duplicate_pair(name: str, opponent: str, seed: str) -> tuple[float, list[float]]:
    """The bot's share of two games with the seats swapped, and the time of each real choice."""
    wins, seconds = 0.0, []
    for seat in Seat:
        turns = play_game(seed, [HOUSE_BOTS[name if s is seat else opponent]() for s in Seat])
        wins += payoff(turns[-1].after, seat)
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
    return payoff(turns[-1].after, Seat.FIRST), points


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
                gain = payoff(deal[-1].after, seat)
                gains[number] += (gain - payoff(without, seat)) / 2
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


def released(games: int = 4_000, cores: int = CORES) -> bool:
    released_program("python")  # installed once, before the workers need it
    duels = over_seeds(duel_with_released, "proof-released", games, cores)
    wins, won = [50 + 100 * each.lead for each in duels], [100.0 * each.won for each in duels]
    seconds = sorted([taken for each in duels for taken in each.seconds])
    print(f"Games that expert won outright: {fmean(won):.1f}% ±{margin(won):.1f}.")
    print(f"99 choices in 100 took under {1000 * seconds[len(seconds) * 99 // 100]:.1f} ms.")
    strong = report(
        f"expert against 0.1.0's, % of {games:,} games, deal by deal",
        f"{fmean(wins):.2f} ±{margin(wins):.2f}",
        "51 or more, with the interval above 50,",
        fmean(wins) >= 51 and fmean(wins) - margin(wins) > 50,
    )
    taken = 1000 * fmean(seconds)
    return report("CPU for a choice", f"{taken:.1f} ms", "under 10 ms", taken < 10) and strong


def for_game_points(games: int = 10_000, cores: int = CORES) -> bool:
    duels = over_seeds(duel_for_game_points, "proof-line", games, cores)
    gains = [100 * game_points(0.5 + each.lead) for each in duels]
    return report(
        f"Net game points in 100 games that playing for them gains, over {games:,} endings",
        f"{fmean(gains):+.2f} ±{margin(gains):.2f}",
        "an interval above 0",
        fmean(gains) > margin(gains),
    )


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
    print("This takes about three hours of CPU. Each ± is a 95% interval.", flush=True)
    return all([baselines(), expert(), released(), for_game_points(), self_play()])


def main() -> None:
    parts: dict[str, Callable[..., bool]] = {
        "baselines": baselines,
        "expert": expert,
        "released": released,
        "game-points": for_game_points,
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
