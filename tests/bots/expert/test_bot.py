import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from random import Random

import pytest

from pegboard.bots import Expert, RandomBot, Steady, respond
from pegboard.engine import Card, Rank, Seat
from tests.bots.kit import Played, holding, prompt, thrown, to_move
from tests.engine.kit import peg


def test_importing_the_bots_loads_neither_numpy_nor_the_tables():
    code = (
        "import sys, pegboard.bots; pegboard.bots.Expert(); "
        "print([name for name in sys.modules if 'numpy' in name or name.endswith('.tables')])"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_it_throws_fives_to_its_own_crib_and_keeps_them_from_the_opponents():
    six = "5C 5D 7H 8S 8C 9D"
    assert thrown(Expert(), holding(six, is_dealer=True)) == "5C 5D"
    assert "5" not in thrown(Expert(), holding("5C 5D 7H 8S QC KD"))


def test_with_first_count_and_twelve_to_go_it_keeps_twelve_whatever_it_gives_the_crib():
    assert thrown(Expert(), holding("5C 5D 7H 8S 8C 7D", scores=(109, 115))) == "5C 5D"


def test_when_the_play_will_decide_it_keeps_pegging_cards_and_throws_a_hand_away():
    six = "AC 3D 6H KS KC KD"
    assert "K" not in thrown(Expert(), holding(six, is_dealer=True))
    assert thrown(Expert(), holding(six, is_dealer=True, scores=(118, 119))).count("K") == 2


def test_it_does_not_lead_a_five():
    assert Expert().play(to_move(peg("4C 5D TH KS", "6D 9C 9H 9S", ""))).rank is not Rank.FIVE


def test_it_pegs_out_when_it_can():
    table = peg("7C 2D TH KS", "7D AC 9H QS", "7C", starter="3S", scores=(118, 119))
    assert Expert().play(to_move(table)) == Card("7D")


def test_it_pairs_when_it_needs_the_points_and_not_when_six_would_lose_the_game():
    def reply(scores):
        table = peg("4C 2D TH KS", "4D 9C 9H QS", "4C", starter="KD", scores=scores)
        return Expert().play(to_move(table))

    assert reply((118, 117)) == Card("4D")
    assert reply((105, 112)) != Card("4D")


@pytest.mark.parametrize("target", [61, 121])
def test_it_plays_legally_from_any_score_against_nonsense(target):
    random = Random(target)
    starts = [(0, target - 1), (target - 1, 0), (target - 1, target - 1), (0, 0)]
    starts += [(target - random.randint(1, 30), target - random.randint(1, 30)) for _ in range(4)]
    for seed, scores in enumerate(starts):
        for bots in ((Expert, RandomBot), (RandomBot, Expert)):
            assert max(Played(*bots, seed, target=target, scores=scores).game.scores) == target


def test_a_game_to_61_is_the_second_half_of_a_game_to_121():
    short = Played(Expert, Expert, 1, target=61)
    long = Played(Expert, Expert, 1, target=121, scores=(60, 60))
    assert [move for *_, move in short.turns] == [move for *_, move in long.turns]


def test_one_expert_gives_the_same_answers_from_many_threads_in_any_order():
    turns = Played(Expert, Expert, 2).turns * 3
    Random(0).shuffle(turns)
    expert = Expert()
    with ThreadPoolExecutor(6) as threads:
        moves = list(threads.map(lambda turn: respond(expert, prompt(turn[0])), turns))
    assert moves == [move for *_, move in turns]


@pytest.mark.slow
def test_it_beats_steady():
    wins = sum(
        (Played(Expert, Steady, seed, target=121).winner is Seat.FIRST)
        + (Played(Steady, Expert, seed, target=121).winner is Seat.SECOND)
        for seed in range(250)
    )
    assert wins / 500 > 0.56
