"""All that follows from one move: the pegging, the show, the next deal, the win."""

from __future__ import annotations

from typing import TYPE_CHECKING

from pegboard.engine import events as ev
from pegboard.engine.actions import CLAIM, DISCARD, MUGGINS, PLAY
from pegboard.engine.cards import DECK, Card, Cards, Rank, in_order
from pegboard.engine.combinations import Combination, CombinationKind, Combinations, total
from pegboard.engine.deal import Deal
from pegboard.engine.events import Event, ScoreReason
from pegboard.engine.legality import THIRTY_ONE, check_discard
from pegboard.engine.options import Counting
from pegboard.engine.play import Play
from pegboard.engine.results import Ending, GameResult
from pegboard.engine.seats import SEATS, Seat, with_seat
from pegboard.engine.show import score_hand
from pegboard.engine.shuffle import Decks, deal_out

if TYPE_CHECKING:
    from pegboard.engine.game import Game

# The commonest events are made once, because a look-up is several times cheaper than a new value.
_CARDS_PLAYED = [
    [[ev.CardPlayed(seat, card, count) for count in range(THIRTY_ONE + 1)] for card in DECK]
    for seat in SEATS
]
_SAID_GO = [ev.SaidGo(seat) for seat in SEATS]
_COUNT_ENDED = ev.CountEnded()


def deal_cards(
    decks: Decks, number: int, dealer: Seat, scores: tuple[int, int], events: list[Event]
) -> Deal:
    hands, starter = deal_out(decks.deal(number), dealer)
    events.append(ev.Dealt(number, dealer, hands))
    return Deal(number, dealer, hands, starter, scores, Play(hands, dealer.other))


class Step:
    """One move in progress: the parts of a game that change, and the events so far.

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

    def discard(self, seat: Seat, cards: Cards) -> None:
        deal = self.deal
        check_discard(cards, deal.dealt[seat])
        cards = in_order(cards)
        self.deal = deal.with_discard(seat, cards)
        self.events.append(ev.Discarded(seat, cards))
        if starter := self.deal.turned_starter:
            self.phase = PLAY
            self.events.append(ev.StarterTurned(starter))
            if starter.rank is Rank.JACK:
                heels = Combination(CombinationKind.HEELS, 2, (starter,))
                self.peg(deal.dealer, ScoreReason.HEELS, 2, (heels,))

    def play(self, seat: Seat, card: Card) -> None:
        play, scored = self.deal.play.lay(card)
        self.events.append(_CARDS_PLAYED[seat][card.index][play.count])
        if scored:
            self.peg(seat, ScoreReason.PLAY, total(scored), scored)
        if not self.result:
            play = self.pass_turn(play)
        self.deal = self.deal.with_play(play)
        if play.is_over:
            self.show()

    def pass_turn(self, play: Play) -> Play:
        passed, (said_go, go, count_ended) = play.pass_turn()
        if said_go is not None:
            self.events.append(_SAID_GO[said_go])
        if go:
            self.peg(play.turn, ScoreReason.PLAY, total(go), go)
        if self.result:
            # The go won the game, so its cards are never turned over.
            return play._replace(go_said=play.go_said or said_go is not None, turns=passed.turns)
        if count_ended:
            self.events.append(_COUNT_ENDED)
        return passed

    def show(self) -> None:
        """Go on with the show until somebody has to count, or else to the next deal."""
        while not self.result:
            deal = self.deal
            hand = deal.next_to_show()
            if hand is None:
                self.end_deal()
                self.deal = deal_cards(
                    self.game.decks, deal.number + 1, deal.pone, self.scores(), self.events
                )
                self.phase = DISCARD
                return
            self.deal = deal.with_shown((*deal.shown, hand))
            self.events.append(ev.HandShown(hand.seat, hand.cards, hand.is_crib))
            if self.game.rules.counting is not Counting.AUTOMATIC:
                self.phase = CLAIM
                return
            self.peg_hand(self.announce_count())

    def claim(self, claim: int) -> None:
        *earlier, hand = self.deal.shown
        self.deal = self.deal.with_shown((*earlier, hand._replace(claim=claim)))
        self.events.append(ev.Claimed(hand.seat, claim))
        rules = self.game.rules
        pegs_out = self.pegs[hand.seat].front + claim >= rules.target
        if rules.counting is Counting.MUGGINS and claim <= self.true_count() and not pegs_out:
            # Ask even when nothing was missed: asking only then would tell.
            self.peg_hand(claim)
            self.phase = MUGGINS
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
