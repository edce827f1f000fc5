"""How the score changes what a good player keeps, throws and plays.

The expert expects this of its opponent, and of itself later in the play.
"""

from functools import cache, cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, histograms, normalised, with_bonus
from pegboard.bots.expert.board import MOST_PEGGED, POINT, Payoffs, Position
from pegboard.bots.expert.holdings import (
    COUNTS,
    CRIBS,
    KEEPS,
    THROWS,
    ranks_left,
    sixes,
    ways,
)
from pegboard.bots.expert.tables import DEALER, SHOW_SIZE, shipped
from pegboard.engine import Rank

DOUBT = 0.07
"""How loosely the best discard is chosen, as a share of the spread of all keeps' payoffs."""
AS_USUAL = 0.1
"""The share of discards that are made as at any other score."""
BOLDEST = 0.85
"""The boldness of a player to whom only their own points matter. It fits self-play best."""

_PEGS = np.arange(12)
"""The points that a player may peg. More is rare, and is counted as the last of these."""
_SHOWS = np.arange(SHOW_SIZE)[:, None, None]


class Tactics:
    """For the player who is in this position when the cards are dealt."""

    def __init__(self, position: Position) -> None:
        self.position = position
        self._boldness: dict[tuple[int, int, int], Floats] = {}
        tables = shipped()
        other_hand = tables.hands[1 - position.role, 0]
        if position.is_dealer:
            self._payoffs = Payoffs(position, tables.cribs, other_hand)
        else:
            self._payoffs = Payoffs(position, np.ones(1), np.convolve(other_hand, tables.cribs))

    def boldness(self, need: int, opponent_need: int, cards: int) -> Floats:
        """By the points in the player's hand, later in the play, when both hold `cards` in all.

        It compares what one more point would gain with what one more for the opponent would lose.
        """
        # Each decision goes through the earlier cards of the deal again, so these are kept.
        if (key := (need, opponent_need, cards)) not in self._boldness:
            self._boldness[key] = self._weigh_points(*key)
        return self._boldness[key]

    def _weigh_points(self, need: int, opponent_need: int, cards: int) -> Floats:
        pegged = self.position.need - need, self.position.opponent_need - opponent_need
        mine, theirs = np.add.outer(pegged, _PEGS).clip(0, MOST_PEGGED)
        payoffs = self._payoffs.after(mine[:, None], theirs, _SHOWS)
        mean = cards / 2  # each player pegs about a point for each card that they hold
        to_come = normalised(np.power(mean / (1 + mean), _PEGS[:-1]))
        gain = (payoffs[:, 1:, :-1] - payoffs[:, :-1, :-1]) @ to_come @ to_come
        loss = (payoffs[:, :-1, :-1] - payoffs[:, :-1, 1:]) @ to_come @ to_come
        gain, loss = gain.clip(min=0) + POINT, loss.clip(min=0) + POINT
        boldness: Floats = BOLDEST * (gain - loss) / (gain + loss)
        return boldness

    @cached_property
    def rates(self) -> Floats:
        """By holding, as `Tables.rates`: how readily four cards are kept, or two thrown."""
        position, usual = self.position, _usual(self.position.role)
        payoffs = self._payoffs.after(_PEGS[:, None], _PEGS, _SHOWS)
        keeps = ((usual.play @ payoffs.reshape(SHOW_SIZE, -1).T) * usual.hands).sum(axis=1)
        keeps += POINT * usual.points

        one_more = (_SHOWS[1:], 0) if position.is_dealer else (_SHOWS[:-1], 1)
        by_a_point = self._payoffs.after(_PEGS[:, None], _PEGS, *one_more) - payoffs[:-1]
        crib_point = usual.any_hand[:-1] @ by_a_point.reshape(SHOW_SIZE - 1, -1) @ usual.any_play
        throws = (crib_point + (POINT if position.is_dealer else -POINT)) * usual.cribs

        doubt = DOUBT * keeps.std()
        keep_odds, throw_odds = (
            np.exp(((each - each.max()) / doubt).clip(min=-300)) for each in (keeps, throws)
        )
        # Each six's chance is shared among its discards, in proportion to their odds.
        six, ways_of_six = sixes()
        by_six = np.bincount(six.ravel(), np.outer(keep_odds, throw_odds).ravel())
        shares = (ways_of_six / by_six).take(six)
        rates: Floats = AS_USUAL * shipped().rates[position.role]
        for among, chosen in (
            (KEEPS, keep_odds * (shares @ throw_odds)),
            (THROWS, throw_odds * (keep_odds @ shares)),
        ):
            rates[among] += (1 - AS_USUAL) * normalised(chosen) / usual.by_chance[among]
        return rates


@lru_cache(maxsize=64)
def tactics_at(position: Position) -> Tactics:
    return Tactics(position)


class _Usual(NamedTuple):
    """What each keep and throw brings in one role, whatever the score."""

    hands: Floats
    """By keep: the distribution of its points in the show."""
    play: Floats
    """By keep: the chance of each pair of what it pegs and concedes, in one row."""
    points: Floats
    """By keep: the mean net points of both."""
    any_hand: Floats
    any_play: Floats
    cribs: Floats
    """By throw: the crib's mean points."""
    by_chance: Floats
    """By holding: its chance among all of its size, if cards were taken at random."""


@cache
def _usual(role: int) -> _Usual:
    tables, deck = shipped(), ranks_left([])
    by_chance = np.ones(len(COUNTS))
    for among in (KEEPS, THROWS):
        by_chance[among] = normalised(ways(among, deck))
    hands = histograms(tables.rank_points[KEEPS], (deck - COUNTS[KEEPS]).astype(float), SHOW_SIZE)
    hands = with_bonus(hands, 1, COUNTS[KEEPS, Rank.JACK, None] / 4)
    pegged, conceded = (
        np.add.reduceat(table[role, KEEPS], _PEGS, axis=1)
        for table in (tables.pegged, tables.conceded)
    )
    heels = deck[Rank.JACK] / deck.sum()
    if role == DEALER:
        pegged = with_bonus(pegged, 2, heels)
    else:
        conceded = with_bonus(conceded, 2, heels)
    play = (pegged[:, :, None] * conceded[:, None]).reshape(len(KEEPS), -1)
    points = hands @ np.arange(SHOW_SIZE) + (pegged - conceded) @ _PEGS

    others = normalised(ways(THROWS, deck - COUNTS[THROWS]) * tables.rates[1 - role, THROWS])
    starters = (deck - COUNTS[CRIBS]) / 48
    cribs = ((tables.rank_points[CRIBS] * starters).sum(axis=-1) * others).sum(axis=1)
    cribs += COUNTS[THROWS, Rank.JACK] / 4
    kept = normalised((by_chance * tables.rates[role])[KEEPS])
    return _Usual(hands, play, points, kept @ hands, kept @ play, cribs, by_chance)
