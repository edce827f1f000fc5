"""A player's chance as an onlooker would put it, who sees both hands but not the deck.

The players see less, and are taken to go on playing as good players do with what they see.
"""

import numpy as np

from pegboard.bots.expert.arrays import Floats
from pegboard.bots.expert.beliefs import at_the_deal, moves_so_far
from pegboard.bots.expert.board import Payoffs, Position
from pegboard.bots.expert.discards import value_discards
from pegboard.bots.expert.holdings import holding
from pegboard.bots.expert.lines import Lines, Player
from pegboard.bots.expert.tables import shipped
from pegboard.bots.expert.tactics import tactics_at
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
from pegboard.engine.results import WIN_POINTS


def outlook(game: Game, seat: Seat) -> float:
    """New hands count only once somebody lays away, so a deal ends on the score alone."""
    if game.result or (game.phase is Phase.DISCARD and not any(game.deal.discards)):
        return _between_deals(game, seat, WIN_POINTS)
    if game.phase in (Phase.CLAIM, Phase.MUGGINS):
        return _within_bounds(in_the_show(settled(game), seat, known_crib(game.deal), WIN_POINTS))
    chance = _before_the_starter(game) if game.phase is Phase.DISCARD else _in_the_play(game)
    return _within_bounds(chance if seat is game.deal.pone else 1 - chance)


def settled(game: Game) -> Game:
    """The game once any claim on the table has had the right answer."""
    if game.phase is not Phase.MUGGINS:
        return game
    return game.move(game.to_move[0], CallMuggins(unclaimed(game)))[0]


def unclaimed(game: Game) -> int:
    """The points in the hand that is being counted, less any claim."""
    hand = game.deal.shown[-1]
    return score_hand(hand.cards, game.deal.starter, is_crib=hand.is_crib) - (hand.claim or 0)


def known_crib(deal: Deal) -> Floats:
    """The crib's points, as a distribution."""
    return np.append(np.zeros(_crib(deal)), 1)


def in_the_show(game: Game, seat: Seat, crib: Floats, skunk_points: int) -> float:
    """The payoff if all that is left is counted right, and `crib` is the crib's distribution."""
    if game.phase is not Phase.CLAIM:
        return _between_deals(game, seat, skunk_points)
    deal, counted = game.deal, len(game.deal.shown) - 1
    pone = _hand(deal, deal.pone) if counted < 1 else 0
    dealer = _hand(deal, deal.dealer) if counted < 2 else 0
    payoffs = Payoffs(_position(game, deal.pone, skunk_points), np.ones(1), crib)
    nothing_pegged = np.zeros(1, np.intp)
    (pones,) = payoffs.after(nothing_pegged, nothing_pegged, pone, dealer).tolist()
    return float(pones if seat is deal.pone else 1 - pones)


def _between_deals(game: Game, seat: Seat, skunk_points: int) -> float:
    position = _position(game, seat, skunk_points)
    return position.at_the_end(game.result, seat) if game.result else position.before_the_deal()


def _before_the_starter(game: Game) -> float:
    """Pone's chance, when one player has laid away."""
    (seat,) = game.to_move
    best = value_discards(game.deal.dealt[seat], Position.of(view_for(game, seat)))[0]
    deal = game.deal.with_discard(seat, best.discard)
    game = game._replace(deal=deal, phase=Phase.PLAY)
    starters = [card for card in DECK if card not in deal.dealt[0] + deal.dealt[1]]
    jacks = tuple([card for card in starters if card.rank is Rank.JACK])
    others = tuple([card for card in starters if card not in jacks])
    start = Position.of(view_for(game, deal.pone))
    wins = _by_starter(game, start, others).sum()
    if jacks:
        wins += _by_starter(game, start, jacks, heels=2).sum()
    return float(wins / len(starters))


def _in_the_play(game: Game) -> float:
    """Pone's chance."""
    start = at_the_deal(view_for(game, game.deal.pone))
    return float(_by_starter(game, start, (game.deal.starter,))[0])


def _by_starter(game: Game, start: Position, starters: Cards, heels: int = 0) -> Floats:
    """Pone's chance with each of these, if the dealer has `heels` still to peg.

    `start` is pone's position when the cards were dealt.
    """
    habits, deal, position = shipped().habits, game.deal, _position(game, game.deal.pone)
    mover = deal.play.turn
    _, pile = moves_so_far(view_for(game, mover), habits.piles)
    players = [_player(game, seat, start, starters, heels) for seat in (mover, mover.other)]
    *left, chances = Lines.of(pile, *players).likely_endings(habits)
    pone_needs, dealer_needs = left if mover is deal.pone else left[::-1]

    shows = [deal._replace(starter=starter) for starter in starters]
    pone = np.array([_hand(show, deal.pone) for show in shows], np.intp)
    dealer = np.array([_hand(show, deal.dealer) + _crib(show) for show in shows], np.intp)
    wins: Floats = position.after_the_show()[
        pone[:, None] + position.need - pone_needs,
        dealer[:, None] + position.opponent_need - dealer_needs,
    ]
    return wins @ (chances * (dealer_needs > 0))


def _player(game: Game, seat: Seat, pones_start: Position, starters: Cards, heels: int) -> Player:
    view = view_for(game, seat)
    now, start = Position.of(view), pones_start.opponent if view.is_dealer else pones_start
    need = now.need - heels * view.is_dealer
    their_need = now.opponent_need - heels * (not view.is_dealer)
    by_show = tactics_at(start).boldness(need, their_need, sum(view.cards_held))
    shows = [score_hand(game.deal.kept(seat), starter) for starter in starters]
    return Player(holding(view.hand), need, by_show[shows].mean())


def _hand(deal: Deal, seat: Seat) -> int:
    return score_hand(deal.kept(seat), deal.starter)


def _crib(deal: Deal) -> int:
    return score_hand(deal.discards[0] + deal.discards[1], deal.starter, is_crib=True)


def _position(game: Game, seat: Seat, skunk_points: int = WIN_POINTS) -> Position:
    return Position.of(view_for(game, seat))._replace(skunk_points=skunk_points)


def _within_bounds(chance: float) -> float:
    return min(max(chance, 0.0), 1.0)  # a sum of chances can overshoot in its last digit
