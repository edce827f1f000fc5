"""The games that a ladder needs for its order, beside a round robin's for as good an order.

Both play the same simulated terms, and fit their ratings alike. The round robin keeps its games
from week to week, and gives each pair of current versions the same number.
"""

from itertools import combinations
from random import Random
from statistics import fmean

from benchmarks.timing import report_targets
from pegboard.server.ladders.fitting import Fit, Games
from pegboard.server.ladders.ladder import Ladder
from pegboard.server.ladders.log_pb2 import LadderEntry, Leased, Reported, Submitted
from pegboard.server.ladders.scheduling import next_batch
from tests.server.ladders.term import WORTH, disorder, result

ENTRANTS, WEEKS, RESUBMITTING, TERMS = 40, 5, 10, 8


def play(
    ladder: Ladder, batch: Leased, strengths: dict[str, float], random: Random, worth: int
) -> None:
    wins, rate, variance = result(random, batch.sides, strengths, batch.games, worth)
    batch.id = str(len(ladder.reported))
    report = Reported(id=batch.id, wins=[wins, batch.games - wins], forfeits=[0, 0])
    report.adjusted_win_rate, report.variance = rate, variance
    ladder.apply(LadderEntry(leased=batch, reported=report))


def term(seed: int, round_robin_games: int = 0, worth: int = WORTH) -> tuple[float, float]:
    """Its games, and its mean disorder at the ends of the weeks."""
    pupils, random, ladder, fit = Random(seed), Random(-seed), Ladder("", ""), Fit()
    ladder.settings.precision = 15
    strengths: dict[str, float] = {}
    disorders = []
    for week in range(WEEKS):
        for pupil in map(str, pupils.sample(range(ENTRANTS), RESUBMITTING if week else ENTRANTS)):
            strengths[version := f"{pupil}.{week}"] = pupils.gauss(1430, 110)
            ladder.apply(LadderEntry(joined=pupil, submitted=Submitted(id=version, author=pupil)))
            ladder.versions[version].works = True
        current = sorted(version.id for version in ladder.current().values())
        if round_robin_games:
            for sides in combinations(current, 2):
                if sides not in ladder.meetings:
                    play(
                        ladder,
                        Leased(sides=sides, games=round_robin_games),
                        strengths,
                        random,
                        worth,
                    )
            fit = Games(ladder).fit(fit)
        while not round_robin_games and (batch := next_batch(ladder, fit, 0, ())):
            play(ladder, batch, strengths, random, worth)
            fit = Games(ladder).fit(fit)
        disorders.append(disorder(fit.ratings, {side: strengths[side] for side in current}))
    return ladder.games.total() / 2, fmean(disorders)


def terms(round_robin_games: int = 0, worth: int = WORTH) -> tuple[float, float]:
    games, disorders = zip(
        *[term(n + 1, round_robin_games, worth) for n in range(TERMS)], strict=True
    )
    return fmean(games), fmean(disorders)


def games_to_match(wanted: float, worth: int) -> float:
    """Disorder falls as one over the games, which gives the last step."""
    each = 100 // worth
    for _ in range(2):
        games, found = terms(each, worth)
        each = round(each * found / wanted)
    return games * found / wanted


def run() -> bool:
    games, found = terms()
    print(f"The ladder: {games:,.0f} games, for {found:.0f} Elo of disorder among 780 pairs.")
    plain, adjusted = games_to_match(found, 1), games_to_match(found, WORTH)
    print(f"A round robin: {plain:,.0f} games, or {adjusted:,.0f} with the luck taken out too.")
    print(f"Choosing the games alone: {games / adjusted:.2f}x.")
    return report_targets({"The ladder's games, to a round robin's": (games / plain, 0.5)})
