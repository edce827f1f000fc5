"""How games move a rating. It is Glicko's model, with a memory of recent opponents. It is pure.

Glicko takes each game as fresh evidence. Games against one opponent are not: they all share the
error in that opponent's rating. So a rating keeps a tally for each recent opponent. After more
games, it takes out what the old tally added, and adds what the whole new tally shows.
"""

import math
from typing import NamedTuple

PROVISIONAL_DEVIATION = 60

_SCALE = 400 / math.log(10)
_FIRST_DEVIATION = 100
_DRIFT = 4
"""By how much a player's strength may change in a week."""
# Bots play thousands of games in no time. The next two limits make old games count for less, so
# that a bot's rating can still follow a new version of it.
_LEAST_DEVIATION = 15
_MOST_GAMES_IN_A_TALLY = 500
_MOST_TALLIES = 8
_WINS_TO_COUNT = 5
_HIGHEST_BY_NEWCOMERS = 1550


class Tally(NamedTuple):
    """The games against one opponent. Older ones count as fractions."""

    opponent_id: str
    games: float = 0
    wins: float = 0
    precision: float = 0
    """What they added to the rating's precision, which is 1 / deviation²."""
    weighted_rating: float = 0
    """What they added to the rating times its precision."""


class Rating(NamedTuple):
    """With a deviation of 0 it is fixed, as a house bot's is."""

    rating: float = 1500
    deviation: float = _FIRST_DEVIATION
    group_deviation: float = _FIRST_DEVIATION
    """The error shared by all who are linked by games. More games among them do not shrink it."""
    tallies: tuple[Tally, ...] = ()
    """The latest opponent is first."""

    @property
    def stated_deviation(self) -> float:
        return max(self.deviation, self.group_deviation)


class Opponent(NamedTuple):
    """Rated without their earlier games against this player, which the tally has."""

    id: str
    rating: float
    deviation: float
    group_deviation: float
    wins: int
    """Against anyone, before these games."""


def after_rest(player: Rating, weeks: float) -> Rating:
    """Less is known of a player who has been away."""
    deviation = math.hypot(player.deviation, _DRIFT * math.sqrt(weeks))
    return _widened(player, min(deviation, _FIRST_DEVIATION))


def as_opponent(rating: Rating, player_id: str, wins: int, *, of: str) -> Opponent:
    return Opponent(player_id, *_apart_from(rating, of), rating.group_deviation, wins)


def after_games(player: Rating, opponent: Opponent, *, won: int, lost: int) -> Rating:
    if not player.deviation:
        return player
    old = _tally_for(player, opponent.id)
    kept = _MOST_GAMES_IN_A_TALLY / max(old.games, _MOST_GAMES_IN_A_TALLY)
    games, wins = old.games * kept + won + lost, old.wins * kept + won
    before, deviation = _apart_from(player, opponent.id)
    rating, precision = _shown_by(games, wins, before, deviation, opponent)

    # Anyone can make accounts that lose on purpose, so an opponent with few wins moves only a
    # newcomer's rating. Losses are left out as well as wins, or an honest player could only fall.
    if opponent.deviation and opponent.wins + lost < _WINS_TO_COUNT:
        if deviation <= PROVISIONAL_DEVIATION or before >= _HIGHEST_BY_NEWCOMERS:
            rating, precision = before, 0
        elif rating > _HIGHEST_BY_NEWCOMERS:
            rating, precision = _HIGHEST_BY_NEWCOMERS, 0

    total = deviation**-2 + precision
    tally = Tally(opponent.id, games, wins, precision, total * rating - before / deviation**2)
    others = [each for each in player.tallies if each.opponent_id != opponent.id]
    tallies = (tally, *others[: _MOST_TALLIES - 1])
    group = _group_deviation(player, opponent, len(tallies), precision - old.precision)
    after = Rating(rating, total**-0.5, group, tallies)
    return _widened(after, max(after.deviation, _LEAST_DEVIATION))


def _shown_by(
    games: float, wins: float, rating: float, deviation: float, opponent: Opponent
) -> tuple[float, float]:
    """The likeliest rating after these games against one opponent, and the precision they add."""
    lead, variance = rating - opponent.rating, deviation**2 + opponent.deviation**2
    likeliest = _likeliest_lead(lead, variance, games, wins)
    chance = _chance(likeliest)
    precision = 1 / (_SCALE**2 / (games * chance * (1 - chance)) + opponent.deviation**2)
    return rating + (likeliest - lead) * deviation**2 / variance, precision


def _group_deviation(player: Rating, opponent: Opponent, opponents: int, gained: float) -> float:
    """Games within a group cannot show how strong the group is. The error in that shrinks only as
    the group gains players, or by the precision `gained` against the house's fixed ratings."""
    if opponent.deviation:
        group = min(opponent.group_deviation, _FIRST_DEVIATION / math.sqrt(1 + opponents))
    else:
        group = (player.group_deviation**-2 + max(gained, 0)) ** -0.5
    return min(group, player.group_deviation)


def _apart_from(player: Rating, opponent_id: str) -> tuple[float, float]:
    """The rating and deviation that the player would have without the tally for that opponent."""
    tally = _tally_for(player, opponent_id)
    if not tally.games:
        return player.rating, player.deviation
    precision = max(player.deviation**-2 - tally.precision, _FIRST_DEVIATION**-2)
    gained = (tally.weighted_rating - tally.precision * player.rating) / precision
    return player.rating - gained, precision**-0.5


def _likeliest_lead(expected: float, variance: float, games: float, wins: float) -> float:
    """By Newton's method, in steps small enough that it cannot run away."""
    lead, step = expected, math.inf
    while abs(step) > 1e-6:
        chance = _chance(lead)
        slope = (wins - games * chance) / _SCALE - (lead - expected) / variance
        step = slope / (games * chance * (1 - chance) / _SCALE**2 + 1 / variance)
        lead += max(-_SCALE, min(step, _SCALE))
    return lead


def _chance(lead: float) -> float:
    return 1 / (1 + math.exp(-lead / _SCALE))


def _tally_for(player: Rating, opponent_id: str) -> Tally:
    found = (each for each in player.tallies if each.opponent_id == opponent_id)
    return next(found, Tally(opponent_id))


def _widened(player: Rating, deviation: float) -> Rating:
    """Every game so far counts for less, by the same share."""
    if not player.deviation or deviation == player.deviation:
        return player
    share = (player.deviation / deviation) ** 2
    tallies = [Tally(id_, *[share * each for each in sums]) for id_, *sums in player.tallies]
    return player._replace(deviation=deviation, tallies=tuple(tallies))
