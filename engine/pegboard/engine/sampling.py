"""From one viewer's knowledge to a whole game that it could be, for bots that search."""

from random import Random

from pegboard.engine.actions import OVER, PLAY
from pegboard.engine.cards import Card, Cards, in_order
from pegboard.engine.deal import Deal
from pegboard.engine.game import Game
from pegboard.engine.legality import THIRTY_ONE, can_play
from pegboard.engine.play import Play
from pegboard.engine.seats import SEATS, Seat
from pegboard.engine.shuffle import Shuffle
from pegboard.engine.views import View

# At worst one draw in 45 fits: a last card that has to be the last ace.
_MOST_DRAWS = 10_000


def sample_game(view: View, random: Random) -> Game:
    """A game that gives this view, with every possible lie of the hidden cards as likely.

    Hidden cards fit each go, but not what a good player would have kept. Later deals come from
    `random`. A view does not say how its deal's score began, so `DealEnded.points` counts from now.
    """
    if view.phase is OVER:
        raise ValueError("The game is over, so there is nothing to play on from.")
    hands = _draw_hands(view, random)
    spare = [card for card in view.unseen if card not in hands[0] and card not in hands[1]]
    *crib, starter = random.sample(spare, 5)
    if len(view.shown) == 3:
        crib = [card for card in view.shown[2].cards if card not in view.discards]
        random.shuffle(crib)

    def laid_away(seat: Seat) -> Cards:
        if seat is view.viewer:
            return view.discards
        return () if view.cards_held[seat] == 6 else in_order([crib.pop(), crib.pop()])

    discards = laid_away(SEATS[0]), laid_away(SEATS[1])
    first, second = (in_order(hands[s] + view.played_by(s) + discards[s]) for s in SEATS)
    deal = Deal(
        view.deal_number,
        view.dealer,
        (first, second),
        view.starter or starter,
        view.scores,
        _play(view, hands),
        discards,
        view.shown,
    )
    first_dealer = view.dealer if view.deal_number % 2 else view.dealer.other
    decks = Shuffle(random.randbytes(32))
    return Game(view.rules, decks, view.game_number, first_dealer, view.pegs, deal, view.phase)


def _draw_hands(view: View, random: Random) -> tuple[Cards, Cards]:
    too_low = _values_ruled_out(view)
    unseen = view.unseen
    hands = [view.hand, view.hand]
    # The narrower choice goes first, so that it leaves the other as many cards every time.
    hidden = sorted([s for s in SEATS if s is not view.viewer], key=lambda s: -too_low[s])
    for _ in range(_MOST_DRAWS):
        drawn: list[Card] = []
        for seat in hidden:
            fitting = [card for card in unseen if card.value > too_low[seat] and card not in drawn]
            drawn = random.sample(fitting, view.cards_held[seat])
            hands[seat] = in_order(drawn)
        # Whoever has the turn has not said go, and that tells too.
        if view.phase is not PLAY or can_play(hands[view.to_move[0]], view.count):
            return hands[0], hands[1]
    raise ValueError("No cards fit this view. Take one from `view_for` or from an update.")


def _values_ruled_out(view: View) -> list[int]:
    """For each seat, the highest value that it has shown it cannot hold, by not playing."""
    too_low = [0, 0]
    count = 0

    def could_not_play(*seats: Seat) -> None:
        for seat in seats:
            too_low[seat] = max(too_low[seat], THIRTY_ONE - count)

    for seat, card in view.turns:
        if card is None:
            could_not_play(seat)
        elif count + card.value > THIRTY_ONE:
            # Whoever takes the go does not say it, but could not play either.
            could_not_play(*SEATS)
            count = card.value
        else:
            count += card.value
    if count != view.count:
        could_not_play(*SEATS)
    return too_low


def _play(view: View, hands: tuple[Cards, Cards]) -> Play:
    if view.phase is not PLAY:
        turn = view.turns[-1].seat if view.turns else view.dealer.other
        return Play(hands, turn, turns=view.turns)
    cards = [turn.card for turn in view.turns]
    this_count = cards[cards.index(view.pile[0]) :] if view.pile else []
    return Play(hands, view.to_move[0], view.pile, view.count, None in this_count, view.turns)
