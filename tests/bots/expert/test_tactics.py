"""The expert expects its opponent to keep and play for the score."""

import numpy as np
import pytest

from pegboard.bots.analysis import rank_discards
from pegboard.bots.expert.arrays import normalised
from pegboard.bots.expert.beliefs import at_the_deal
from pegboard.bots.expert.board import Position
from pegboard.bots.expert.holdings import COUNTS, KEEPS, ranks_left, sixes, ways
from pegboard.bots.expert.tactics import tactics_at
from tests.bots.kit import to_move
from tests.engine.kit import peg


def low_cards_kept(position):
    kept = normalised(ways(KEEPS, ranks_left([])) * tactics_at(position).rates[KEEPS])
    return kept @ COUNTS[KEEPS, 1:5].sum(axis=1)


def test_every_deal_of_six_cards_is_counted_once():
    assert sixes()[1].sum() == 20_358_520


def test_a_dealer_who_must_peg_out_keeps_more_low_cards():
    assert low_cards_kept(Position(3, 4, True)) > low_cards_kept(Position(121, 121, True)) + 0.2


def test_pone_defends_with_enough_to_count_out_and_attacks_when_short():
    by_hand = tactics_at(Position(10, 6, is_dealer=False)).boldness(10, 6, cards=8)
    assert by_hand[12] < -0.8
    assert by_hand[6] > 0.3


def test_the_score_at_the_deal_is_worked_back_from_the_play():
    table = peg("7C 2D TH KS", "8D AC 9H QS", "7C 8D", starter="JS", scores=(100, 90))
    view = to_move(table)
    assert sorted(view.scores) in ([94, 100], [90, 104])
    assert sorted(at_the_deal(view)[:2]) == [21, 31]


@pytest.mark.parametrize("six", ["JC JD JH JS 5C 5D", "AC AD AH AS 2C 2D"])
@pytest.mark.parametrize("scores", [(120, 120), (119, 0), (0, 119), (111, 90)])
@pytest.mark.parametrize("is_dealer", [False, True])
def test_odd_hands_at_odd_scores_have_values_within_bounds(six, scores, is_dealer):
    mine, theirs = scores
    ranked = rank_discards(
        six, is_dealer=is_dealer, my_score=mine, opponent_score=theirs, skunk_points=4
    )
    assert np.all(np.abs([way.game_points for way in ranked]) < 4 + 1e-9)
    assert all(0 <= way.winning_chance <= 1 for way in ranked)


def test_a_dealer_who_needs_one_point_wins_unless_pone_pegs_out():
    ranked = rank_discards("2C 4D 7H 9S QC KD", is_dealer=True, my_score=120, opponent_score=100)
    assert [way.winning_chance for way in ranked] == pytest.approx([1] * 15)
