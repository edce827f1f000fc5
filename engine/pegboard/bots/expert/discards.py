"""The fifteen discards, each valued by the whole deal that would follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, mean, shifts, with_bonus
from pegboard.bots.expert.board import POINT, Position
from pegboard.bots.expert.crib import crib_points
from pegboard.bots.expert.holdings import holding
from pegboard.bots.expert.tables import PLAY_SIZE, SHOW_SIZE, shipped
from pegboard.engine import DECK, Cards, Rank

_HAND_AND_CRIB = 2 * SHOW_SIZE - 1


@dataclass(frozen=True, slots=True)
class DiscardValue:
    """One way to lay two cards away. Points are means over the starter and the opponent's cards."""

    discard: Cards
    keep: Cards
    hand: float
    crib: float
    """For the player: below zero when the crib is the opponent's."""
    play: float
    """What the player pegs, less what the opponent does."""
    winning_chance: float

    @property
    def total(self) -> float:
        """The player's net points from all three."""
        return self.hand + self.crib + self.play


def value_discards(dealt: Cards, position: Position) -> list[DiscardValue]:
    """Best first. `dealt` is six cards in order."""
    tables, role = shipped(), position.role
    throws = list(combinations(dealt, 2))
    keeps = list(combinations(dealt, 4))[::-1]  # so each is what its throw leaves
    kept = [holding(keep) for keep in keeps]
    starters = tuple([card for card in DECK if card not in dealt])

    hand = _hand_points(keeps, kept, starters)
    crib = crib_points(throws, starters, dealt, role)
    their_hand = tables.hands[1 - role, [starter.rank for starter in starters]]
    pegged, conceded = tables.pegged[role, kept], tables.conceded[role, kept]
    heels = sum([starter.rank is Rank.JACK for starter in starters]) / len(starters)
    by_show = _chances_by_show(position, pegged, conceded, heels)
    chances = _over_the_show(by_show, hand, crib, their_hand, position)

    columns = (
        hand.mean(axis=1),
        mean(crib).mean(axis=1) * (1 if position.is_dealer else -1),
        mean(pegged - conceded),
        chances.clip(0, 1),
    )
    values = map(DiscardValue, throws, keeps, *[column.tolist() for column in columns])
    return sorted(values, key=lambda v: -round(v.winning_chance + POINT * v.total, 12))


def _hand_points(keeps: Sequence[Cards], kept: list[int], starters: Cards) -> Ints:
    """By keep and starter."""
    by_suit = np.zeros((len(keeps), 4), np.intp)
    for number, (a, b, c, d) in enumerate(keeps):
        if a.suit is b.suit is c.suit is d.suit:
            by_suit[number] = 4
            by_suit[number, a.suit] = 5
        for card in (a, b, c, d):
            if card.rank is Rank.JACK:
                by_suit[number, card.suit] += 1
    ranks, suits = [card.rank for card in starters], [card.suit for card in starters]
    points: Ints = shipped().rank_points[kept][:, ranks] + by_suit[:, suits]
    return points


def _chances_by_show(position: Position, pegged: Floats, conceded: Floats, heels: float) -> Floats:
    """The chance by keep, the player's points in the show, and the opponent's."""
    if position.is_dealer:
        pegged, sizes = with_bonus(pegged, 2, heels), (_HAND_AND_CRIB, SHOW_SIZE)
    else:
        conceded, sizes = with_bonus(conceded, 2, heels), (SHOW_SIZE, _HAND_AND_CRIB)
    short = pegged * (np.arange(PLAY_SIZE) < position.need)
    they_are_short = conceded * (np.arange(PLAY_SIZE) < position.opponent_need)
    out, they_are_out = (pegged - short).sum(axis=1), (conceded - they_are_short).sum(axis=1)
    pegs_out = out * (1 - they_are_out * (1 - _dead_heat(position)))

    mine, theirs = shifts(short, sizes[0]), shifts(they_are_short, sizes[1])
    after = position.after_the_show()[: mine.shape[-1], : theirs.shape[-1]]
    chances: Floats = mine @ after @ theirs.transpose(0, 2, 1) + pegs_out[:, None, None]
    return chances


def _dead_heat(position: Position) -> float:
    """How often the player is first, when each would peg out in the play."""
    mine, theirs = min(position.need, PLAY_SIZE), min(position.opponent_need, PLAY_SIZE)
    heats = shipped().dead_heats
    return float(heats[mine, theirs] if position.is_dealer else 1 - heats[theirs, mine])


def _over_the_show(
    by_show: Floats, hand: Ints, crib: Floats, their_hand: Floats, position: Position
) -> Floats:
    """Each keep's chance. The starter ties the three counts together, so it is averaged last."""
    keeps, starters = hand.shape
    keep = np.arange(keeps)[:, None]
    if position.is_dealer:
        by_my_points = their_hand @ by_show.transpose(0, 2, 1)
        rows = (keep * starters + np.arange(starters)) * _HAND_AND_CRIB
        by_crib = by_my_points.take((rows + hand)[..., None] + np.arange(SHOW_SIZE))
    else:
        by_their_points = by_show[keep, hand].transpose(1, 2, 0)
        by_crib = (shifts(their_hand, SHOW_SIZE) @ by_their_points).transpose(2, 0, 1)
    chances: Floats = np.einsum("ksc,ksc->k", by_crib, crib) / starters
    return chances
