from types import SimpleNamespace

import pytest

from pegboard.cli.errors import Mistake
from pegboard.cli.play.answers import read_move
from pegboard.engine import (
    AskClaim,
    AskDiscard,
    AskMuggins,
    AskPlay,
    CallMuggins,
    Card,
    Claim,
    Discard,
    IllegalMove,
    PlayCard,
    parse_cards,
)

HAND = parse_cards("5C 6D TH JS KC KH")


def lay_away(typed):
    return read_move(typed, AskDiscard(HAND), SimpleNamespace(hand=HAND))


def play(typed, count=0):
    playable = tuple(card for card in HAND if count + card.value <= 31)
    view = SimpleNamespace(hand=HAND, playable=playable, count=count)
    return read_move(typed, AskPlay(playable), view)


@pytest.mark.parametrize("typed", ["5 6", "5,6", "[5] [6]", "５ ６", "kc 6", "KCKH", "♣K-k♥"])
def test_a_number_is_a_place_even_when_that_rank_is_held(typed):
    assert lay_away(typed) == Discard(parse_cards("KC KH"))


def test_a_letter_needs_no_suit_when_only_one_is_held():
    assert play("j") == PlayCard(Card("JS"))


def test_enter_plays_the_only_card_that_fits():
    assert play("", count=26) == PlayCard(Card("5C"))


@pytest.mark.parametrize(
    ("typed", "sentence"),
    [
        ("", "Play one card."),
        ("1 2", "Play one card."),
        ("k", "You hold KC KH. Add the suit."),
        ("10", "A name needs its suit, as in TH."),
        ("0", "they run from 1 to 6"),
        ("9" * 5000, "is not a card"),
        ("AS", "AS is not in your hand."),
        ("3", "TH would take the count to 35. You can play 5C or 6D."),
    ],
    ids=lambda text: text[:20],
)
def test_a_slip_is_explained(typed, sentence):
    with pytest.raises((Mistake, IllegalMove), match=sentence):
        play(typed, count=25)


def test_the_same_card_cannot_be_laid_away_twice():
    with pytest.raises(IllegalMove, match="two different cards"):
        lay_away("1 5C")


def test_enter_accepts_a_claim_but_never_makes_one():
    assert read_move("", AskMuggins(29), None) == CallMuggins(0)
    assert read_move("12", AskClaim(29), None) == Claim(12)
    with pytest.raises(Mistake, match="from 0 to 29"):
        read_move("", AskClaim(29), None)
    with pytest.raises(IllegalMove, match="No hand holds 30"):
        read_move("30", AskClaim(29), None)
