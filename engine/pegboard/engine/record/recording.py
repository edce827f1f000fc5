"""From a game's events to its record."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from pegboard.engine import events as ev
from pegboard.engine.events import Event, ScoreReason
from pegboard.engine.options import Rules
from pegboard.engine.record.errors import RecordError
from pegboard.engine.record.model import (
    Counted,
    Cut,
    Hand,
    Played,
    Record,
    RecordedDeal,
    Result,
    Said,
    Score,
    Showing,
    Starter,
)
from pegboard.engine.seats import Seat


def record_game(
    events: Iterable[Event],
    *,
    rules: Rules,
    players: tuple[str, str],
    commitment: bytes = b"",
    randomness: tuple[bytes, bytes] = (b"", b""),
    tags: Mapping[str, str] | None = None,
) -> Record:
    """The record of one game, finished or not, from its events with no card hidden."""
    events = list(events)
    started = [event for event in events if isinstance(event, ev.GameStarted)]
    if len(started) != 1:
        raise RecordError(
            f"These are the events of {len(started)} games. Give one game's, from its start."
        )
    ended = next((event for event in events if isinstance(event, ev.GameEnded)), None)
    result = ended.result if ended else None
    deals: list[_Scorer] = []
    previous: Event | None = None
    for event in events:
        if isinstance(event, ev.Dealt):
            deals.append(_Scorer(event))
        elif deals:
            deals[-1].note(event, timed_out=isinstance(previous, ev.TimedOut))
        previous = event
    return Record(
        (players[0], players[1]),
        rules,
        tuple([deal.written() for deal in deals]),
        number=started[0].number,
        start_scores=started[0].scores,
        cuts=tuple([Cut(event.cards) for event in events if isinstance(event, ev.CutForDeal)]),
        result=Result(result.winner, result.ending, result.scores) if result else None,
        secret=ended.secret if ended else b"",
        commitment=commitment,
        randomness=(randomness[0], randomness[1]),
        tags=tags or {},
    )


class _Scorer:
    """Writes one deal down as it happens."""

    def __init__(self, dealt: ev.Dealt) -> None:
        if not all(dealt.hands):
            raise RecordError("These events hide a hand. Give the game's own, not a viewer's.")
        self.dealt = dealt
        self.laid_away: dict[Seat, Hand] = {}
        self.starter: Starter | None = None
        self.play: list[Played] = []
        self.show: list[Counted] = []
        self.score: Score | None = None
        self.count = 0

    def note(self, event: Event, *, timed_out: bool) -> None:
        play, show = self.play, self.show
        match event:
            case ev.Discarded(seat, cards):
                self.laid_away[seat] = replace(self.hand(seat), discards=cards, timed_out=timed_out)
            case ev.StarterTurned(card):
                self.starter = Starter(card)
            case ev.Scored(reason=ScoreReason.HEELS, points=points) if self.starter:
                self.starter = Starter(self.starter.card, points)
            case ev.CardPlayed(card=card, count=count):
                play.append(Played(card, timed_out))
                self.count = count
            case ev.SaidGo():
                play[-1] = replace(play[-1], gos=1)
            case ev.Scored(reason=ScoreReason.PLAY, points=points) if play[-1].gos:
                play[-1] = replace(play[-1], go_points=points)
            case ev.Scored(reason=ScoreReason.PLAY, points=points):
                play[-1] = replace(play[-1], points=(play[-1].points or 0) + points)
            case ev.CountEnded():
                play[-1] = replace(play[-1], count=self.count)
            case ev.HandShown():
                show.append(Counted(Showing(len(show))))
            case ev.Claimed(points=points):
                show[-1] = replace(show[-1], claim=Said(points, timed_out))
            case ev.MugginsCalled(points=points):
                show[-1] = replace(show[-1], call=Said(points, timed_out))
            case ev.HandCounted(points=points):
                show[-1] = replace(show[-1], points=points)
            case ev.DealEnded(scores=scores):
                self.score = Score(scores)

    def hand(self, seat: Seat) -> Hand:
        return Hand(seat == self.dealt.dealer, self.dealt.hands[seat])

    def written(self) -> RecordedDeal:
        dealer = self.dealt.dealer
        waiting = [self.hand(seat) for seat in (dealer.other, dealer) if seat not in self.laid_away]
        hands = (*self.laid_away.values(), *waiting)
        show = tuple([hand for hand in self.show if hand != Counted(hand.showing)])
        return RecordedDeal(dealer, hands, self.starter, tuple(self.play), show, self.score)
