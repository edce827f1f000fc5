import subprocess
import sys
from importlib.resources import files
from io import BytesIO

import numpy as np
import pytest

from pegboard.bots.expert.arrays import mean
from pegboard.bots.expert.cards import count_show
from pegboard.bots.expert.tables import DEALER, FILE, PONE, Tables, shipped
from pegboard.bots.expert.training import chances
from pegboard.bots.expert.training.selfplay import Course, train
from pegboard.engine import DECK, score_hand


def test_the_tables_are_small_enough_to_ship():
    assert len((files("pegboard.bots.expert") / FILE).read_bytes()) <= 5_000_000


@pytest.mark.parametrize("is_crib", [False, True])
def test_self_play_counts_the_show_as_the_engine_does(is_crib):
    fives = np.random.default_rng(0).random((3000, 52)).argsort(axis=1)[:, :5]
    counted = count_show(shipped().rank_points, fives[:, :4], fives[:, 4], is_crib=is_crib)
    assert counted.tolist() == [
        score_hand([DECK[card] for card in hand], DECK[starter], is_crib=is_crib)
        for *hand, starter in fives
    ]


def test_the_board_is_solved_in_the_order_that_points_fall():
    # In every deal pone scores 10, and then the dealer 16.
    wins = chances.dealer_wins(np.array([[10], [16]]))
    assert wins[120, 111] == 0  # pone is there first
    assert wins[105, 110] == 1
    assert wins[104, 110] == 1  # one short, but counts first in the next deal
    assert wins[94, 110] == 0


def test_a_skunk_depends_on_where_the_loser_stands_when_the_winner_goes_out():
    # In every deal pone scores 10, and then the dealer 16.
    skunks = chances.dealer_skunks(np.array([[10], [16]]))
    assert (skunks[105, 80], skunks[105, 81]) == (1, 0)
    assert (skunks[90, 111], skunks[91, 111]) == (-1, 0)
    assert (skunks[104, 64], skunks[104, 65]) == (1, 1)  # pone's next 16 come too late
    assert skunks[104, 81] == 0


def test_the_shipped_hands_have_good_plays_known_averages():
    assert mean(shipped().hands[[PONE, DEALER], 0]) == pytest.approx([8.1, 7.95], abs=0.15)


@pytest.mark.slow
def test_a_seed_gives_the_same_tables_again_and_another_gives_others():
    def made(seed):
        file = BytesIO()
        course = Course(rounds=1, deals=5000, lessons=1, plays=20_000, stride=20)
        train(seed, course, lambda _: None).save(file)
        return file.getvalue()

    first = made(1)
    assert made(1) == first != made(2)
    assert 0.5 < Tables.read(BytesIO(first)).dealer_wins[0, 0] < 0.6


def test_training_refuses_a_folder_that_is_not_there_before_it_starts(tmp_path):
    command = [sys.executable, "-m", "pegboard.bots.expert.training", "--out", tmp_path / "no/t"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 2
    assert "There is no folder" in done.stderr
