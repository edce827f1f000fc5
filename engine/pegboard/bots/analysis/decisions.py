"""Judging one move, from only what its player could see."""

from dataclasses import dataclass
from typing import NamedTuple

from pegboard.bots.analysis.correction import corrected
from pegboard.bots.analysis.outlook import in_the_show, known_crib, settled, unclaimed
from pegboard.bots.expert.board import Position, game_points
from pegboard.bots.expert.crib import crib_points
from pegboard.bots.expert.discards import value_discards
from pegboard.bots.expert.search import value_plays
from pegboard.bots.expert.tables import shipped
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
from pegboard.engine.results import WIN_POINTS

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
    """The same as `chosen`, if nothing was better. The best is by game points."""
    winning_chance: float
    """The player's, with the best move."""
    cost: float
    """How much of that chance the chosen move gave up."""
    points: float
    """The net points that it gave up, on average. Below zero when the best move scores less."""
    timed_out: bool
    """Whether the clock ran out, and the move was made for the player."""
    game_points: float
    """The net game points that it gave up: four times `cost`, unless a skunk pays extra."""


class _Option(NamedTuple):
    move: Move
    chance: float
    points: float
    game_points: float


def judge(step: Step, number: int) -> Decision:
    view, move = view_for(step.before, step.seat), step.move
    if isinstance(move, Discard):
        move = Discard(in_order(move.cards))
    options = _options(step.before, view, move)
    best, chosen = options[0], next(option for option in options if option.move == move)
    if max(best.game_points - chosen.game_points, best.points - chosen.points) < _ROUNDING:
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
        game_points=max(best.game_points - chosen.game_points, 0.0),
    )


def _options(game: Game, view: View, chosen: Move) -> list[_Option]:
    """The best move first, and the chosen one among them."""
    position = Position.of(view)
    if isinstance(chosen, Discard):
        discards = corrected(value_discards(view.hand, position), position)
        return [
            _Option(Discard(d.discard), d.winning_chance, d.total, d.game_points) for d in discards
        ]
    if isinstance(chosen, PlayCard):
        return [
            _Option(PlayCard(p.card), p.winning_chance, p.points, p.game_points)
            for p in corrected(value_plays(view), position)
        ]
    right = Claim(unclaimed(game)) if isinstance(chosen, Claim) else CallMuggins(unclaimed(game))
    return [_count(game, view, right), _count(game, view, chosen)]


def _count(game: Game, view: View, move: Move) -> _Option:
    """Both hands were seen in the play, so only the crib can still be hidden."""
    seat, deal = view.seat, game.deal
    after = settled(game.move(seat, move)[0])
    if view.shown[-1].is_crib:
        crib = known_crib(deal)
    else:
        seen, role = deal.dealt[seat] + deal.kept(seat.other), Position.of(view).role
        crib = crib_points([view.discards], (deal.starter,), seen, shipped().rates[1 - role])[0, 0]
    chance = min(max(in_the_show(after, seat, crib, WIN_POINTS), 0.0), 1.0)
    payoff = in_the_show(after, seat, crib, view.rules.skunk_points)
    lead = after.scores[seat] - after.scores[seat.other]
    return _Option(move, chance, float(lead), game_points(payoff))
