"""Choosing a card: the play is searched to its end over all that the opponent may hold.

Each likely reply is followed, and from there both players go by the habits, as boldly as the score
asks. The habits look only at a player's own cards, so the search never counts on a card that it
has not seen.
"""

from dataclasses import dataclass

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, normalised
from pegboard.bots.expert.beliefs import Belief, at_the_deal, infer, suit_points
from pegboard.bots.expert.board import POINT, Payoffs, Position, game_points
from pegboard.bots.expert.crib import crib_points
from pegboard.bots.expert.holdings import holding
from pegboard.bots.expert.lines import Lines, Player
from pegboard.bots.expert.tables import shipped
from pegboard.bots.expert.tactics import tactics_at
from pegboard.engine import Card, View, score_hand

RAREST = 1e-4
"""Holdings less likely than this are left out."""
INSIGHT = 2.3
"""How far a good opponent favours the replies that turn out well, beyond what the habits say.

Such an opponent searches too. Without this, the player alone would gain from searching, and close
endings would look better than they are. It is fitted to the results of self-play.
"""


@dataclass(frozen=True, slots=True)
class PlayValue:
    """One card that may be played. Points are a mean over all that the opponent may hold."""

    card: Card
    points: float
    """What the player pegs from this card to the end of the play, less what the opponent does."""
    winning_chance: float
    game_points: float
    """The game points that the player can expect from this game, less the opponent's."""


def value_plays(view: View, plain: float = 0) -> list[PlayValue]:
    """Each card of `view.playable`, best first.

    `plain` is the chance that the opponent is a plain player, before any card of this deal.
    """
    assert view.starter
    tables, position, belief = shipped(), Position.of(view), infer(view, plain)
    habits, ranks = tables.habits, sorted({card.rank for card in view.playable})
    my_show = score_hand(view.hand + view.played_by(view.seat), view.starter)
    their_shows = tables.rank_points[belief.kept, view.starter.rank]

    likely = np.flatnonzero(belief.chances >= RAREST)
    cards, theirs = np.repeat(ranks, len(likely)), np.tile(likely, len(ranks))
    chances = np.tile(normalised(belief.chances[likely]), len(ranks))
    lines = _lines(view, belief, my_show, their_shows).select(theirs).after(habits.piles, cards)

    parents, replies, shares = lines.likely_moves(habits, chances, belief.plain.take(theirs))
    cards, theirs = cards.take(parents), theirs.take(parents)
    need, their_need = lines.select(parents).after(habits.piles, replies).play_out(habits)

    pegged, conceded = position.need - need, position.opponent_need - their_need
    unknown = _unknown_points(view, belief)
    payoffs = {
        aim: Payoffs(aim, *unknown).after(pegged, conceded, my_show, their_shows.take(theirs))
        for aim in {position, position.for_the_win}
    }
    shares *= np.exp(-INSIGHT * (1 - belief.plain.take(theirs)) * payoffs[position])
    shares *= (chances / np.bincount(parents, shares)).take(parents)
    by_line = pegged - conceded, payoffs[position.for_the_win], payoffs[position]
    points, wins, payoff = np.array([np.bincount(cards, shares * each) for each in by_line])
    by_rank = np.array([points, wins.clip(0, 1), game_points(payoff)]).T.tolist()
    values = [PlayValue(card, *by_rank[card.rank]) for card in view.playable]
    return sorted(values, key=lambda v: -round(v.game_points + POINT * v.points, 12))


def _lines(view: View, belief: Belief, my_show: int, their_shows: Ints) -> Lines:
    """The play as it stands, with a line for each hand that the opponent may hold."""
    now, start, cards = Position.of(view), at_the_deal(view), sum(view.cards_held)
    mine = tactics_at(start).boldness(now.need, now.opponent_need, cards)
    theirs = tactics_at(start.opponent).boldness(now.opponent_need, now.need, cards)
    return Lines.of(
        belief.pile,
        Player(holding(view.hand), now.need, mine[my_show]),
        Player(belief.held, now.opponent_need, theirs.take(their_shows)),
    )


def _unknown_points(view: View, belief: Belief) -> tuple[Floats, Floats]:
    """For the player and the opponent, the distribution of the crib and of points for suits."""
    assert view.starter
    dealt = view.hand + view.played_by(view.seat) + view.discards
    rates = tactics_at(at_the_deal(view).opponent).rates
    crib = crib_points([view.discards], (view.starter,), dealt, rates)[0, 0]
    suits = suit_points(view, belief)
    return (crib, suits) if view.is_dealer else (np.ones(1), np.convolve(suits, crib))
