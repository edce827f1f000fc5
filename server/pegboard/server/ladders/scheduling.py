"""Which games would teach a ladder most."""

from collections import Counter
from collections.abc import Iterable
from itertools import combinations
from math import sqrt

from pegboard.server.ladders.fitting import SLOPE, Fit
from pegboard.server.ladders.ladder import Ladder
from pegboard.server.ladders.log_pb2 import Leased
from pegboard.server.ratings.house import HOUSE_RATINGS

_TRIAL_GAMES = 4
_BATCH_GAMES = 100
_LEAST_GAMES = 200
_FIRST_OPPONENT = "steady"
_SURE = 1.96


def next_batch(ladder: Ladder, fit: Fit, now: float, leased: Iterable[Leased]) -> Leased | None:
    """Trials, then new versions, then the order most in doubt. `leased` are being played."""
    coming: Counter[str] = Counter()
    for batch in leased:
        coming.update(dict.fromkeys(batch.sides, batch.games))
    for version in ladder.untried():
        if not coming[version.id]:
            return Leased(sides=[version.id, "greedy"], games=_TRIAL_GAMES, is_trial=True)
    current = [version.id for version in ladder.current().values()]
    rated = [side for side in (*current, *HOUSE_RATINGS) if side in fit.ratings]
    precision = ladder.settings.precision / (2 if ladder.is_frozen(now) else 1)
    sides = _new_version(ladder, fit, current, rated, coming) or _in_doubt(
        fit, rated, coming, precision
    )
    return Leased(sides=sides, games=_BATCH_GAMES) if sides else None


def _new_version(
    ladder: Ladder, fit: Fit, current: list[str], rated: list[str], coming: Counter[str]
) -> tuple[str, str] | None:
    newest = min(current, key=lambda side: ladder.games[side] + coming[side], default=None)
    if newest is None or ladder.games[newest] + coming[newest] >= _LEAST_GAMES:
        return None
    if newest not in fit.ratings:
        return newest, _FIRST_OPPONENT
    others = [side for side in rated if side != newest]
    return newest, min(others, key=lambda side: abs(fit.ratings[side] - fit.ratings[newest]))


def _in_doubt(
    fit: Fit, rated: list[str], coming: Counter[str], precision: float
) -> tuple[str, str] | None:
    """The two that are likeliest to be in the wrong order by more than `precision`."""
    least_sure, found = _SURE, None
    for one, other in combinations(rated, 2):
        if variance := fit.variance_of_lead(one, other):
            games = sum(coming[side] for side in (one, other) if side not in HOUSE_RATINGS)
            information = 1 / variance + games * fit.worth * SLOPE**2 / 8
            sureness = (abs(fit.ratings[one] - fit.ratings[other]) + precision) * sqrt(information)
            if sureness < least_sure:
                least_sure, found = sureness, (one, other)
    return found
