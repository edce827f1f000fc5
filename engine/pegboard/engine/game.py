"""One game, from the cut for deal to the game hole."""

from __future__ import annotations

from itertools import combinations
from typing import NamedTuple

from pegboard.engine import events as ev
from pegboard.engine.actions import (
    CLAIM,
    DISCARD,
    MUGGINS,
    OVER,
    PLAY,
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
from pegboard.engine.cards import DECK
from pegboard.engine.deal import Deal
from pegboard.engine.errors import IllegalMove, OptionsError, Rule
from pegboard.engine.events import Event
from pegboard.engine.legality import check_points
from pegboard.engine.options import Rules
from pegboard.engine.results import Ending, GameResult
from pegboard.engine.seats import Seat
from pegboard.engine.show import BEST_HAND
from pegboard.engine.shuffle import Decks, cut_for_deal
from pegboard.engine.step import Step, deal_cards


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
        events: list[Event] = [ev.GameStarted(number, scores)]
        if dealer is None:
            cuts = [ev.CutForDeal(*cut) for cut in cut_for_deal(decks)]
            events += cuts
            dealer = cuts[-1].dealer
            assert dealer is not None, "the players cut until one of them deals"
        pegs = Pegs(scores[0], scores[0]), Pegs(scores[1], scores[1])
        deal = deal_cards(decks, 1, dealer, scores, events)
        return Game(rules, decks, number, dealer, pegs, deal, DISCARD), events

    @property
    def scores(self) -> tuple[int, int]:
        return self.pegs[0].front, self.pegs[1].front

    @property
    def to_move(self) -> tuple[Seat, ...]:
        """Who must act: both seats at once while they lay away, and nobody once it is over."""
        deal, phase = self.deal, self.phase
        if phase is PLAY:
            return (deal.play.turn,)
        if phase is DISCARD:
            dealer, pone = deal.dealer, deal.dealer.other
            if deal.discards[pone]:
                return (dealer,)
            return (pone,) if deal.discards[dealer] else (pone, dealer)
        if phase is CLAIM:
            return (deal.shown[-1].seat,)
        return (deal.shown[-1].seat.other,) if phase is MUGGINS else ()

    def ask(self, seat: Seat) -> Ask | None:
        """What `seat` may do now, or None if it is waiting."""
        if seat not in self.to_move:
            return None
        if self.phase is PLAY:
            return AskPlay(self.deal.play.playable(seat))
        if self.phase is DISCARD:
            return AskDiscard(self.deal.dealt[seat])
        return AskClaim(BEST_HAND) if self.phase is CLAIM else AskMuggins(BEST_HAND)

    def legal_moves(self, seat: Seat) -> list[Move]:
        if seat not in self.to_move:
            return []
        if self.phase is PLAY:
            return [_PLAYS[card.index] for card in self.deal.play.playable(seat)]
        if self.phase is DISCARD:
            return [_DISCARDS[a.index][b.index] for a, b in combinations(self.deal.dealt[seat], 2)]
        return list(_CLAIMS if self.phase is CLAIM else _CALLS)

    def move(self, seat: Seat, move: Move) -> tuple[Game, list[Event]]:
        """Make a move and all that follows from it, or raise `IllegalMove`."""
        if seat not in self.to_move:
            self._check_not_over()
            raise IllegalMove(Rule.NOT_YOUR_TURN, "It is not your turn.")
        step = Step(self)
        phase = self.phase
        if phase is PLAY and isinstance(move, PlayCard):
            step.play(seat, move.card)
        elif phase is DISCARD and isinstance(move, Discard):
            step.discard(seat, move.cards)
        elif phase is CLAIM and isinstance(move, Claim):
            step.claim(check_points(move.points))
        elif phase is MUGGINS and isinstance(move, CallMuggins):
            step.call_muggins(check_points(move.points))
        else:
            raise IllegalMove(
                Rule.WRONG_ACTION,
                f"That is not what is asked. You are to {_WANTED[phase]}.",
                {"phase": phase.name},
            )
        return self._after(step)

    def concede(self, seat: Seat, ending: Ending = Ending.RESIGNED) -> tuple[Game, list[Event]]:
        """`seat` loses here and now, with the scores as they stand."""
        self._check_not_over()
        step = Step(self)
        step.win(seat.other, ending)
        return self._after(step)

    def _after(self, step: Step) -> tuple[Game, list[Event]]:
        rules, decks, number, first_dealer = self[:4]
        phase = OVER if step.result else step.phase
        game = Game(rules, decks, number, first_dealer, step.pegs, step.deal, phase, step.result)
        return game, step.events

    def _check_not_over(self) -> None:
        if self.result:
            raise IllegalMove(Rule.GAME_OVER, "The game is over.")


# Every move there is, made once: a search lists them far more often than it makes one.
_PLAYS = [PlayCard(card) for card in DECK]
_DISCARDS = [[Discard((first, second)) for second in DECK] for first in DECK]
_CLAIMS: list[Move] = [Claim(points) for points in range(BEST_HAND + 1)]
_CALLS: list[Move] = [CallMuggins(points) for points in range(BEST_HAND + 1)]

_WANTED = {
    DISCARD: "lay two cards away",
    PLAY: "play a card",
    CLAIM: "claim the points in your hand",
    MUGGINS: "accept the claim or call muggins",
}
