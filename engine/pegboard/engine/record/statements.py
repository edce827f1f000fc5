"""Holding what a record states against what the engine says happened."""

from collections.abc import Sequence

from pegboard.engine import events as ev
from pegboard.engine.calls import call
from pegboard.engine.cards import Card, Cards, either, format_cards
from pegboard.engine.combinations import CombinationKind, total
from pegboard.engine.events import Event, ScoreReason
from pegboard.engine.legality import THIRTY_ONE, playable
from pegboard.engine.record.errors import IllegalRecord
from pegboard.engine.record.model import Counted, Cut, Played, Result, Score, Starter
from pegboard.engine.results import Ending, GameResult
from pegboard.engine.seats import Seat
from pegboard.engine.show import count_hand, score_hand

_FOR_PLAYING_LAST = (CombinationKind.GO, CombinationKind.LAST_CARD)


def check_cuts(cuts: Sequence[Cut], events: Sequence[Event]) -> None:
    needed = sum([isinstance(event, ev.CutForDeal) for event in events])
    if needed > len(cuts):
        raise IllegalRecord("Equal ranks cut again. Add the next Cut line.", cuts[-1].line)
    if needed < len(cuts):
        raise IllegalRecord(
            "The cut before this one settled the deal. Take this one out.", cuts[needed].line
        )


def check_heels(starter: Starter, events: Sequence[Event]) -> None:
    points = sum([event.points for event in events if isinstance(event, ev.Scored)])
    if starter.points not in (None, points):
        raise IllegalRecord(
            f"Turning {starter.card} scores {points}, not {starter.points}. "
            "Correct the card or the points.",
            starter.line,
        )


def check_played(played: Played, events: Sequence[Event], own: Cards, opponents: Cards) -> None:
    """`events` are those of the card, and the two hands are what it left unplayed."""
    card, line = played.card, played.line
    count = next(event.count for event in events if isinstance(event, ev.CardPlayed))
    if played.count not in (None, count):
        raise IllegalRecord(
            f"{card} makes the count {count}, not {played.count}. Correct the cards or the count.",
            line,
        )
    if played.gos and count == THIRTY_ONE:
        raise IllegalRecord(f"{card} makes 31, and no go follows that. Take the go out.", line)
    for hand in (opponents, own)[: played.gos]:
        if options := playable(hand, count):
            raise IllegalRecord(
                f"There is no go after {card}: {either(options)} can be played on {count}. "
                "Take the go out, or correct the cards.",
                line,
            )
    _check_pegging(played, events)


def _check_pegging(played: Played, events: Sequence[Event]) -> None:
    scored = [
        combination
        for event in events
        if isinstance(event, ev.Scored) and event.reason is ScoreReason.PLAY
        for combination in event.combinations
    ]
    go = total([each for each in scored if each.kind in _FOR_PLAYING_LAST])
    if played.go_points not in (None, go):
        raise IllegalRecord(
            f"The go after {played.card} scores {go}, not {played.go_points}. "
            "Correct the cards or the points.",
            played.line,
        )
    # The point for the go may stand after the card or after the go, but not after both.
    if played.go_points is not None:
        scored = [each for each in scored if each.kind not in _FOR_PLAYING_LAST]
    elif played.gos and played.points == total(scored) - go:
        return
    if played.points not in (None, total(scored)):
        raise IllegalRecord(
            f"{played.card} scores {total(scored)}, not {played.points}: {call(scored)}. "
            "Correct the cards or the points.",
            played.line,
        )


def check_counted(counted: Counted, hand: ev.HandShown, starter: Card) -> None:
    points = score_hand(hand.cards, starter, is_crib=hand.is_crib)
    if counted.points not in (None, points):
        called = call(count_hand(hand.cards, starter, is_crib=hand.is_crib))
        raise IllegalRecord(
            f"{format_cards(hand.cards)} with {starter} is {points}, not {counted.points}: "
            f"{called}. Correct the cards or the points.",
            counted.line,
        )


def check_dealer(stated: Seat | None, dealer: Seat, number: int) -> None:
    if stated not in (None, dealer):
        why = "the lower cut deals" if number == 1 else "the deal alternates"
        raise IllegalRecord(f"{dealer.name.title()} deals here, because {why}. Correct the dealer.")


def check_score(score: Score, scores: tuple[int, int]) -> None:
    if score.scores != scores:
        hint = "Put First's score first." if score.scores == scores[::-1] else "Correct it."
        raise IllegalRecord(
            "The score here is {}-{}, not {}-{}. {}".format(*scores, *score.scores, hint),
            score.line,
        )


def check_result(stated: Result, result: GameResult) -> None:
    if (stated.winner, stated.ending) != (result.winner, result.ending):
        winner = result.winner.name.title()
        raise IllegalRecord(
            f"{winner} pegged out. Write `Result {result.scores[0]}-{result.scores[1]}, "
            f"{winner} wins`, or correct the moves.",
            stated.line,
        )
    # "Second wins 121-98" can mean only one thing, though Second's score is not first.
    if result.ending is Ending.PEGGED_OUT and stated.scores == (result.target, min(result.scores)):
        return
    if stated.scores:
        check_score(Score(stated.scores, line=stated.line), result.scores)
