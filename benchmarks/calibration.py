"""Whether the coach's chances come true, by stage of the game. docs/expert.md has the figures.

The expert plays itself from close scores. The coach gives its chances in the first deal, and the
game is played to its end. Chances that are nearly certain are left out, since they would hide a
fault in the others. Each figure is the mean chance less the share of games won, in 100 games.
"""

import argparse
from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from random import Random
from statistics import fmean

from benchmarks.bot_games import CORES, Turn, by_deal, margin, over_seeds, play_on, report, start
from pegboard.bots import Expert
from pegboard.bots.analysis import rank_discards, rank_plays, winning_chance
from pegboard.bots.analysis.outlook import outlook
from pegboard.engine import Discard, Phase, PlayCard, Seat, view_for

STAGES = {"Last": (1, 15), "Late": (16, 45), "Earlier": (46, 121)}
"""The least and the most that a player needs."""
KINDS = ("Discard", "Play", "Before the deal", "Chart")
"""The first two are for the player who chooses, and the last two are for the favourite."""

_CLOSE = 0.4
"""How far from evens a chance may be."""

Errors = dict[str, list[float]]


def errors_in_a_game(stage: str, seed: str) -> Errors:
    """By kind: each chance, less 1 if it came true."""
    random, before = Random(seed), 1.0
    while abs(before - 0.5) > _CLOSE:
        needs = [random.randint(*STAGES[stage]) for _ in Seat]
        before = winning_chance(
            is_dealer=True, my_score=121 - needs[0], opponent_score=121 - needs[1]
        )
    turns = list(play_on(start(seed, needs), [Expert(), Expert()]))
    result, first_deal = turns[-1].after.result, by_deal(turns)[0]
    assert result

    chances = [("Before the deal", *_favourite(before))]
    chances += [_for_the_move(turn) for turn in first_deal if turn.had_a_choice]
    in_the_play = [turn.before for turn in first_deal if turn.before.phase is Phase.PLAY]
    chances += [("Chart", *_favourite(outlook(game, Seat.FIRST))) for game in in_the_play[::3]]
    errors: Errors = defaultdict(list)
    for kind, seat, chance in chances:
        if abs(chance - 0.5) <= _CLOSE:
            errors[kind].append(chance - (result.winner is seat))
    return errors


def _favourite(first_seats_chance: float) -> tuple[Seat, float]:
    if first_seats_chance >= 0.5:
        return Seat.FIRST, first_seats_chance
    return Seat.SECOND, 1 - first_seats_chance


def _for_the_move(turn: Turn) -> tuple[str, Seat, float]:
    view = view_for(turn.before, turn.seat)
    if isinstance(turn.move, PlayCard):
        chances = {value.card: value.winning_chance for value in rank_plays(view)}
        return "Play", turn.seat, chances[turn.move.card]
    ranked = rank_discards(
        view.hand,
        is_dealer=view.is_dealer,
        my_score=view.my_score,
        opponent_score=view.opponent_score,
    )
    (made,) = [value for value in ranked if Discard(value.discard) == turn.move]
    return "Discard", turn.seat, made.winning_chance


def mean_error(games: Sequence[Errors], kind: str) -> tuple[float, float]:
    """In 100 games, with its margin. A game is the unit, since its chances come true together."""
    by_game = [game.get(kind, []) for game in games]
    mean, in_a_game = fmean([e for each in by_game for e in each]), fmean(map(len, by_game))
    spread = [(sum(each) - mean * len(each)) / in_a_game for each in by_game]
    return 100 * mean, 100 * margin(spread)


def run(games: int = 10_000, cores: int = CORES) -> bool:
    """The earlier stages take longer to play out, and get a tenth of the games each."""
    found = {}
    for stage, (least, most) in STAGES.items():
        count = games if stage == "Last" else games // 10
        played = over_seeds(partial(errors_in_a_game, stage), f"proof-coach-{stage}", count, cores)
        print(f"{stage}: {count:,} games in which each player needs {least} to {most}.")
        for kind in KINDS:
            found[stage, kind] = mean_error(played, kind)
            print("  {:<18}{:+.1f} ±{:.1f}".format(kind, *found[stage, kind]), flush=True)
    worst = max([found["Last", kind][0] for kind in KINDS], key=abs)
    return report("The largest error at the end", f"{worst:+.1f}", "2 or less", abs(worst) <= 2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, argument_default=argparse.SUPPRESS)
    parser.add_argument("--games", type=int, help="how many to play from the last stage")
    parser.add_argument("--cores", type=int)
    options = vars(parser.parse_args())
    if options.get("games", 400) < 400 or options.get("cores", 1) < 1:
        parser.error("It takes at least 400 games and 1 core.")
    raise SystemExit(not run(**options))


if __name__ == "__main__":
    main()
