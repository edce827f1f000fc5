"""Playing a record through the engine."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from pegboard.engine import events as ev
from pegboard.engine.actions import CallMuggins, Claim, Discard, Move, Phase, PlayCard
from pegboard.engine.audit import check_deals
from pegboard.engine.cards import either, format_cards
from pegboard.engine.errors import IllegalMove
from pegboard.engine.events import Event
from pegboard.engine.game import Game
from pegboard.engine.options import Counting
from pegboard.engine.record import statements
from pegboard.engine.record.decks import decks_for
from pegboard.engine.record.errors import IllegalRecord, on_line
from pegboard.engine.record.model import Counted, Played, Record, RecordedDeal, Result, Showing
from pegboard.engine.results import Ending
from pegboard.engine.seats import Seat


class Step(NamedTuple):
    """One move of a replay."""

    before: Game
    seat: Seat
    move: Move
    events: tuple[Event, ...]
    """What it caused. They begin with `TimedOut` if the move was made for the seat."""


@dataclass(frozen=True, slots=True)
class Replay:
    game: Game
    """Where the record stops. Without a secret, any cards that it never gave are stand-ins."""
    events: tuple[Event, ...]
    """All of them, with no card hidden."""
    steps: tuple[Step, ...]
    deals_checked: bool = False
    """Whether `verify` found that every card came from the shuffle committed to."""


def replay(record: Record) -> Replay:
    """Play the record's moves, and check all that it states. Raises `IllegalRecord`."""
    with on_line(record.line):
        table = _Table(record)
        for number, deal in enumerate(record.deals, 1):
            with on_line(deal.line):
                table.deal(deal, number)
        if record.result:
            with on_line(record.result.line):
                table.end(record.result)
    return Replay(table.game, tuple(table.events), tuple(table.steps))


def verify(record: Record) -> Replay:
    """`replay`, then check the cards against the commitment. Raises `UnfairDeal`.

    That takes both a secret and a commitment. `deals_checked` tells whether the record had them.
    """
    replayed = replay(record)
    if not (record.secret and record.commitment):
        return replayed
    events = list(replayed.events)
    if not replayed.game.result:
        # The check takes the secret from the game's end, so give it one.
        events += replayed.game.concede(Seat.FIRST)[1]
    check_deals(events, record.commitment, record.randomness)
    return replace(replayed, deals_checked=True)


