from itertools import combinations

import pytest

from pegboard.bots import Expert
from pegboard.bots.analysis import rank_discards, rank_plays, winning_chance
from pegboard.bots.averages import mean_crib, mean_hand
from pegboard.engine import Card, CardError, OptionsError, view_for
from tests.bots.kit import holding, to_move
from tests.engine.kit import DEALER, PONE, Table, cards, peg

SIX = "4H 5H 6H JH 5C KS"


def test_the_first_dealer_wins_about_56_games_in_100():
    assert winning_chance(is_dealer=True) == pytest.approx(0.56, abs=0.01)


def test_the_two_players_chances_add_up_to_one():
    dealer = winning_chance(is_dealer=True, my_score=70, opponent_score=95)
    pone = winning_chance(is_dealer=False, my_score=95, opponent_score=70)
    assert dealer + pone == pytest.approx(1)
    assert dealer < 0.2


@pytest.mark.parametrize("is_dealer", [True, False])
def test_a_point_more_never_hurts(is_dealer):
    for theirs in range(121):
        chances = [
            winning_chance(is_dealer=is_dealer, my_score=mine, opponent_score=theirs)
            for mine in range(121)
        ]
        assert chances == pytest.approx(sorted(chances), abs=1e-6)


def test_near_the_end_pone_counts_first_but_the_dealer_pegs_first():
    assert winning_chance(is_dealer=False, my_score=114, opponent_score=114) > 0.5
    assert winning_chance(is_dealer=True, my_score=120, opponent_score=120) > 0.5


def test_only_what_is_left_to_go_matters():
    short = winning_chance(is_dealer=True, my_score=40, opponent_score=50, target=61)
    assert short == winning_chance(is_dealer=True, my_score=100, opponent_score=110)


@pytest.mark.parametrize(
    ("position", "message"),
    [
        ({"my_score": 121}, "from 0 to 120, not 121"),
        ({"opponent_score": -1}, "from 0 to 120, not -1"),
        ({"my_score": 70, "target": 61}, "from 0 to 60, not 70"),
        ({"my_score": 1.5}, "not 1.5"),
        ({"my_score": "7"}, "not '7'"),
        ({"target": 100}, "61 or 121"),
    ],
)
def test_a_position_that_no_game_has_is_refused(position, message):
    with pytest.raises(OptionsError, match=message):
        winning_chance(is_dealer=True, **position)
    with pytest.raises(OptionsError, match=message):
        rank_discards(SIX, is_dealer=True, **position)


@pytest.mark.parametrize(
    ("six", "message"),
    [("4H 5H", "Expected 6 cards"), ([Card("4H")] * 6, "4H is there twice"), ("ZZ", "not a card")],
)
def test_anything_but_six_cards_is_refused(six, message):
    with pytest.raises(CardError, match=message):
        rank_discards(six, is_dealer=True)


@pytest.mark.parametrize("is_dealer", [True, False])
def test_all_fifteen_discards_are_ranked_with_their_means(is_dealer):
    ranked = rank_discards(SIX, is_dealer=is_dealer)
    assert sorted(value.discard for value in ranked) == list(combinations(sorted(cards(SIX)), 2))
    chances = [value.winning_chance for value in ranked]
    assert chances == sorted(chances, reverse=True)
    for value in ranked:
        assert set(value.keep + value.discard) == set(cards(SIX))
        assert value.hand == pytest.approx(mean_hand(value.keep, value.discard))
        assert (value.crib > 0) == (value.play > 0) == is_dealer


def test_a_good_dealer_feeds_the_crib_and_a_good_pone_starves_it():
    def crib(is_dealer):
        ranked = rank_discards("AC 3D 6H 8S TC KD", is_dealer=is_dealer)
        return next(abs(value.crib) for value in ranked if value.discard == cards("TC KD"))

    assert crib(is_dealer=True) < mean_crib(*cards("TC KD")) < crib(is_dealer=False)


def test_the_best_discard_is_the_experts_in_whatever_order_the_cards_come():
    position = {"is_dealer": False, "my_score": 50, "opponent_score": 55, "target": 61}
    ranked = rank_discards(SIX, **position)
    assert ranked == rank_discards(reversed(cards(SIX)), **position)
    assert ranked[0].discard == Expert().discard(holding(SIX, scores=(50, 55), target=61))


@pytest.mark.parametrize("is_dealer", [True, False])
def test_every_score_has_chances_between_0_and_1(is_dealer):
    for mine, theirs in [(0, 120), (120, 0), (120, 120), (119, 119), (0, 0)]:
        ranked = rank_discards(
            "5C 5D 5H 5S JC JD", is_dealer=is_dealer, my_score=mine, opponent_score=theirs
        )
        assert all(0 <= value.winning_chance <= 1 for value in ranked)


def test_each_playable_card_is_ranked_and_one_that_pegs_out_is_certain():
    table = peg("KC AD 9H 6S", "QD 2C 5H KS", "KC QD 6S", starter="7C", scores=(119, 119))
    best, other = rank_plays(to_move(table))
    assert (best.card, other.card) == cards("5H 2C")
    assert best.winning_chance == pytest.approx(1)
    assert other.winning_chance < 0.9


def test_a_view_with_nothing_to_play_is_refused():
    table = Table("KC AD 9H 6S", "QD 2C 5H KS")
    views = [view_for(table.game, PONE)]
    views += [view_for(table.lay_away().game, DEALER), view_for(table.game, None)]
    for view in views:
        with pytest.raises(ValueError, match="no card to choose"):
            rank_plays(view)
