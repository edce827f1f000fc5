"""One game, from the cut for deal to the game hole."""

from __future__ import annotations

from itertools import combinations, count
from typing import NamedTuple

from pegboard.engine import events as ev
from pegboard.engine.actions import (
    Ask,
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    CallMuggins,
    Claim,
    Discard,
    Move,
    Phase,
    PlayCard,
)
from pegboard.engine.board import Pegs
from pegboard.engine.cards import Card, Cards, Rank, in_order
from pegboard.engine.combinations import Combination, CombinationKind, Combinations, total
from pegboard.engine.deal import Deal
from pegboard.engine.errors import IllegalMove, OptionsError, Rule
from pegboard.engine.events import Event, ScoreReason
from pegboard.engine.legality import check_discard, check_points
from pegboard.engine.options import Counting, Rules
from pegboard.engine.play import Play
from pegboard.engine.results import Ending, GameResult
from pegboard.engine.seats import SEATS, Seat, with_seat
from pegboard.engine.show import BEST_HAND, score_hand
from pegboard.engine.shuffle import Decks, deal_out


class Game(NamedTuple):
    """A whole position, hidden cards included. A move returns the next one and what happened."""

    rules: Rules
    decks: Decks
    number: int
    """Its place in the match, from 1."""
    first_dealer: Seat
    pegs: tuple[Pegs, Pegs]
    deal: Deal
    phase: Phase
    result: GameResult | None = None

    @staticmethod
    def start(
        rules: Rules,
        decks: Decks,
        *,
        dealer: Seat | None = None,
        scores: tuple[int, int] = (0, 0),
        number: int = 1,
    ) -> tuple[Game, list[Event]]:
        """Deal the first hands. Without a `dealer`, the players cut for it."""
        if not all(0 <= score < rules.target for score in scores):
            raise OptionsError(
                f"A game to {rules.target} cannot start from {scores[0]}-{scores[1]}."
            )
        events: list[Event] = [ev.GameStarted(number)]
        if dealer is None:
            dealer = _cut_for_deal(decks, events)
        pegs = Pegs(scores[0], scores[0]), Pegs(scores[1], scores[1])
        deal = _deal(decks, 1, dealer, scores, events)
        return Game(rules, decks, number, dealer, pegs, deal, Phase.DISCARD), events

    @property
    def scores(self) -> tuple[int, int]:
        return self.pegs[0].front, self.pegs[1].front

    @property
    def to_move(self) -> tuple[Seat, ...]:
        """Who must act: both seats at once while they lay away, and nobody once it is over."""
        deal = self.deal
        match self.phase:
            case Phase.PLAY:
                return (deal.play.turn,)
            case Phase.DISCARD:
                return tuple([s for s in (deal.pone, deal.dealer) if not deal.discards[s]])
            case Phase.CLAIM:
                return (deal.shown[-1].seat,)
            case Phase.MUGGINS:
                return (deal.shown[-1].seat.other,)
        return ()

    def ask(self, seat: Seat) -> Ask | None:
        """What `seat` may do now, or None if it is waiting."""
        if seat not in self.to_move:
            return None
        match self.phase:
            case Phase.PLAY:
                return AskPlay(self.deal.play.playable(seat))
            case Phase.DISCARD:
                return AskDiscard(self.deal.dealt[seat])
            case Phase.CLAIM:
                return AskClaim(BEST_HAND)
        return AskMuggins(BEST_HAND)

    def legal_moves(self, seat: Seat) -> list[Move]:
        match self.ask(seat):
            case AskPlay(cards):
                return [PlayCard(card) for card in cards]
            case AskDiscard(cards):
                return [Discard(two) for two in combinations(cards, 2)]
            case AskClaim(most):
                return [Claim(points) for points in range(most + 1)]
            case AskMuggins(most):
                return [CallMuggins(points) for points in range(most + 1)]
        return []

    def move(self, seat: Seat, move: Move) -> tuple[Game, list[Event]]:
        """Make a move and all that follows from it, or raise `IllegalMove`."""
        if seat not in self.to_move:
            self._check_not_over()
            raise IllegalMove(Rule.NOT_YOUR_TURN, "It is not your turn.")
        step = _Step(self)
        phase = self.phase
        if phase is Phase.PLAY and isinstance(move, PlayCard):
            step.play(seat, move.card)
        elif phase is Phase.DISCARD and isinstance(move, Discard):
            step.discard(seat, move.cards)
        elif phase is Phase.CLAIM and isinstance(move, Claim):
            step.claim(check_points(move.points))
        elif phase is Phase.MUGGINS and isinstance(move, CallMuggins):
            step.call_muggins(check_points(move.points))
        else:
            raise IllegalMove(
                Rule.WRONG_ACTION,
                f"That is not what is asked. You are to {_WANTED[phase]}.",
                {"phase": phase.name},
            )
        return step.done()

    def concede(self, seat: Seat, ending: Ending = Ending.RESIGNED) -> tuple[Game, list[Event]]:
        """`seat` loses here and now, with the scores as they stand."""
        self._check_not_over()
        step = _Step(self)
        step.win(seat.other, ending)
        return step.done()

    def _check_not_over(self) -> None:
        if self.result:
            raise IllegalMove(Rule.GAME_OVER, "The game is over.")


