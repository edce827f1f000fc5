"""Where a skunk pays extra, the expert and the coach play for game points."""

from dataclasses import replace

import numpy as np
import pytest

from pegboard.bots import Expert
from pegboard.bots.analysis import rank_discards, review
from pegboard.bots.expert.board import Payoffs, Position, game_points
from pegboard.engine import OptionsError, Rules, format_cards
from tests.bots.kit import holding, thrown
from tests.engine.record.kit import read

# Pone needs 13, and the dealer is 7 short of the skunk line.
SIX, POSITION = "4H 8C 8S 9D 9S KC", {"is_dealer": False, "my_score": 108, "opponent_score": 84}
RECORD = """[StartScore "84-108"]
    Deal by First
    Pone   4H 8C 8S 9S / 9D KC
    Dealer 2S TC JH QD / 7H 6H
    Starter 3S"""


@pytest.mark.parametrize(
    ("pegs", "shows", "for_pone"),
    [
        ((0, 6), (13, 20), 3),  # pone counts out, and the dealer's hand is never counted
        ((0, 7), (13, 0), 2),  # the dealer pegged to 91
        ((13, 6), (0, 20), 3),  # pone pegs out
        ((0, 8), (12, 29), -2),
    ],
)
def test_the_end_of_a_game_pays_as_a_tournament_does(pegs, shows, for_pone):
    pone, nothing, pegs = Position(13, 37, False, skunk_points=3), np.ones(1), np.c_[[*pegs]]
    pones = Payoffs(pone, nothing, nothing).after(*pegs, *shows)
    dealers = Payoffs(pone.opponent, nothing, nothing).after(*pegs[::-1], *shows[::-1])
    assert [*game_points(pones), *game_points(dealers)] == [for_pone, -for_pone]


@pytest.mark.parametrize(("hand", "for_pone"), [(6, -3), (7, -2)])
def test_pones_hand_counts_towards_the_line_before_the_dealer_counts_out(hand, for_pone):
    payoffs = Payoffs(Position(37, 5, False, skunk_points=3), np.ones(1), np.ones(1))
    assert game_points(payoffs.after(np.array([0]), np.array([1]), hand, 4)) == [for_pone]


def test_the_coach_risks_a_little_of_the_win_for_a_skunk():
    safe, bold = (rank_discards(SIX, **POSITION, skunk_points=points)[0] for points in (2, 3))
    assert (format_cards(safe.discard), format_cards(bold.discard)) == ("9D KC", "4H KC")
    assert bold.winning_chance < safe.winning_chance
    assert safe.game_points == pytest.approx(4 * safe.winning_chance - 2)


def test_the_expert_takes_its_aim_from_the_rules():
    view = holding(SIX, scores=(108, 84))
    assert thrown(Expert(), view) == "9D KC"
    assert thrown(Expert(), replace(view, rules=Rules(skunk_points=3))) == "4H KC"


def test_a_review_judges_by_the_records_tag_unless_it_is_told_otherwise():
    plain, tagged = read(RECORD), read('[SkunkPoints "3"]\n' + RECORD)
    assert review(plain).decisions[0].game_points == 0
    assert review(tagged).decisions[0].game_points > 0.05
    assert review(tagged).decisions[0].cost == 0
    assert review(plain, skunk_points=3) == review(tagged)
    assert review(tagged, skunk_points=2) == review(plain)
    with pytest.raises(OptionsError, match="2, 3 or 4 game points, not 1"):
        review(plain, skunk_points=1)
