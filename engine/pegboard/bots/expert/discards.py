"""The fifteen discards, each valued by the whole deal that would follow."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints, histograms, mean, shifts, with_bonus
from pegboard.bots.expert.board import POINT, Position, game_points
from pegboard.bots.expert.crib import crib_points
from pegboard.bots.expert.holdings import COUNTS, KEEPS, holding, ranks_left, ways
from pegboard.bots.expert.pegging_out import Keeps, may_peg_out, played_out
from pegboard.bots.expert.tables import PLAY_SIZE, SHOW_SIZE, shipped
from pegboard.bots.expert.tactics import tactics_at
from pegboard.engine import DECK, Cards, Rank
from pegboard.engine.results import SKUNK_SPREAD

_HAND_AND_CRIB = 2 * SHOW_SIZE - 1
_KEPT_COUNTS = COUNTS[KEEPS].T.copy()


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
    game_points: float
    """The game points that the player can expect from this game, less the opponent's."""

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
    their_rates = tactics_at(position.opponent).rates
    crib = crib_points(throws, starters, dealt, their_rates)
    pegged, conceded = tables.pegged[role, kept], tables.conceded[role, kept]
    if may_peg_out(position):
        payoffs = played_out(Keeps(dealt, starters, np.array(kept), hand, crib), position)
    else:
        their_hand = _their_hand(dealt, starters, their_rates, 1 - role)
        heels = sum([starter.rank is Rank.JACK for starter in starters]) / len(starters)
        payoffs = {
            aim: _over_the_show(_by_show(aim, pegged, conceded, heels), hand, crib, their_hand, aim)
            for aim in {position, position.for_the_win}
        }

    columns = (
        hand.mean(axis=1),
        mean(crib).mean(axis=1) * (1 if position.is_dealer else -1),
        mean(pegged - conceded),
        payoffs[position.for_the_win].clip(0, 1),
        game_points(payoffs[position]),
    )
    values = map(DiscardValue, throws, keeps, *[column.tolist() for column in columns])
    return sorted(values, key=lambda v: -round(v.game_points + POINT * v.total, 12))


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


def _their_hand(dealt: Cards, starters: Cards, rates: Floats, role: int) -> Floats:
    """By starter, the distribution of the opponent's hand."""
    tables, left = shipped(), ranks_left(dealt)
    ranks = sorted({starter.rank for starter in starters})
    # A keep is the less likely, the more it holds of the starter's rank.
    kept = ways(KEEPS, left) * rates[KEEPS] * (left[ranks, None] - _KEPT_COUNTS[ranks])
    points = histograms(tables.rank_points[KEEPS].T[ranks], kept, SHOW_SIZE)
    jacks = kept @ _KEPT_COUNTS[Rank.JACK] / kept.sum(axis=1) / max(left[Rank.JACK], 1)
    rows = [ranks.index(starter.rank) for starter in starters]
    seen = {card.suit for card in dealt if card.rank is Rank.JACK}
    nobs = jacks[rows] * [card.rank is not Rank.JACK and card.suit not in seen for card in starters]
    return with_bonus(with_bonus(points[rows], 1, nobs[:, None]), 4, tables.flushes[role])


def _by_show(position: Position, pegged: Floats, conceded: Floats, heels: float) -> Floats:
    """The payoff by keep, the player's points in the show, and the opponent's."""
    if position.is_dealer:
        pegged, sizes = with_bonus(pegged, 2, heels), (_HAND_AND_CRIB, SHOW_SIZE)
    else:
        conceded, sizes = with_bonus(conceded, 2, heels), (SHOW_SIZE, _HAND_AND_CRIB)
    short = pegged * (np.arange(PLAY_SIZE) < position.need)
    they_are_short = conceded * (np.arange(PLAY_SIZE) < position.opponent_need)
    out, they_are_out = (pegged - short).sum(axis=1), (conceded - they_are_short).sum(axis=1)
    pegs_out = out * (1 - they_are_out * (1 - position.dead_heat()))

    mine, theirs = shifts(short, sizes[0]), shifts(they_are_short, sizes[1])
    after = position.after_the_show()[: mine.shape[-1], : theirs.shape[-1]]
    payoffs: Floats = mine @ after @ theirs.transpose(0, 2, 1) + pegs_out[:, None, None]
    if position.skunk_payoff:
        payoffs += position.skunk_payoff * _skunks(position, pegged, conceded)
    return payoffs


def _skunks(position: Position, pegged: Floats, conceded: Floats) -> Floats:
    """The skunks that `Position.after_the_show` leaves out, as chances for the player.

    By keep, the player's points in the show, and the opponent's.
    """
    if position.is_dealer:
        return -_skunks(position.opponent, conceded, pegged).transpose(0, 2, 1)
    pegs = np.arange(PLAY_SIZE)
    pone_out = pegged @ (pegs[:, None] + np.arange(SHOW_SIZE) >= position.need)
    dealer_short = conceded @ (position.opponent_need - pegs >= SKUNK_SPREAD)
    dealer_out = conceded @ (pegs >= position.opponent_need)
    pone_short = pegged @ (position.need - pegs >= SKUNK_SPREAD)
    skunks: Floats = pone_out * dealer_short[:, None] - (dealer_out * pone_short)[:, None]
    return skunks[:, :, None]


def _over_the_show(
    by_show: Floats, hand: Ints, crib: Floats, their_hand: Floats, position: Position
) -> Floats:
    """Each keep's payoff. The starter ties the three counts together, so it is averaged last."""
    keeps, starters = hand.shape
    keep = np.arange(keeps)[:, None]
    if position.is_dealer:
        by_my_points = their_hand @ by_show.transpose(0, 2, 1)
        rows = (keep * starters + np.arange(starters)) * _HAND_AND_CRIB
        by_crib = by_my_points.take((rows + hand)[..., None] + np.arange(SHOW_SIZE))
    else:
        by_their_points = by_show[keep, hand].transpose(1, 2, 0)
        by_crib = (shifts(their_hand, SHOW_SIZE) @ by_their_points).transpose(2, 0, 1)
    payoffs: Floats = np.einsum("ksc,ksc->k", by_crib, crib) / starters
    return payoffs
