import pytest

from pegboard.engine import (
    Card,
    CardError,
    IllegalMove,
    OptionsError,
    Pegs,
    Phase,
    PlayCard,
    Rules,
    set_up,
)
from tests.engine.kit import DEALER, PONE, cards, peg

HANDS = {"pone": "KC 9D 7H 4S", "dealer": "QD 8C 6H 3S"}
ORDER = cards("KC QD 9D 8C 7H 6H 4S 3S")


def test_hands_of_six_have_yet_to_lay_away():
    game = set_up(pone="5H 5C 5S JD 2C 9H", starter="5D", scores=(100, 117))
    assert (game.phase, game.to_move, game.scores) == (Phase.DISCARD, (PONE, DEALER), (100, 117))
    assert game.ask(PONE).cards == cards("2C 5C 5H 5S 9H JD")
    assert (game.deal.starter, game.deal.turned_starter) == (Card("5D"), None)


def test_the_cards_not_named_and_the_later_deals_come_from_the_seed():
    one, same, other = (set_up(pone="KC 9D 7H 4S", crib="2C", seed=seed) for seed in (1, 1, 2))
    assert one == same
    assert one.deal.dealt[DEALER] != other.deal.dealt[DEALER]
    assert one.decks.deal(2) != other.decks.deal(2)
    assert Card("2C") in one.deal.discards[PONE]
    assert len({*one.deal.dealt[0], *one.deal.dealt[1], one.deal.starter}) == 13


@pytest.mark.parametrize("laid", range(8))
def test_part_way_through_the_play_it_is_the_deal_that_playing_gives(laid):
    rest = {"crib": "2C 3D 5H 6C", "starter": "AS"}
    played = peg(**HANDS, order=" ".join(map(str, ORDER[:laid])), **rest).game
    game = set_up(**HANDS, played=ORDER[:laid], **rest)
    assert (game.deal, game.phase, game.to_move) == (played.deal, played.phase, played.to_move)


def test_the_scores_are_as_they_stand_so_nothing_before_is_pegged_again():
    game = set_up(**HANDS, starter="JS", played="KC QD 9D 8C", scores=(119, 120))
    assert game.pegs == (Pegs(119, 119), Pegs(120, 120))
    game, _ = game.move(PONE, PlayCard(Card("7H")))
    assert (game.result.winner, game.scores) == (PONE, (121, 120))


@pytest.mark.parametrize(
    ("position", "error", "message"),
    [
        ({"pone": "KC 9D 7H 4S 2C"}, CardError, "Pone has 5 cards and the dealer 0"),
        ({"pone": "KC 9D 7H 4S", "dealer": "AC2C3C4C5C6C"}, CardError, "Give six each"),
        ({**HANDS, "starter": "KC"}, CardError, "KC is there twice"),
        ({**HANDS, "crib": "AC 2C 3C 4C 5C"}, CardError, "up to four cards"),
        ({"pone": "AC2C3C4C5C6C", "crib": "KS"}, CardError, "goes with hands of four"),
        ({"pone": "KC 9D 7H 4S", "played": "KC"}, CardError, "the four cards that each kept"),
        ({**HANDS, "played": ORDER}, CardError, "Give seven"),
        ({**HANDS, "played": "QD"}, IllegalMove, "QD is out of turn. It is pone's turn."),
        ({**HANDS, "played": "KC 2H"}, IllegalMove, "2H is not in your hand"),
        ({"scores": (61, 0), "rules": Rules(61)}, OptionsError, "cannot start from 61-0"),
    ],
)
def test_a_position_that_cannot_be(position, error, message):
    with pytest.raises(error, match=message):
        set_up(**position)
