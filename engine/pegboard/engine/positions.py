"""Setting up a position from chosen cards, to study it or to play on from it."""

from collections.abc import Sequence
from random import Random

from pegboard.engine.actions import DISCARD, PLAY
from pegboard.engine.cards import DECK, Card, Cards, check_cards, in_order, parse_cards
from pegboard.engine.errors import CardError, IllegalMove, Rule
from pegboard.engine.game import Game
from pegboard.engine.options import Rules
from pegboard.engine.play import Play
from pegboard.engine.seats import SEATS
from pegboard.engine.shuffle import Shuffle, Stacked, stack

PONE, DEALER = SEATS


def set_up(
    *,
    pone: str | Sequence[Card] = (),
    dealer: str | Sequence[Card] = (),
    crib: str | Sequence[Card] = (),
    starter: str | Card | None = None,
    played: str | Sequence[Card] = (),
    scores: tuple[int, int] = (0, 0),
    rules: Rules = Rules(),  # noqa: B008  # frozen, so safe to share
    seed: int = 0,
) -> Game:
    """A game in which pone sits first and the dealer second, with `scores` as they stand now.

    Hands of six have yet to lay away. Hands of four are in the play: they include the cards
    already `played`, and `crib` is pone's two cards and then the dealer's. Cards that are not
    named, and later deals, come from `seed`. Raises `CardError`, `IllegalMove` or `OptionsError`.
    """
    hands, thrown, laid = (_cards(pone), _cards(dealer)), _cards(crib), _cards(played)
    turned = () if starter is None else (starter if isinstance(starter, Card) else Card(starter),)
    named = hands[0] + hands[1] + thrown + turned
    check_cards(named)
    size = _hand_size(hands, thrown, laid)

    random = Random(seed)
    spare = [card for card in DECK if card not in named]
    random.shuffle(spare)

    def filled(cards: Cards, count: int) -> Cards:
        return cards + tuple([spare.pop() for _ in range(count - len(cards))])

    thrown = filled(thrown, 4) if size == 4 else ()
    deck = stack(
        pone=filled(hands[PONE], size) + thrown[:2],
        dealer=filled(hands[DEALER], size) + thrown[2:],
        starter=filled(turned, 1)[0],
    )
    decks = Stacked((deck,), rest=Shuffle(random.randbytes(32)))
    game, _ = Game.start(rules, decks, dealer=DEALER, scores=scores)
    deal = game.deal
    if thrown:
        deal = deal.with_discard(PONE, in_order(thrown[:2]))
        deal = deal.with_discard(DEALER, in_order(thrown[2:]))
        deal = deal.with_play(_after(deal.play, laid))
    return game._replace(deal=deal, phase=PLAY if thrown else DISCARD)


def _cards(cards: str | Sequence[Card]) -> Cards:
    return parse_cards(cards) if isinstance(cards, str) else tuple(cards)


def _hand_size(hands: tuple[Cards, Cards], crib: Cards, played: Cards) -> int:
    sizes = {len(hand) for hand in hands if hand} or {4 if crib else 6}
    if sizes not in ({4}, {6}):
        raise CardError(
            f"Pone has {len(hands[PONE])} cards and the dealer {len(hands[DEALER])}. "
            "Give six each before they lay away, or the four that each kept."
        )
    if len(crib) > 4 or (crib and sizes == {6}):
        raise CardError("The crib has up to four cards, and goes with hands of four.")
    if played and not len(hands[PONE]) == len(hands[DEALER]) == 4:
        raise CardError("To start part-way through the play, give the four cards that each kept.")
    if len(played) > 7:
        raise CardError("The eighth card ends the play. Give seven, and make the last as a move.")
    return sizes.pop()


def _after(play: Play, cards: Cards) -> Play:
    for card in cards:
        if card in play.hands[play.turn.other]:
            whose = "pone's" if play.turn is PONE else "the dealer's"
            raise IllegalMove(Rule.NOT_YOUR_TURN, f"{card} is out of turn. It is {whose} turn.")
        play, _ = play.lay(card)
        play, _ = play.pass_turn()
    return play
