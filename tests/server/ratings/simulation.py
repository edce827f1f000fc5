"""Players of known strengths, in single games, long matches and games at once."""

from random import Random
from statistics import fmean

from pegboard.server.ratings import glicko
from pegboard.server.ratings.house import HOUSE_RATINGS

MARKS = 20, 100, 1000


class Glicko:
    """As the server counts: each result against the opponent's rating when it ends."""

    def __init__(self, deviation=glicko.Rating().deviation):  # noqa: B008
        self.newcomer = glicko.Rating(1500, deviation)

    def first_rating(self, player):
        return glicko.Rating(HOUSE_RATINGS[player], 0) if player in HOUSE_RATINGS else self.newcomer

    def rest(self, rating):
        return glicko.after_rest(rating, 1)

    def play(self, one, other, matches):
        for wins in matches:
            losses = [not won for won in wins]
            one, other = (
                glicko.after_games(one, other, wins),
                glicko.after_games(other, one, losses),
            )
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


def summary(errors):
    """The root mean square error, and the share of stated intervals that hold the truth."""
    held = fmean(abs(error) <= 2 * deviation for error, deviation in errors)
    return fmean(error**2 for error, _ in errors) ** 0.5, held
