"""A player's form: their rating and their totals, as a fold over their results."""

from collections.abc import Iterable

from pegboard.engine.results import SKUNK_SPREAD
from pegboard.server.ratings import glicko
from pegboard.server.ratings.log_pb2 import Form, Points, RatingEntry, Result
from pegboard.v1 import player_pb2

_PERIOD_MS = 7 * 24 * 3600 * 1000  # a club meets once a week
_LEAST_DEVIATION = 30
"""Bots play thousands of games in no time. Their ratings must still follow a new version."""


def new_form() -> Form:
    return Form(**glicko.Rating()._asdict())


def after(form: Form, result: Result, time_ms: int) -> Form:
    if not result.spreads:
        return form
    opponent = glicko.Rating(result.opponent_rating, result.opponent_deviation)
    games = [glicko.Game(opponent, spread > 0) for spread in result.spreads]
    rating = glicko.after_games(_rating(form), games, _periods(form, time_ms))
    return Form(
        rating=rating.rating,
        deviation=max(rating.deviation, _LEAST_DEVIATION),
        volatility=rating.volatility,
        time_ms=time_ms,
        wins=form.wins + sum(spread > 0 for spread in result.spreads),
        losses=form.losses + sum(spread < 0 for spread in result.spreads),
        skunks=form.skunks + sum(spread >= SKUNK_SPREAD for spread in result.spreads),
        skunked=form.skunked + sum(-spread >= SKUNK_SPREAD for spread in result.spreads),
        spread=form.spread + sum(result.spreads),
        as_dealer=_added(form.as_dealer, result.as_dealer),
        as_pone=_added(form.as_pone, result.as_pone),
    )


def refold(log: Iterable[RatingEntry]) -> Form:
    """With each correction in the place, and at the time, of the result that it replaces."""
    results: dict[str, tuple[Result, int]] = {}
    for entry in log:
        _, time_ms = results.get(entry.result.key, (None, entry.time_ms))
        results[entry.result.key] = entry.result, time_ms
    form = new_form()
    for result, time_ms in results.values():
        form = after(form, result, time_ms)
    return form


def rating_at(form: Form, now: float) -> player_pb2.Rating:
    rating = glicko.after_rest(_rating(form), _periods(form, round(now * 1000)))
    return rating_message(rating.rating, rating.deviation)


def rating_message(rating: float, deviation: float) -> player_pb2.Rating:
    provisional = deviation > glicko.PROVISIONAL_DEVIATION
    return player_pb2.Rating(rating=rating, deviation=deviation, provisional=provisional)


def _rating(form: Form) -> glicko.Rating:
    return glicko.Rating(form.rating, form.deviation, form.volatility)


def _periods(form: Form, time_ms: int) -> float:
    return max(time_ms - form.time_ms, 0) / _PERIOD_MS


def _added(first: Points, second: Points) -> Points:
    return Points(
        deals=first.deals + second.deals,
        hand=first.hand + second.hand,
        crib=first.crib + second.crib,
        play=first.play + second.play,
    )
