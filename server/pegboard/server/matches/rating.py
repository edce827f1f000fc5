"""What a finished match means for each of its players' ratings."""

from collections import Counter
from collections.abc import Iterable

from pegboard.engine import Event, Seat
from pegboard.engine.events import DealEnded, Scored, ScoreReason
from pegboard.engine.seats import SEATS
from pegboard.server.matches.state.entries import read_sitter
from pegboard.server.matches.state.history import History
from pegboard.server.ratings.log_pb2 import Result
from pegboard.server.ratings.ratings import Ratings, Side, revision_of


async def rate_match(ratings: Ratings, history: History) -> None:
    summary = history.summary
    if summary.invitation.rated and summary.results:
        sides = [
            Side(read_sitter(sitter), _result_for(history, seat), sitter.rating.log_length)
            for seat, sitter in zip(SEATS, summary.sitters, strict=True)
        ]
        await ratings.count(sides, summary.ended_at or 0)


def _result_for(history: History, seat: Seat) -> Result:
    summary = history.summary
    fixture, opponent = summary.invitation.fixture, summary.sitters[seat.other]
    result = Result(
        key=fixture.key or summary.id,
        revision=revision_of(fixture.revision, from_match=True),
        match_id=summary.id,
        opponent_id=opponent.player_id,
        spreads=[game.spread if game.winner is seat else -game.spread for game in summary.results],
    )
    _add_points(result, history.events, seat)
    return result


def _add_points(result: Result, events: Iterable[Event], seat: Seat) -> None:
    pegged: Counter[ScoreReason] = Counter()
    for event in events:
        if isinstance(event, Scored) and event.seat is seat:
            pegged[event.reason] += event.points
        elif isinstance(event, DealEnded):
            if len(event.shown) == 3:  # it got as far as the crib
                points = result.as_dealer if event.dealer is seat else result.as_pone
                points.deals += 1
                points.hand += pegged[ScoreReason.HAND]
                points.crib += pegged[ScoreReason.CRIB]
                points.play += pegged[ScoreReason.PLAY] + pegged[ScoreReason.HEELS]
            pegged.clear()
