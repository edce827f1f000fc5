from collections import Counter
from itertools import combinations, combinations_with_replacement, product
from random import Random

import pytest

from pegboard.engine import DECK, Card, CardError, Rank, Suit, count_hand, score_hand, total
from tests.engine import obvious
from tests.engine.kit import cards

# How many of the 12,994,800 hands, and of as many cribs, score 0, 1, 2, … 29.
# fmt: off
HANDS = [
    1009008, 99792, 2813796, 505008, 2855676, 697508, 1800268, 751324, 1137236, 361224,
    388740, 51680, 317340, 19656, 90100, 9168, 58248, 11196, 2708, 0,
    8068, 2496, 444, 356, 3680, 0, 0, 0, 76, 4,
]
CRIBS = [
    1022208, 99792, 2839800, 508908, 2868960, 703496, 1787176, 755320, 1118336, 358368,
    378240, 43880, 310956, 16548, 88132, 9072, 57288, 11196, 2264, 0,
    7828, 2472, 444, 356, 3680, 0, 0, 0, 76, 4,
]
# fmt: on


def counted(text, *, is_crib=False):
    *hand, starter = cards(text)
    found = count_hand(hand, starter, is_crib=is_crib)
    assert score_hand(hand, starter, is_crib=is_crib) == total(found)
    return [f"{combination.kind.name.lower()} {combination.points}" for combination in found]


def test_each_set_that_adds_up_to_15_is_two_and_a_card_serves_in_many():
    assert counted("KC QD 5H 9S 6C") == ["fifteen 2"] * 3
    assert counted("AC 2D 4H 8S KC") == ["fifteen 2"] * 2


def test_all_five_cards_can_make_one_fifteen():
    assert counted("AC AD 2H 4S 7C") == ["fifteen 2", "pair 2"]


def test_pairs_go_by_rank_not_by_value():
    assert counted("TC QD KH 2S 4C") == []
    assert counted("KC KD KH KS 4C") == ["pair 2"] * 6


def test_only_the_longest_runs_count():
    assert counted("9C TD JH QS 2C") == ["run 4"]
    assert counted("JC JD QH QS KH") == ["pair 2"] * 2 + ["run 3"] * 4


def test_queen_king_ace_is_no_run():
    assert counted("QC KD AH 2S 8C") == []


def test_four_cards_of_a_suit_are_a_flush_in_the_hand_and_never_in_the_crib():
    assert counted("2H 4H 6H 8H QS") == ["flush 4"]
    assert counted("2H 4H 6H 8H QS", is_crib=True) == []


@pytest.mark.parametrize("is_crib", [False, True])
def test_with_the_starter_a_flush_is_five_in_all(is_crib):
    assert counted("2H 4H 6H 8H QH", is_crib=is_crib) == ["flush 5"]


def test_three_cards_and_the_starter_are_no_flush():
    assert counted("2H 4H 6H 8S QH") == []


@pytest.mark.parametrize("is_crib", [False, True])
def test_his_nobs_is_the_jack_of_the_starters_suit_held(is_crib):
    assert counted("JH 2C 4D 6S 8H", is_crib=is_crib) == ["nobs 1"]
    assert counted("JS 2C 4D 6S 8H", is_crib=is_crib) == []
    assert counted("8H 2C 4D 6S JH", is_crib=is_crib) == []


def test_9_9_8_7_alone_is_10_and_with_a_6_is_16():
    assert total(count_hand(cards("9C 9D 8H 7S"), None)) == 10
    assert score_hand(cards("9C 9D 8H 7S"), Card("6C")) == 16


def test_combinations_come_in_the_order_people_call_them():
    kinds = [line.split()[0] for line in counted("5H TH JH QH KH")]
    assert kinds == ["fifteen"] * 4 + ["run", "flush", "nobs"]
    assert counted("9C 9D 8H 7S 6C") == ["fifteen 2"] * 3 + ["pair 2"] + ["run 4"] * 2


def test_a_hand_that_cannot_exist_is_refused():
    with pytest.raises(CardError, match="5H is there twice"):
        count_hand(cards("5H 5C 5S JD"), Card("5H"))
    with pytest.raises(CardError, match="Expected 4 cards but got 3"):
        count_hand(cards("5H 5C 5S"), Card("5D"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_crib", "known"), [(False, HANDS), (True, CRIBS)], ids=["hand", "crib"]
)
def test_all_12_994_800_give_the_known_counts(is_crib, known):
    counts = [0] * 30
    for hand in combinations(DECK, 4):
        for starter in DECK:
            if starter not in hand:
                counts[score_hand(hand, starter, is_crib=is_crib)] += 1
    assert counts == known
    assert sum(counts) == 12_994_800
    assert [points for points in range(30) if not counts[points]] == [19, 25, 26, 27]


def agrees_with_the_obvious_scorer(hand, starter, is_crib):
    expected = obvious.show(hand, starter, is_crib)
    found = count_hand(hand, starter, is_crib=is_crib)
    assert Counter((c.kind.name, c.points, frozenset(c.cards)) for c in found) == Counter(expected)
    assert score_hand(hand, starter, is_crib=is_crib) == sum(points for _, points, _ in expected)


def test_every_pattern_of_ranks_agrees_with_the_obvious_scorer():
    random = Random(1)
    patterns = [r for r in combinations_with_replacement(Rank, 5) if len(set(r)) > 1]
    assert len(patterns) == 6175
    for ranks in patterns:
        five = [
            Card.of(rank, suit)
            for rank, times in Counter(ranks).items()
            for suit in random.sample(list(Suit), times)
        ]
        random.shuffle(five)
        agrees_with_the_obvious_scorer(five[:4], five[4], is_crib=random.random() < 0.5)


@pytest.mark.parametrize("ranks", ["J45TQ", "45TQJ", "JJ5J5"])
def test_every_pattern_of_suits_agrees_with_the_obvious_scorer(ranks):
    for suits, is_crib in product(product("CDHS", repeat=5), [False, True]):
        five = [Card(rank + suit) for rank, suit in zip(ranks, suits, strict=True)]
        if len(set(five)) == 5:
            agrees_with_the_obvious_scorer(five[:4], five[4], is_crib)
