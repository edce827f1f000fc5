"""The play: laying cards in turn up to 31."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pegboard.engine.cards import DECK, Card, Cards
from pegboard.engine.combinations import Combination, CombinationKind, Combinations
from pegboard.engine.legality import THIRTY_ONE, can_play, check_card, playable
from pegboard.engine.seats import SEATS, Seat, with_seat


class Turn(NamedTuple):
    """A card that a seat played, or its go when `card` is None."""

    seat: Seat
    card: Card | None


class Handover(NamedTuple):
    """What happened between one card and the next."""

    said_go: Seat | None = None
    """Who could not play, and said so."""
    go: Combinations = ()
    """The point for the go, which belongs to whoever played last."""
    count_ended: bool = False


# Made once, because a look-up is several times cheaper than a new value.
_PLAY_ON = Handover()
_TURNS = [[Turn(seat, card) for card in DECK] for seat in SEATS]
_GOES = [Turn(seat, None) for seat in SEATS]
_FOR_THE_GO = [(Combination(CombinationKind.GO, 1, (card,)),) for card in DECK]
_FOR_LAST_CARD = [(Combination(CombinationKind.LAST_CARD, 1, (card,)),) for card in DECK]


class Play(NamedTuple):
    """The play of one deal. A turn is `lay`, then `pass_turn`: a game can end between the two."""

    hands: tuple[Cards, Cards]
    """The cards not yet played."""
    turn: Seat
    pile: Cards = ()
    """The cards since the count restarted."""
    count: int = 0  # type: ignore[assignment]  # the game's word hides tuple.count
    go_said: bool = False
    """Whether a go has been said in this count."""
    turns: tuple[Turn, ...] = ()

    @property
    def is_over(self) -> bool:
        return not (self.hands[0] or self.hands[1])

    def playable(self, seat: Seat) -> Cards:
        return playable(self.hands[seat], self.count)

    def lay(self, card: Card) -> tuple[Play, Combinations]:
        """The seat whose turn it is plays `card`, and scores these combinations."""
        hands, seat, pile, count, go_said, turns = self
        hand = hands[seat]
        check_card(card, hand, count)
        count += card.value
        place = hand.index(card)
        hands = with_seat(hands, seat, hand[:place] + hand[place + 1 :])
        pile += (card,)
        scored = _score_pile(pile, count)
        if not (hands[0] or hands[1]) and count < THIRTY_ONE:
            scored += _FOR_LAST_CARD[card.index]
        turns += (_TURNS[seat][card.index],)
        return Play(hands, seat, pile, count, go_said, turns), scored

    def pass_turn(self) -> tuple[Play, Handover]:
        """After a card: say any go, restart the count if nobody can play, and find who is next."""
        hands, seat, pile, count, go_said, turns = self
        opponent = seat.other
        if can_play(hands[opponent], count):
            return Play(hands, opponent, pile, count, go_said, turns), _PLAY_ON

        said_go = None
        if hands[opponent] and count < THIRTY_ONE and not go_said:
            said_go, go_said, turns = opponent, True, (*turns, _GOES[opponent])
        if can_play(hands[seat], count):
            return Play(hands, seat, pile, count, go_said, turns), Handover(said_go)

        go: Combinations = ()
        if count < THIRTY_ONE and not self.is_over:
            go = _FOR_THE_GO[pile[-1].index]
        leader = opponent if hands[opponent] else seat
        return Play(hands, leader, turns=turns), Handover(said_go, go, count_ended=True)


def score_pile(pile: Sequence[Card]) -> Combinations:
    """What the last card of a count scores, leaving out the go and the last card."""
    return _score_pile(tuple(pile), sum([card.value for card in pile]))


def _score_pile(pile: Cards, count: int) -> Combinations:
    if len(pile) < 2:
        return ()
    scored: Combinations = ()
    if count == 15:
        scored = (Combination(CombinationKind.FIFTEEN, 2, pile),)
    elif count == THIRTY_ONE:
        scored = (Combination(CombinationKind.THIRTY_ONE, 2, pile),)
    if pile[-1].rank is pile[-2].rank:
        alike = _of_a_kind(pile)
        return (*scored, Combination(CombinationKind.PAIR, alike * (alike - 1), pile[-alike:]))
    if len(pile) >= 3 and (length := _longest_run(pile)):
        return (*scored, Combination(CombinationKind.RUN, length, pile[-length:]))
    return scored


def _of_a_kind(pile: Cards) -> int:
    alike = 1
    while alike < len(pile) and pile[-alike - 1].rank is pile[-1].rank:
        alike += 1
    return alike


def _longest_run(pile: Cards) -> int:
    longest = 0
    ranks = 0  # one bit for each rank
    for length, card in enumerate(reversed(pile), 1):
        if ranks & (rank := 1 << card.rank):
            break
        ranks |= rank
        if length >= 3 and ranks in _RUNS:
            longest = length
    return longest


_RUNS = {(1 << end) - (1 << lowest) for lowest in range(1, 12) for end in range(lowest + 3, 15)}
