"""How much the cards favoured one side of a game, in winning chances.

Each deal has two pieces of luck: the twelve cards, and the starter. Each is measured as the value
of what came, less the mean value of what could have come. So its mean is zero whoever plays, and
however wrong the values are. Good values only make the estimate narrower. This is the chance term
of AIVAT (Burch, Schmid, Moravčík, Morrill and Bowling, 2018).

What could have come is every one of the 40 starters, and fresh deals that owe nothing to the game.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import NamedTuple

import numpy as np

from pegboard.bots.expert.arrays import Floats, Ints
from pegboard.bots.expert.cards import KEPT, THROWN, count_show, is_flush, rank_of, shuffled
from pegboard.bots.expert.habits import plain_worth
from pegboard.bots.expert.holdings import COUNTS, CRIBS, HOLDINGS, THROWS, holdings
from pegboard.bots.expert.piles import EMPTY
from pegboard.bots.expert.tables import DEALER, LONG_GAME, PONE, shipped
from pegboard.engine import Event, Rank
from pegboard.engine import events as ev

_FRESH_DEALS = 24
_EVENTS_THAT_MATTER = {ev.Dealt, ev.Discarded, ev.StarterTurned, ev.DealEnded}
_BOARD = 2 * LONG_GAME
_DOUBT = 1.0
"""By how many points a real player's pegging differs from the plain player's."""


class _Deal(NamedTuple):
    """By role, as cards' places in the deck. A forfeit can leave out the last two."""

    sign: int
    """1 if pone is the side whose luck is wanted, else -1."""
    scores: tuple[int, int]
    six: list[list[int]]
    thrown: list[list[int]]
    starter: list[int]


def luck_of(events: Sequence[Event], target: int, seed: int) -> float:
    """For the side that deals first. `events` have every card, and `seed` draws the fresh deals."""
    deals = _deals(events, target)
    if not deals:
        return 0.0
    turned = [deal for deal in deals if deal.starter]
    six = np.concatenate([[deal.six for deal in deals], _fresh_deals(seed)])
    kept, thrown = _discard(six)
    real_thrown = np.array([deal.thrown for deal in turned], np.intp).reshape(-1, 2, 2)
    real_kept = [
        [[card for card in deal.six[role] if card not in deal.thrown[role]] for role in (0, 1)]
        for deal in turned
    ]
    kept = np.concatenate([kept, np.array(real_kept, np.intp).reshape(-1, 2, 4)])
    points = _points(kept, np.concatenate([thrown, real_thrown]))
    is_left = np.ones((len(kept), 52), bool)
    is_left[np.arange(len(kept))[:, None, None], np.concatenate([six, six[: len(turned)]])] = False
    starters = np.flatnonzero(is_left)
    points = points.reshape(len(points), -1).take(starters, axis=1).reshape(len(points), -1, 40)

    scores = np.array([deal.scores for deal in deals]).T[..., None]
    signs = np.array([deal.sign for deal in deals])
    dealt = _pone_wins(scores, points[:, : len(deals)]).mean(axis=-1)
    others = points[:, len(deals) : len(six), ::3].reshape(len(points), 1, -1)
    luck = signs @ (dealt - _pone_wins(scores, others).mean(axis=-1))

    by_starter = _pone_wins(scores[:, : len(turned)], points[:, len(six) :])
    places = [_place_among_the_rest(deal.starter[0], deal.six) for deal in turned]
    came = by_starter[np.arange(len(turned)), places]
    return float(luck + signs[: len(turned)] @ (came - by_starter.mean(axis=-1)))


@lru_cache(1)  # the two games of a duplicate pair have the same seed
def _fresh_deals(seed: int) -> Ints:
    return shuffled(np.random.default_rng(seed), _FRESH_DEALS)[:, :12].reshape(-1, 2, 6)


