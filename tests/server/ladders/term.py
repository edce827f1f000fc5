"""A simulated term: bots that are only a known strength, and runners that draw their results."""

from itertools import combinations
from math import sqrt

from pegboard.server.ratings.house import HOUSE_RATINGS
from pegboard.v1 import ladder_service_pb2 as pb

WORTH = 3
"""How many plain games an adjusted one counts for: about what the arena measures."""


def result(random, sides, strengths, games, worth=WORTH):
    """The first side's wins, its adjusted win rate, and that rate's variance."""
    one, other = ((HOUSE_RATINGS | strengths)[side] for side in sides)
    chance = 1 / (1 + 10 ** ((other - one) / 400))
    variance = chance * (1 - chance) / games / worth
    adjusted = min(max(random.gauss(chance, sqrt(variance)), 0), 1)
    return sum(random.random() < chance for _ in range(games)), adjusted, variance


def report_of(random, ladder_id, batch, strengths):
    """A version with no strength is broken."""
    report = pb.ReportBatchRequest(ladder_id=ladder_id, batch_id=batch.id)
    if batch.is_trial and strengths[batch.version_ids[0]] is None:
        report.sides.add(fault="It did not load.", forfeits=batch.games)
        report.sides.add(wins=batch.games)
        return report
    wins, report.adjusted_win_rate, report.variance = result(
        random, batch.version_ids, strengths, batch.games
    )
    report.sides.add(wins=wins, log="hello\n", lost_games=["a record"] * 3)
    report.sides.add(wins=batch.games - wins)
    return report


def disorder(ratings, strengths):
    """The sum, over the pairs that are in the wrong order, of the true gap between them."""
    return sum(
        abs(gap)
        for one, other in combinations(strengths, 2)
        if (gap := strengths[one] - strengths[other]) * (ratings[one] - ratings[other]) <= 0
    )
