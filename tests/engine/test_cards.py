import copy
import pickle

import pytest

from pegboard.engine import DECK, Card, CardError, Rank, Suit, format_cards, parse_cards


def test_there_are_52_cards_sorted_by_rank_then_suit():
    assert [card.name for card in DECK] == [r + s for r in "A23456789TJQK" for s in "CDHS"]
    assert sorted(DECK[1::2] + DECK[::2]) == list(DECK)
    assert len(set(DECK)) == 52


def test_an_ace_is_worth_one_and_a_court_card_ten():
    values = [Card(rank + "S").value for rank in "A23456789TJQK"]
    assert values == [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10]


@pytest.mark.parametrize(
    "typed",
    ["TH", "th", "tH", "10H", "10h", "0H", "H10", "hT", "♥10", "10♥", "T♡", "10♥️", "10❤️", " TH\n"],
)
def test_the_ten_of_hearts_however_it_is_typed(typed):
    assert Card(typed) is Card.of(Rank.TEN, Suit.HEARTS)
    assert str(Card(typed)) == "TH"


def test_a_one_is_an_ace():
    assert Card("1S") is Card("S1") is Card("AS")


@pytest.mark.parametrize("signs", ["cdhs", "♣♦♥♠", "♧♢♡♤", ["♣️", "♦️", "♥️", "♠️"], "ＣＤＨＳ"])
def test_every_way_to_write_the_suits(signs):
    assert [Card(f"5{sign}").name for sign in signs] == ["5C", "5D", "5H", "5S"]


@pytest.mark.parametrize(
    "typed",
    ["5H 5C TD JS", "5h,5c, td ,js", "5H-5C-TD-JS", "5H–5C—0D JS", "5H5C10DJS", "H5C5D10SJ"],
)
def test_lists_are_parted_by_spaces_commas_dashes_or_nothing(typed):
    assert format_cards(parse_cards(typed)) == "5H 5C TD JS"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("5H 6C 5♥", "5H is there twice"),
        ("AS 1S", "AS is there twice"),
        ("5H 6C", "Expected 3 cards but got 2: 5H 6C."),
        ("5H 6C 7D 8S", "Expected 3 cards but got 4: 5H 6C 7D 8S."),
        ("", "Expected 3 cards but got none."),
        ("5H 5X 6C", "'5X' is not a card."),
        ("5H 11H 6C", "'11H' is not a card."),
        ("5H 5 6C", "'5' is not a card."),
        ("5H5X6C", "'5X' in '5H5X6C' is not a card."),
        ("5H6C7", "'7' in '5H6C7' is not a card."),
    ],
)
def test_a_mistake_is_named(typed, message):
    with pytest.raises(CardError) as error:
        parse_cards(typed, count=3)
    assert str(error.value).startswith(message)


def test_a_long_row_of_accents_is_refused_unread():
    with pytest.raises(CardError, match="120,000 characters, too many to be cards"):
        Card("\u0301\u0316" * 60_000)


@pytest.mark.parametrize("length", [900, 10_000])
def test_a_message_quotes_little_and_nothing_that_a_terminal_would_obey(length):
    with pytest.raises(CardError) as error:
        parse_cards("5H\x1b[2J" + "x" * length)
    assert str(error.value).isprintable()
    assert len(str(error.value)) < 200


def test_a_card_cannot_be_changed():
    with pytest.raises(AttributeError):
        Card("5H").value = 6
    with pytest.raises(AttributeError):
        del Card("5H").value


def test_a_copied_card_is_the_same_card():
    assert pickle.loads(pickle.dumps(Card("5H"))) is copy.deepcopy(Card("5H")) is Card("5H")