def _deals(events: Sequence[Event], target: int) -> list[_Deal]:
    deals: list[_Deal] = []
    scores, pone = (0, 0), 0
    for event in [event for event in events if type(event) in _EVENTS_THAT_MATTER]:
        if isinstance(event, ev.Dealt):
            pone, start = event.dealer.other, LONG_GAME - target
            seats = pone, event.dealer
            six = [[card.index for card in event.hands[seat]] for seat in seats]
            by_role = start + scores[pone], start + scores[event.dealer]
            deals.append(_Deal(1 if len(deals) % 2 else -1, by_role, six, [[], []], []))
        elif isinstance(event, ev.Discarded):
            deals[-1].thrown[event.seat != pone].extend(card.index for card in event.cards)
        elif isinstance(event, ev.StarterTurned):
            deals[-1].starter.append(event.card.index)
        elif isinstance(event, ev.DealEnded):
            scores = event.scores
    return deals


def _place_among_the_rest(starter: int, six: list[list[int]]) -> int:
    return starter - len([card for hand in six for card in hand if card < starter])


def _discard(six: Ints) -> tuple[Ints, Ints]:
    """For the most points on average. By deal, role and card."""
    hand, crib = _mean_points()
    kept, thrown = six.take(KEPT, axis=-1), six.take(THROWN, axis=-1)
    worth = hand[holdings(rank_of(kept))] + 4 * is_flush(kept)
    best = (worth + crib[holdings(rank_of(thrown))] * [[-1], [1]]).argmax(axis=-1)
    chosen = np.arange(len(six))[:, None], [PONE, DEALER], best
    return kept[chosen], thrown[chosen]


def _points(kept: Ints, thrown: Ints) -> Ints:
    """What pone and the dealer peg, then what each has in all. By deal and starter."""
    starters, table = np.arange(52), shipped().rank_points
    pegged = _peg(holdings(rank_of(kept)))[..., None] + np.zeros(52, np.intp)
    pegged[DEALER] += 2 * (rank_of(starters) == Rank.JACK)
    cards = np.concatenate([kept.transpose(1, 0, 2), thrown.reshape(1, -1, 4)])[:, :, None]
    shown = count_show(table, cards, starters, is_crib=np.array([[[False]], [[False]], [[True]]]))
    shown[DEALER] += shown[-1]
    return np.concatenate([pegged, pegged + shown[:2]])


def _peg(hands: Ints) -> Ints:
    piles, deals = shipped().habits.piles, np.arange(len(hands))
    held, waiting, pile = hands[:, PONE], hands[:, DEALER], np.full(len(hands), EMPTY)
    pegged, role = np.zeros((2, len(hands)), np.intp), PONE
    while (held | waiting | pile).any():
        choices = piles.choices(pile, held)
        chosen = plain_worth(choices).argmax(axis=0) * len(deals) + deals
        pegged[role] += choices.points.take(chosen)
        held, waiting, pile = waiting, choices.rest.take(chosen), choices.pile.take(chosen)
        role = 1 - role
    return pegged


def _pone_wins(scores: Ints, points: Ints) -> Floats:
    after_the_show, is_out = _chances()
    pone, dealer = scores
    pone_out, dealer_out = is_out[pone + points[0]], is_out[dealer + points[1]]
    shown = after_the_show.take((pone + points[2]) * _BOARD + dealer + points[3])
    chances: Floats = shown * (1 - dealer_out * (1 - pone_out / 2))
    return chances


@cache
def _mean_points() -> tuple[Floats, Floats]:
    """By holding: in the hand for four cards, and in the crib for two."""
    table = shipped().rank_points
    hand = (table * (4 - COUNTS)).sum(axis=1) / 48
    crib = np.zeros(len(HOLDINGS))
    crib[THROWS] = hand[CRIBS].mean(axis=1)
    return hand, crib


@cache
def _chances() -> tuple[Floats, Floats]:
    """Pone's chance by the scores after the show, and the chance that a score is out. Blurred."""
    holes = np.arange(_BOARD)
    blur = np.exp(-0.5 * ((holes[:, None] - holes) / _DOUBT) ** 2)
    blur /= blur.sum(axis=1, keepdims=True)
    wins = np.zeros((_BOARD, _BOARD))
    wins[:LONG_GAME, :LONG_GAME] = shipped().dealer_wins  # pone deals next
    wins[LONG_GAME:] = 1  # and counts first
    return blur @ wins @ blur.T, blur @ (holes >= LONG_GAME)
