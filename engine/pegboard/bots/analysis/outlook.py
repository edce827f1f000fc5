"""A player's chance as an onlooker would put it, who sees both hands but not the deck.

The players see less, and are taken to go on playing as good players do with what they see.
"""

import numpy as np

from pegboard.bots.expert.arrays import Floats
from pegboard.bots.expert.beliefs import moves_so_far
from pegboard.bots.expert.board import Position
from pegboard.bots.expert.discards import value_discards
from pegboard.bots.expert.holdings import holding
from pegboard.bots.expert.lines import Lines
from pegboard.bots.expert.tables import shipped
from pegboard.engine import (
    DECK,
    CallMuggins,
    Cards,
    Deal,
    Game,
    Phase,
    Rank,
    Seat,
    score_hand,
    view_for,
)


def outlook(game: Game, seat: Seat) -> float:
    """New hands count only once somebody lays away, so a deal ends on the score alone."""
    if game.result:
        return float(game.result.winner is seat)
    if game.phase is Phase.DISCARD and not any(game.deal.discards):
        return _position(game, seat).before_the_deal()
    if game.phase in (Phase.CLAIM, Phase.MUGGINS):
        crib = np.zeros(_crib(game.deal) + 1)
        crib[-1] = 1
        return in_the_show(settled(game), seat, crib)
    chance = _before_the_starter(game) if game.phase is Phase.DISCARD else _in_the_play(game)
    return _for_seat(chance, game, seat)


def settled(game: Game) -> Game:
    """The game once any claim on the table has had the right answer."""
    if game.phase is not Phase.MUGGINS:
        return game
    return game.move(game.to_move[0], CallMuggins(unclaimed(game)))[0]


def unclaimed(game: Game) -> int:
    """The points in the hand that is being counted, less any claim."""
    hand = game.deal.shown[-1]
    return score_hand(hand.cards, game.deal.starter, is_crib=hand.is_crib) - (hand.claim or 0)


def in_the_show(game: Game, seat: Seat, crib: Floats) -> float:
    """The chance if all that is left is counted right, and `crib` is the crib's distribution."""
    if game.phase is not Phase.CLAIM:
        return outlook(game, seat)
    deal, counted = game.deal, len(game.deal.shown) - 1
    pone = _hand(deal, deal.pone) if counted < 1 else 0
    dealer = _hand(deal, deal.dealer) if counted < 2 else 0
    after = _position(game, deal.pone).after_the_show()
    return _for_seat(float(after[pone, dealer : dealer + len(crib)] @ crib), game, seat)


def _before_the_starter(game: Game) -> float:
    """Pone's chance, when one player has laid away."""
    (seat,) = game.to_move
    best = value_discards(game.deal.dealt[seat], _position(game, seat))[0]
    deal = game.deal.with_discard(seat, best.discard)
    game = game._replace(deal=deal, phase=Phase.PLAY)
    starters = [card for card in DECK if card not in deal.dealt[0] + deal.dealt[1]]
    jacks = tuple([card for card in starters if card.rank is Rank.JACK])
    others = tuple([card for card in starters if card not in jacks])
    wins = _by_starter(game, others).sum() + _by_starter(game, jacks, heels=2).sum()
    return float(wins / len(starters))


def _in_the_play(game: Game) -> float:
    """Pone's chance."""
    return float(_by_starter(game, (game.deal.starter,))[0])


def _by_starter(game: Game, starters: Cards, heels: int = 0) -> Floats:
    """Pone's chance with each of these, if the dealer has `heels` still to peg."""
    habits, deal, position = shipped().habits, game.deal, _position(game, game.deal.pone)
    needs = {deal.pone: position.need, deal.dealer: position.opponent_need - heels}
    mover, hands = deal.play.turn, deal.play.hands
    _, pile = moves_so_far(view_for(game, mover), habits.piles)
    line = (
        pile,
        holding(hands[mover]),
        needs[mover],
        holding(hands[mover.other]),
        needs[mover.other],
    )
    *left, chances = Lines(*np.array(line)[:, None]).likely_endings(habits)
    pone_needs, dealer_needs = left if mover is deal.pone else left[::-1]

    shows = [deal._replace(starter=starter) for starter in starters]
    pone = np.array([_hand(show, deal.pone) for show in shows], np.intp)
    dealer = np.array([_hand(show, deal.dealer) + _crib(show) for show in shows], np.intp)
    wins: Floats = position.after_the_show()[
        pone[:, None] + position.need - pone_needs,
        dealer[:, None] + position.opponent_need - dealer_needs,
    ]
    return wins @ (chances * (dealer_needs > 0))


def _hand(deal: Deal, seat: Seat) -> int:
    return score_hand(deal.kept(seat), deal.starter)


def _crib(deal: Deal) -> int:
    return score_hand(deal.discards[0] + deal.discards[1], deal.starter, is_crib=True)


def _position(game: Game, seat: Seat) -> Position:
    return Position.of(view_for(game, seat))


def _for_seat(pones_chance: float, game: Game, seat: Seat) -> float:
    chance = pones_chance if seat is game.deal.pone else 1 - pones_chance
    return min(max(chance, 0.0), 1.0)  # a sum of chances can overshoot in its last digit