_WANTED = {
    Phase.DISCARD: "lay two cards away",
    Phase.PLAY: "play a card",
    Phase.CLAIM: "claim the points in your hand",
    Phase.MUGGINS: "accept the claim or call muggins",
}


def _cut_for_deal(decks: Decks, events: list[Event]) -> Seat:
    attempts = count(1)
    while True:
        first, second = cards = decks.cut(next(attempts))
        dealer = None if first.rank == second.rank else SEATS[second.rank < first.rank]
        events.append(ev.CutForDeal(cards, dealer))
        if dealer is not None:
            return dealer


def _deal(
    decks: Decks, number: int, dealer: Seat, scores: tuple[int, int], events: list[Event]
) -> Deal:
    hands, starter = deal_out(decks.deal(number), dealer)
    events.append(ev.Dealt(number, dealer, hands))
    return Deal(number, dealer, hands, starter, scores, Play(hands, dealer.other))


class _Step:
    """Scratch paper for one move: the parts of a game that change, and the events so far.

    Once there is a result, `peg` and `show` do nothing, so nothing is counted after a win.
    """

    __slots__ = ("deal", "events", "game", "pegs", "phase", "result")

    def __init__(self, game: Game) -> None:
        self.game = game
        self.pegs = game.pegs
        self.deal = game.deal
        self.phase = game.phase
        self.result: GameResult | None = None
        self.events: list[Event] = []

    def done(self) -> tuple[Game, list[Event]]:
        rules, decks, number, first_dealer = self.game[:4]
        phase = Phase.OVER if self.result else self.phase
        game = Game(rules, decks, number, first_dealer, self.pegs, self.deal, phase, self.result)
        return game, self.events

    def discard(self, seat: Seat, cards: Cards) -> None:
        deal = self.deal
        check_discard(cards, deal.dealt[seat])
        cards = in_order(cards)
        kept = tuple([card for card in deal.dealt[seat] if card not in cards])
        self.deal = deal._replace(
            discards=with_seat(deal.discards, seat, cards),
            play=Play(with_seat(deal.play.hands, seat, kept), deal.pone),
        )
        self.events.append(ev.Discarded(seat, cards))
        if starter := self.deal.turned_starter:
            self.phase = Phase.PLAY
            self.events.append(ev.StarterTurned(starter))
            if starter.rank is Rank.JACK:
                heels = Combination(CombinationKind.HEELS, 2, (starter,))
                self.peg(deal.dealer, ScoreReason.HEELS, 2, (heels,))

    def play(self, seat: Seat, card: Card) -> None:
        play, scored = self.deal.play.lay(card)
        self.events.append(ev.CardPlayed(seat, card, play.count))
        if scored:
            self.peg(seat, ScoreReason.PLAY, total(scored), scored)
        if not self.result:
            play, handover = play.pass_turn()
            if handover.said_go is not None:
                self.events.append(ev.SaidGo(handover.said_go))
            if handover.count_ended:
                self.peg(seat, ScoreReason.PLAY, total(handover.go), handover.go)
                if not self.result:
                    self.events.append(ev.CountEnded())
        self.deal = self.deal._replace(play=play)
        if play.is_over:
            self.show()

    def show(self) -> None:
        """Go on with the show until somebody has to count, or else to the next deal."""
        while not self.result:
            deal = self.deal
            hand = deal.next_to_show()
            if hand is None:
                self.end_deal()
                self.deal = _deal(
                    self.game.decks, deal.number + 1, deal.pone, self.scores(), self.events
                )
                self.phase = Phase.DISCARD
                return
            self.deal = deal._replace(shown=(*deal.shown, hand))
            self.events.append(ev.HandShown(hand.seat, hand.cards, hand.is_crib))
            if self.game.rules.counting is not Counting.AUTOMATIC:
                self.phase = Phase.CLAIM
                return
            self.peg_hand(self.announce_count())

    def claim(self, claim: int) -> None:
        *earlier, hand = self.deal.shown
        self.deal = self.deal._replace(shown=(*earlier, hand._replace(claim=claim)))
        self.events.append(ev.Claimed(hand.seat, claim))
        rules = self.game.rules
        pegs_out = self.pegs[hand.seat].front + claim >= rules.target
        if rules.counting is Counting.MUGGINS and claim <= self.true_count() and not pegs_out:
            # Ask even when nothing was missed: asking only then would tell.
            self.peg_hand(claim)
            self.phase = Phase.MUGGINS
            return
        points = self.announce_count()
        self.peg(hand.seat.other, ScoreReason.OVERCLAIM, max(claim - points, 0))
        self.peg_hand(min(claim, points))
        self.show()

    def call_muggins(self, called: int) -> None:
        hand = self.deal.shown[-1]
        self.events.append(ev.MugginsCalled(hand.seat.other, called))
        overlooked = self.announce_count() - (hand.claim or 0)
        self.peg(hand.seat, ScoreReason.OVERCALL, max(called - overlooked, 0))
        self.peg(hand.seat.other, ScoreReason.MUGGINS, min(called, overlooked))
        self.show()

    def true_count(self) -> int:
        hand = self.deal.shown[-1]
        return score_hand(hand.cards, self.deal.starter, is_crib=hand.is_crib)

    def announce_count(self) -> int:
        hand, points = self.deal.shown[-1], self.true_count()
        self.events.append(
            ev.HandCounted(hand.seat, hand.cards, self.deal.starter, hand.is_crib, points)
        )
        return points

    def peg_hand(self, points: int) -> None:
        hand = self.deal.shown[-1]
        self.peg(hand.seat, ScoreReason.CRIB if hand.is_crib else ScoreReason.HAND, points)

    def peg(self, seat: Seat, reason: ScoreReason, points: int, why: Combinations = ()) -> None:
        if self.result or not points:
            return
        target = self.game.rules.target
        pegs = self.pegs[seat].advance(points, target)
        self.pegs = with_seat(self.pegs, seat, pegs)
        self.events.append(ev.Scored(seat, reason, points, pegs, why))
        if pegs.front == target:
            self.win(seat, Ending.PEGGED_OUT)

    def win(self, seat: Seat, ending: Ending) -> None:
        game = self.game
        self.result = GameResult(seat, ending, self.scores(), game.rules.target, game.first_dealer)
        self.end_deal()
        self.events.append(ev.GameEnded(game.number, self.result, game.decks.secret))

    def end_deal(self) -> None:
        deal, scores = self.deal, self.scores()
        points = scores[0] - deal.scores_before[0], scores[1] - deal.scores_before[1]
        shown = tuple([hand.cards for hand in deal.shown])
        self.events.append(
            ev.DealEnded(deal.number, deal.dealer, shown, deal.turned_starter, points, scores)
        )

    def scores(self) -> tuple[int, int]:
        return self.pegs[0].front, self.pegs[1].front
