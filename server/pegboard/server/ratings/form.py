"""A player's form: their rating and their totals, as a fold over their results."""

from collections.abc import Iterable

from pegboard.engine.results import SKUNK_SPREAD
from pegboard.server.players.player import HOUSE_BY_ID
from pegboard.server.ratings import glicko
from pegboard.server.ratings.house import HOUSE_RATINGS
from pegboard.server.ratings.log_pb2 import Form, Points, RatingEntry, Result
from pegboard.v1 import player_pb2

_WEEK_MS = 7 * 24 * 3600 * 1000


def new_form(player_id: str) -> Form:
    if bot := HOUSE_BY_ID.get(player_id):
        return Form(rating=HOUSE_RATINGS[bot.name], deviation=0)
    return Form(**glicko.Rating()._asdict())


def after(form: Form, result: Result, time_ms: int) -> Form:
    if not result.spreads:
        return form
    opponent = glicko.Rating(
        result.opponent_rating, result.opponent_deviation, result.opponent_wins
    )
    wins = [spread > 0 for spread in result.spreads]
    rating = glicko.after_games(rested(form, time_ms), opponent, wins)
    return Form(
        rating=rating.rating,
        deviation=rating.deviation,
        time_ms=time_ms,
        wins=form.wins + sum(spread > 0 for spread in result.spreads),
        losses=form.losses + sum(spread < 0 for spread in result.spreads),
        skunks=form.skunks + sum(spread >= SKUNK_SPREAD for spread in result.spreads),
        skunked=form.skunked + sum(-spread >= SKUNK_SPREAD for spread in result.spreads),
        spread=form.spread + sum(result.spreads),
        as_dealer=_added(form.as_dealer, result.as_dealer),
        as_pone=_added(form.as_pone, result.as_pone),
    )


def refold(form: Form, log: Iterable[RatingEntry]) -> Form:
    """With each correction in the place, and at the time, of the result that it replaces."""
    results: dict[str, tuple[Result, int]] = {}
    for entry in log:
        _, time_ms = results.get(entry.result.key, (None, entry.time_ms))
        results[entry.result.key] = entry.result, time_ms
    for result, time_ms in results.values():
        form = after(form, result, time_ms)
    return form


def rating_at(form: Form, now: float) -> player_pb2.Rating:
    return rating_message(*rested(form, round(now * 1000))[:2])


def rating_message(rating: float, deviation: float) -> player_pb2.Rating:
    provisional = deviation > glicko.PROVISIONAL_DEVIATION
    return player_pb2.Rating(rating=rating, deviation=deviation, provisional=provisional)


def rested(form: Form, time_ms: int) -> glicko.Rating:
    weeks = max(time_ms - form.time_ms, 0) / _WEEK_MS
    return glicko.after_rest(glicko.Rating(form.rating, form.deviation, form.wins), weeks)


def _added(first: Points, second: Points) -> Points:
    return Points(
        deals=first.deals + second.deals,
        hand=first.hand + second.hand,
        crib=first.crib + second.crib,
        play=first.play + second.play,
    )
