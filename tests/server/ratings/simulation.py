"""Players of known strengths, in single games, long matches and games at once."""

from random import Random
from statistics import fmean
from typing import NamedTuple

from pegboard.server.ratings import estimate
from pegboard.server.ratings.house import HOUSE_RATINGS

MARKS = 20, 100, 1000


class Rated(NamedTuple):
    id: str
    estimate: estimate.Rating
    wins: int = 0

    @property
    def rating(self):
        return self.estimate.rating

    @property
    def deviation(self):
        return self.estimate.stated_deviation

    def after(self, other, won, lost):
        opponent = estimate.as_opponent(other.estimate, other.id, other.wins, of=self.id)
        rating = estimate.after_games(self.estimate, opponent, won=won, lost=lost)
        return Rated(self.id, rating, self.wins + won)


class Ours:
    """As the server counts: each result against the opponent's rating when it ends."""

    @staticmethod
    def first_rating(player):
        fixed = (HOUSE_RATINGS[player], 0, 0) if player in HOUSE_RATINGS else ()
        return Rated(str(player), estimate.Rating(*fixed))

    @staticmethod
    def rest(player):
        return player._replace(estimate=estimate.after_rest(player.estimate, 1))

    @staticmethod
    def play(one, other, matches):
        for wins in matches:
            won, lost = wins.count(True), wins.count(False)
            one, other = one.after(other, won, lost), other.after(one, lost, won)
        return one, other


def simulate(system, seed, players=150, games=MARKS[-1]):
    """By mark, each player's error and deviation when they had first played that many games.

    Four in five are people, and the rest are bots of any quality. Strengths wander by 4 a week.
    """
    random = Random(seed)
    truth = {n: random.gauss(*((1490, 75) if n % 5 else (1440, 170))) for n in range(players)}
    truth |= HOUSE_RATINGS
    ratings, played = {who: system.first_rating(who) for who in truth}, dict.fromkeys(truth, 0)
    found = {mark: {} for mark in MARKS if mark <= games}
    while len(found[games]) < players:
        for one in range(players):
            truth[one] += random.gauss(0, 4)
            ratings[one] = system.rest(ratings[one])
            house = random.choice(["greedy", "steady", "expert"])
            other = (
                house if random.random() < 0.25 else (one + random.randrange(1, players)) % players
            )
            count, each = random.choices([(1, 1), (1, 3), (1, 40), (20, 1)], [10, 6, 1, 1])[0]
            chance = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            matches = [[random.random() < chance for _ in range(each)] for _ in range(count)]
            ratings[one], ratings[other] = system.play(ratings[one], ratings[other], matches)
            for who in (one, other):
                played[who] += count * each
                for mark, errors in found.items():
                    if played[who] >= mark and who not in HOUSE_RATINGS:
                        errors.setdefault(
                            who, (ratings[who].rating - truth[who], ratings[who].deviation)
                        )
    return {mark: list(errors.values()) for mark, errors in found.items()}


def closed_groups(system, seed, size, players=120):
    """Each one's error and deviation after about 400 games, all within a group of that size."""
    random, found = Random(seed), []
    for _ in range(players // size):
        truth = [random.gauss(1490, 75) for _ in range(size)]
        ratings = [system.first_rating(n) for n in range(size)]
        for _ in range(20 * size):
            one, other = random.sample(range(size), 2)
            chance = 1 / (1 + 10 ** ((truth[other] - truth[one]) / 400))
            wins = [random.random() < chance for _ in range(10)]
            ratings[one], ratings[other] = system.play(ratings[one], ratings[other], [wins])
        found += [(r.rating - t, r.deviation) for r, t in zip(ratings, truth, strict=True)]
    return found


def summary(errors):
    """The root mean square error, and the share of stated intervals that hold the truth."""
    held = fmean(abs(error) <= 2 * deviation for error, deviation in errors)
    return fmean(error**2 for error, _ in errors) ** 0.5, held