class _Table:
    """The game so far. It knows no rules: it offers each move to the engine."""

    def __init__(self, record: Record) -> None:
        first = record.deals[0]
        if first.dealer is None and not record.cuts:
            raise IllegalRecord(
                "Nothing says who deals first. Add a Cut line, or write `Deal 1 by First`.",
                first.line,
            )
        self.last_deal = len(record.deals)
        self.steps: list[Step] = []
        self.game, self.events = Game.start(
            record.rules,
            decks_for(record),
            dealer=None if record.cuts else first.dealer,
            scores=record.start_scores,
            number=record.number,
        )
        statements.check_cuts(record.cuts, self.events)

    def deal(self, deal: RecordedDeal, number: int) -> None:
        if self.game.deal.number < number:
            self.accept_claim()
        if self.game.deal.number < number:
            raise self.too_soon(f"Deal {number} cannot start")
        statements.check_dealer(deal.dealer, self.game.deal.dealer, number)
        first_event = len(self.events)
        self.lay_away(deal)
        starter = self.game.deal.starter
        for played in deal.play:
            with on_line(played.line):
                self.play(played)
        for counted in deal.show:
            with on_line(counted.line):
                hand = self.turn_up(counted.showing, first_event)
                statements.check_counted(counted, hand, starter)
                self.count(counted)
        if deal.score:
            statements.check_score(deal.score, self.game.scores)

    def lay_away(self, deal: RecordedDeal) -> None:
        dealer = self.game.deal.dealer
        for hand in deal.hands:
            if hand.discards:
                with on_line(hand.line):
                    seat = dealer if hand.is_dealers else dealer.other
                    self.move(seat, Discard(hand.discards), hand.timed_out)
        turned = self.game.deal.turned_starter
        if turned and not deal.starter:
            raise IllegalRecord("Both have laid away, but there is no starter. Add a Starter line.")
        if deal.starter and not turned:
            raise self.too_soon("The starter cannot be turned", deal.starter.line)
        if deal.starter:
            statements.check_heels(deal.starter, self.steps[-1].events)

    def play(self, played: Played) -> None:
        card, play = played.card, self.game.deal.play
        if self.game.phase is not Phase.PLAY:
            raise self.too_soon(f"{card} cannot be played")
        seat = play.turn
        if card in play.hands[seat.other]:
            raise IllegalRecord(
                f"{card} is out of turn. Here {self.role(seat)} must play "
                f"{either(play.playable(seat))}."
            )
        self.move(seat, PlayCard(card), played.timed_out)
        own = tuple([other for other in play.hands[seat] if other is not card])
        statements.check_played(played, self.steps[-1].events, own, play.hands[seat.other])

    def turn_up(self, showing: Showing, first_event: int) -> ev.HandShown:
        def shown() -> list[ev.HandShown]:
            return [event for event in self.events[first_event:] if isinstance(event, ev.HandShown)]

        if len(shown()) <= showing:
            self.accept_claim()
        if len(shown()) <= showing:
            what = "The crib" if showing is Showing.CRIB else f"The {showing.name.lower()}'s hand"
            raise self.too_soon(f"{what} cannot be shown")
        return shown()[showing]

    def count(self, counted: Counted) -> None:
        claim, call, counting = counted.claim, counted.call, self.game.rules.counting
        if claim is None:
            return
        if counting is Counting.AUTOMATIC or (call and counting is Counting.MANUAL):
            raise IllegalRecord(
                f"Nobody {'calls muggins' if call else 'claims'} under {counting.name.lower()} "
                f'counting. Put [Counting "{"muggins" if call else "manual"}"] among the tags.'
            )
        (owner,) = self.game.to_move
        self.move(owner, Claim(claim.points), claim.timed_out)
        if call is None:
            return
        if self.game.phase is not Phase.MUGGINS:
            raise IllegalRecord(
                "No call follows a claim that is too high or ends the game. Take the call out."
            )
        self.move(owner.other, CallMuggins(call.points), call.timed_out)

    def accept_claim(self) -> None:
        """A record that goes on past a claim, with no call, has accepted it."""
        if self.game.phase is Phase.MUGGINS:
            self.move(self.game.to_move[0], CallMuggins(0), timed_out=False)

    def end(self, stated: Result) -> None:
        if not self.game.result and stated.ending is not Ending.PEGGED_OUT:
            self.concede(stated.winner.other, stated.ending)
        if not self.game.result:
            raise IllegalRecord(
                "Nobody has pegged out: the score is {}-{}. Add the moves that are missing, "
                "or write `wins by resignation`.".format(*self.game.scores)
            )
        statements.check_result(stated, self.game.result)

    def concede(self, loser: Seat, ending: Ending) -> None:
        if ending is Ending.OUT_OF_TIME:
            if loser not in self.game.to_move:
                raise IllegalRecord(
                    f"{loser.name.title()} is not to move, so cannot run out of time. "
                    "Correct the winner, or add the moves that are missing."
                )
            self.events.append(ev.TimedOut(loser))
        self.game, events = self.game.concede(loser, ending)
        self.events += self.recorded(events)

    def move(self, seat: Seat, move: Move, timed_out: bool) -> None:
        before = self.game
        try:
            self.game, events = before.move(seat, move)
        except IllegalMove as error:
            raise IllegalRecord(f"This move by {self.role(seat)} is illegal. {error}") from None
        if timed_out:
            events.insert(0, ev.TimedOut(seat))
        self.steps.append(Step(before, seat, move, self.recorded(events)))
        self.events += self.steps[-1].events

    def recorded(self, events: list[Event]) -> tuple[Event, ...]:
        """The engine deals again after the last deal recorded, but nobody saw those cards."""
        return tuple(
            event
            for event in events
            if not (isinstance(event, ev.Dealt | ev.DealEnded) and event.number > self.last_deal)
        )

    def role(self, seat: Seat) -> str:
        return "the dealer" if seat is self.game.deal.dealer else "pone"

    def too_soon(self, what: str, line: int | None = None) -> IllegalRecord:
        """The record has run ahead of the game, or past its end."""
        game = self.game
        if game.result:
            why = "the game ended at {}-{}. Take out all that follows the winning points.".format(
                *game.scores
            )
        elif game.phase is Phase.DISCARD:
            why = f"{self.role(game.to_move[0])} has not laid away. Put a / before those two cards."
        elif game.phase is Phase.PLAY:
            unplayed = format_cards(game.deal.play.hands[0] + game.deal.play.hands[1])
            why = f"the play is not over. Add {unplayed} to it."
        else:
            hand = game.deal.shown[-1]
            owner = "the crib" if hand.is_crib else f"{self.role(hand.seat)}'s hand"
            why = f"there is no claim for {owner}. Add one, as in `Show pone claims 8`."
        return IllegalRecord(f"{what}: {why}", line)
