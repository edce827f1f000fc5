"""Whether a choice is legal. A seat's own view is enough to tell, so bots use these too."""

from pegboard.engine.cards import Card, Cards, either, format_cards
from pegboard.engine.errors import IllegalMove, Rule
from pegboard.engine.show import BEST_HAND

THIRTY_ONE = 31


def playable(hand: Cards, count: int) -> Cards:
    room = THIRTY_ONE - count
    return hand if room >= 10 else tuple([card for card in hand if card.value <= room])


def can_play(hand: Cards, count: int) -> bool:
    room = THIRTY_ONE - count
    for card in hand:  # noqa: SIM110  # `any` takes four times as long, and this runs at every card
        if card.value <= room:
            return True
    return False


def check_discard(cards: Cards, hand: Cards) -> None:
    if len(cards) != 2 or cards[0] is cards[1]:
        raise IllegalMove(Rule.DISCARD_TWO, "Lay away exactly two different cards.")
    for card in cards:
        if card not in hand:
            raise _not_held(card, hand)


def check_card(card: Card, hand: Cards, count: int) -> None:
    if card not in hand:
        raise _not_held(card, hand)
    if (reached := count + card.value) > THIRTY_ONE:
        options = playable(hand, count)
        raise IllegalMove(
            Rule.OVER_THIRTY_ONE,
            f"{card} would take the count to {reached}. You can play {either(options)}.",
            {"card": card.name, "count": str(reached), "playable": format_cards(options)},
        )


def check_points(points: int) -> int:
    if not 0 <= points <= BEST_HAND:
        raise IllegalMove(
            Rule.POINTS_OUT_OF_RANGE,
            f"No hand holds {points} points. Name a number from 0 to {BEST_HAND}.",
            {"points": str(points), "most": str(BEST_HAND)},
        )
    return points


def _not_held(card: Card, hand: Cards) -> IllegalMove:
    return IllegalMove(
        Rule.CARD_NOT_HELD,
        f"{card} is not in your hand. You hold {format_cards(hand)}.",
        {"card": str(card), "hand": format_cards(hand)},
    )
