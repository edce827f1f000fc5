"""Judging one move, from only what its player could see."""

from dataclasses import dataclass
from typing import NamedTuple

from pegboard.bots.analysis.outlook import in_the_show, outlook, settled, unclaimed
from pegboard.bots.expert.board import Position
from pegboard.bots.expert.crib import crib_points
from pegboard.bots.expert.discards import value_discards
from pegboard.bots.expert.search import value_plays
from pegboard.engine import (
    CallMuggins,
    Claim,
    Discard,
    Game,
    Move,
    PlayCard,
    Seat,
    View,
    events,
    view_for,
)
from pegboard.engine.cards import in_order
from pegboard.engine.record import Step

_ROUNDING = 1e-9


@dataclass(frozen=True, slots=True)
class Decision:
    """A discard, a card, a claim or a muggins call."""

    step: int
    """The move's place in the game, from 1. `Review.moments[step]` is the game just after it."""
    seat: Seat
    view: View
    """All that the player could see."""
    chosen: Move
    best: Move
    """The same as `chosen`, if nothing was better."""
    winning_chance: float
    """The player's, with the best move."""
    cost: float
    """How much of that chance the chosen move gave up."""
    points: float
    """The net points that it gave up, on average. Below zero when the best move scores less."""
    timed_out: bool
    """Whether the clock ran out, and the move was made for the player."""


class _Option(NamedTuple):
    move: Move
    chance: float
    points: float


def judge(step: Step, number: int) -> Decision:
    view, move = view_for(step.before, step.seat), step.move
    if isinstance(move, Discard):
        move = Discard(in_order(move.cards))
    options = _options(step.before, view, move)
    best, chosen = options[0], next(option for option in options if option.move == move)
    if best.chance - chosen.chance < _ROUNDING and best.points - chosen.points < _ROUNDING:
        best = chosen
    return Decision(
        step=number,
        seat=step.seat,
        view=view,
        chosen=chosen.move,
        best=best.move,
        winning_chance=best.chance,
        cost=max(best.chance - chosen.chance, 0.0),
        points=best.points - chosen.points,
        timed_out=isinstance(step.events[0], events.TimedOut),
    )


def _options(game: Game, view: View, chosen: Move) -> list[_Option]:
    """The best move first, and the chosen one among them."""
    if isinstance(chosen, Discard):
        discards = value_discards(view.hand, Position.of(view))
        return [_Option(Discard(d.discard), d.winning_chance, d.total) for d in discards]
    if isinstance(chosen, PlayCard):
        return [_Option(PlayCard(p.card), p.winning_chance, p.points) for p in value_plays(view)]
    right = Claim(unclaimed(game)) if isinstance(chosen, Claim) else CallMuggins(unclaimed(game))
    return [_count(game, view, right), _count(game, view, chosen)]


def _count(game: Game, view: View, move: Move) -> _Option:
    """Both hands were seen in the play, so only the crib can still be hidden."""
    seat, deal = view.seat, game.deal
    after = settled(game.move(seat, move)[0])
    if view.shown[-1].is_crib:
        chance = outlook(after, seat)
    else:
        seen, role = deal.dealt[seat] + deal.kept(seat.other), Position.of(view).role
        crib = crib_points([view.discards], (deal.starter,), seen, role)[0, 0]
        chance = in_the_show(after, seat, crib)
    return _Option(move, chance, float(after.scores[seat] - after.scores[seat.other]))
