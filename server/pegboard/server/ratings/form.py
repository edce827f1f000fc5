"""A player's form: their rating and their totals, as a fold over their results."""

from collections.abc import Iterable

from pegboard.engine.results import SKUNK_SPREAD
from pegboard.server.players.player import HOUSE_BY_ID
from pegboard.server.ratings import estimate
from pegboard.server.ratings.house import HOUSE_RATINGS
from pegboard.server.ratings.log_pb2 import Form, Opponent, Points, RatingEntry, Result, Tally
from pegboard.v1 import player_pb2

_WEEK_MS = 7 * 24 * 3600 * 1000


def new_form(player_id: str) -> Form:
    if bot := HOUSE_BY_ID.get(player_id):
        return Form(rating=HOUSE_RATINGS[bot.name], deviation=0)
    return Form(**estimate.Rating()._asdict())


def set_opponent(result: Result, player_id: str, theirs: Form, time_ms: int) -> None:
    """Store in a player's result all that it needs of their opponent's form."""
    rating = _rested(theirs, time_ms)
    result.opponent_rating, result.opponent_deviation = rating.rating, rating.stated_deviation
    fields = estimate.as_opponent(rating, result.opponent_id, theirs.wins, of=player_id)._asdict()
    del fields["id"]
    result.opponent.CopyFrom(Opponent(**fields))


def after(form: Form, result: Result, time_ms: int) -> Form:
    if not result.spreads:
        return form
    theirs = result.opponent
    opponent = estimate.Opponent(
        result.opponent_id, theirs.rating, theirs.deviation, theirs.group_deviation, theirs.wins
    )
    won = sum(spread > 0 for spread in result.spreads)
    lost = len(result.spreads) - won
    rating = estimate.after_games(_rested(form, time_ms), opponent, won=won, lost=lost)
    return Form(
        rating=rating.rating,
        deviation=rating.deviation,
        group_deviation=rating.group_deviation,
        tallies=[Tally(**tally._asdict()) for tally in rating.tallies],
        time_ms=time_ms,
        wins=form.wins + won,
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
    rating = _rested(form, round(now * 1000))
    return rating_message(rating.rating, rating.stated_deviation)


def last_rating(form: Form) -> player_pb2.Rating:
    """As it stood after the last game."""
    return rating_at(form, form.time_ms / 1000)


def rating_message(rating: float, deviation: float) -> player_pb2.Rating:
    provisional = deviation > estimate.PROVISIONAL_DEVIATION
    return player_pb2.Rating(rating=rating, deviation=deviation, provisional=provisional)


def _rested(form: Form, time_ms: int) -> estimate.Rating:
    weeks = max(time_ms - form.time_ms, 0) / _WEEK_MS
    tallies = tuple(
        estimate.Tally(t.opponent_id, t.games, t.wins, t.precision, t.weighted_rating)
        for t in form.tallies
    )
    rating = estimate.Rating(form.rating, form.deviation, form.group_deviation, tallies)
    return estimate.after_rest(rating, weeks)


def _added(first: Points, second: Points) -> Points:
    return Points(
        deals=first.deals + second.deals,
        hand=first.hand + second.hand,
        crib=first.crib + second.crib,
        play=first.play + second.play,
    )
