"""The coach's answers as messages. They take a while, so they are made in the process pool."""

from itertools import zip_longest

from pegboard.bots import analysis
from pegboard.codec import encode_action, encode_cards
from pegboard.codec.events import write_event
from pegboard.codec.game import encode_game_result
from pegboard.codec.updates import encode_view
from pegboard.engine import Card, Game, view_for
from pegboard.engine.record import Record, RecordError, parse_records, replay
from pegboard.engine.results import WIN_POINTS
from pegboard.engine.seats import SEATS
from pegboard.engine.views import event_for
from pegboard.v1 import analysis_service_pb2 as pb
from pegboard.v1.event_pb2 import Event


def rank_discards(request: pb.RankDiscardsRequest) -> pb.RankDiscardsResponse:
    ranked = analysis.rank_discards(
        map(Card, request.cards),
        is_dealer=request.is_dealer,
        my_score=request.my_score,
        opponent_score=request.opponent_score,
        target=request.target or 121,
        skunk_points=request.skunk_points if request.HasField("skunk_points") else WIN_POINTS,
    )
    return pb.RankDiscardsResponse(discards=map(_discard, ranked))


def review(request: pb.ReviewGameRequest) -> pb.ReviewGameResponse:
    """The request must have a record, and not a match's id."""
    records = parse_records(request.record)
    if len(records) != 1:
        raise RecordError(f"The text has {len(records)} games. Give one.")
    skunk_points = request.skunk_points if request.HasField("skunk_points") else None
    reviewed = analysis.review(record := records[0], skunk_points=skunk_points)
    response = pb.ReviewGameResponse(
        players=reviewed.players,
        result=encode_game_result(reviewed.result) if reviewed.result else None,
        decisions=map(_decision, reviewed.decisions),
        skunk_points=reviewed.skunk_points,
    )
    for seat in SEATS:
        split = reviewed.split(seat)
        response.splits.add(
            start=split.start,
            cards=split.cards,
            play=split.play,
            end=split.end,
            cost=reviewed.cost(seat),
        )
    _add_moments(response, reviewed, record)
    return response


def _discard(value: analysis.DiscardValue) -> pb.DiscardValue:
    return pb.DiscardValue(
        discard=encode_cards(value.discard),
        keep=encode_cards(value.keep),
        hand=value.hand,
        crib=value.crib,
        play=value.play,
        winning_chance=value.winning_chance,
        game_points=value.game_points,
    )


def _decision(decision: analysis.Decision) -> pb.Decision:
    return pb.Decision(
        step=decision.step,
        seat=decision.seat,
        view=encode_view(decision.view),
        chosen=encode_action(decision.chosen),
        best=encode_action(decision.best),
        winning_chance=decision.winning_chance,
        cost=decision.cost,
        points=decision.points,
        timed_out=decision.timed_out,
        game_points=decision.game_points,
    )


def _add_moments(
    response: pb.ReviewGameResponse, reviewed: analysis.Review, record: Record
) -> None:
    replayed = replay(record)
    last, steps = replayed.game, replayed.steps
    start, opening = Game.start(
        record.rules,
        last.decks,
        dealer=None if record.cuts else last.first_dealer,
        scores=record.start_scores,
        number=record.number,
    )
    games = [start, *[step.before.move(step.seat, step.move)[0] for step in steps]]
    counts = [len(opening), *[len(step.events) for step in steps]]
    shown = 0
    for moment, game, count in zip_longest(reviewed.moments, games, counts):
        events = replayed.events[shown : None if count is None else shown + count]
        response.moments.add(
            deal_number=moment.deal_number,
            scores=moment.scores,
            winning_chances=moment.winning_chances,
            views=[encode_view(view_for(game or replayed.game, seat)) for seat in SEATS],
            events=[
                Event.FromString(write_event(event_for(event, None), number, None))
                for number, event in enumerate(events, shown + 1)
            ],
        )
        shown += len(events)
