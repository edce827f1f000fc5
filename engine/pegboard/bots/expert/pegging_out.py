"""Valuing keeps near the game hole, where the play may end the game.

What a keep pegs on average is a poor guide there: both players keep and play for the score, and the
order of the points decides. So each keep is played out against the opponent's likely keeps.
"""

from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, normalised, with_bonus
from pegboard.bots.expert.board import Payoffs, Position
from pegboard.bots.expert.holdings import COUNTS, KEEPS, ranks_left, ways
from pegboard.bots.expert.lines import Lines, Player
from pegboard.bots.expert.piles import EMPTY
from pegboard.bots.expert.tables import shipped
from pegboard.bots.expert.tactics import tactics_at
from pegboard.engine import Cards, Rank

NEAR = 10
"""A player who needs no more than this may well peg out."""

_SAMPLE = 450
"""How many of the opponent's keeps are drawn."""
_CARDS_IN_THE_PLAY = 8


class Keeps(NamedTuple):
    """A player's fifteen keeps."""

    dealt: Cards
    starters: Cards
    holdings: Ints
    hands: Ints
    """By keep and starter: the hand's points."""
    cribs: Floats
    """By keep and starter: the distribution of the crib's points."""


def may_peg_out(position: Position) -> bool:
    return min(position.need, position.opponent_need) <= NEAR


def played_out(keeps: Keeps, position: Position) -> dict[Position, Floats]:
    """Each keep's payoff, in this position and in the same one for the win."""
    ranks = np.array([starter.rank for starter in keeps.starters])
    left, tables = ranks_left(keeps.dealt), shipped()
    likely = normalised(ways(KEEPS, left) * tactics_at(position.opponent).rates[KEEPS])
    nobs = likely @ COUNTS[KEEPS, Rank.JACK] / 4
    suits = with_bonus(with_bonus(np.eye(6)[0], 1, nobs), 4, tables.flushes[1 - position.role])
    unknown = [
        (crib, suits) if position.is_dealer else (np.ones(1), np.convolve(suits, crib))
        for crib in keeps.cribs.mean(axis=1)
    ]
    by_aim = {
        aim: [Payoffs(aim, *each) for each in unknown] for aim in {position, position.for_the_win}
    }

    totals = {aim: np.zeros(len(unknown)) for aim in by_aim}
    for heels, turned in ((0, ranks != Rank.JACK), (2, ranks == Rank.JACK)):
        if not turned.any():
            continue
        theirs, weights = _sample(likely, round(_SAMPLE * turned.mean()))
        # A keep is the less likely, the more it holds of the starter's rank.
        weights = weights[:, None] * (left - COUNTS[theirs])[:, ranks[turned]] / left[ranks[turned]]
        weights *= turned.mean() / weights.sum()
        hands, their_hands = keeps.hands[:, turned], tables.rank_points[theirs][:, ranks[turned]]
        pegged, conceded = _play(position, heels, keeps.holdings, hands, theirs, their_hands)
        for aim, payoffs in by_aim.items():
            for keep, hand in enumerate(hands):
                play = pegged[keep, :, None], conceded[keep, :, None]
                totals[aim][keep] += np.vdot(weights, payoffs[keep].after(*play, hand, their_hands))
    return totals


def _sample(chances: Floats, count: int) -> tuple[Ints, Floats]:
    """Keeps at even steps through their chances, and how often each came. Nothing is random."""
    places = chances.cumsum().searchsorted((np.arange(count) + 0.5) / count)
    drawn, times = np.unique(places, return_counts=True)
    return KEEPS[drawn], times.astype(float)


def _play(
    position: Position, heels: int, mine: Ints, my_hands: Ints, theirs: Ints, their_hands: Ints
) -> tuple[Ints, Ints]:
    """By the player's keep and the opponent's: what each pegs, with his heels."""
    need = position.need - heels * position.is_dealer
    their_need = position.opponent_need - heels * (not position.is_dealer)
    bold = tactics_at(position).boldness(need, their_need, _CARDS_IN_THE_PLAY)
    they_are_bold = tactics_at(position.opponent).boldness(their_need, need, _CARDS_IN_THE_PLAY)
    my_row, their_row = np.indices((len(mine), len(theirs))).reshape(2, -1)
    players = [
        Player(mine[my_row], need, bold[my_hands].mean(axis=1)[my_row]),
        Player(theirs[their_row], their_need, they_are_bold[their_hands].mean(axis=1)[their_row]),
    ]
    from_pone = -1 if position.is_dealer else 1
    needs = Lines.of(EMPTY, *players[::from_pone]).play_out(shipped().habits)
    my_needs, their_needs = np.reshape(needs[::from_pone], (2, len(mine), len(theirs)))
    return position.need - my_needs, position.opponent_need - their_needs
