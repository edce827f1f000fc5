import pytest

from pegboard.engine import call, count_hand, score_pile
from pegboard.engine import events as ev
from tests.engine.kit import cards, peg


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        (
            "9C 9D 8H 7S 6C",
            "fifteen two, fifteen four, fifteen six, a pair is eight, "
            "and two runs of four is sixteen",
        ),
        ("2C 4D 6H 8S QC", "no score"),
        ("KC 5D 2H 7S AC", "fifteen two, and fifteen four"),
        ("2C 2D 6H 8S QC", "a pair for two"),
        ("2C 2D 6H 6S QC", "two pairs for four"),
        ("2C 2D 2H 8S QC", "three of a kind for six"),
        ("2C 2D 2H 8S 8C", "four pairs for eight"),
        ("TC TD TH JS QC", "three of a kind for six, and three runs of three is fifteen"),
        ("9H TH JH QH KH", "a run of five for five, a flush is ten, and his nobs is eleven"),
    ],
)
def test_a_hand_is_called_as_at_the_table(hand, words):
    *held, starter = cards(hand)
    assert call(count_hand(held, starter)) == words


def test_the_best_hand():
    *held, starter = cards("5H 5C 5S JD 5D")
    assert call(count_hand(held, starter)).endswith(
        "fifteen sixteen, four of a kind is twenty-eight, and his nobs is twenty-nine"
    )


@pytest.mark.parametrize(
    ("pile", "words"),
    [
        ("7C 8D", "fifteen two"),
        ("4C 6D 5H", "fifteen two, and a run of three is five"),
        ("KC 9D 6H 6S", "thirty-one for two, and a pair is four"),
    ],
)
def test_the_play_is_called_too(pile, words):
    assert call(score_pile(cards(pile))) == words


def test_the_go_the_last_card_and_his_heels():
    table = peg("KC 9D 9H 6S", "QD QC 5H 3S", "KC QD 9D QC 9H 5H 6S 3S", starter="JS")
    words = [call(scored.combinations) for scored in table.all(ev.Scored)[:4]]
    assert words == ["his heels for two", "the go for one", "the go for one", "last card for one"]
