from collections import Counter
from hashlib import sha256

import pytest

from pegboard.bots import HOUSE_BOTS, Expert, Greedy, RandomBot, Steady, respond
from pegboard.engine import Card, Claim, Counting, Discard, format_cards
from pegboard.engine import events as ev
from tests.bots.kit import Played, holding, prompt, thrown, to_move
from tests.engine.kit import Table, cards, peg, up_to_the_show


def test_the_house_runs_from_the_weakest_to_the_strongest():
    assert list(HOUSE_BOTS) == ["random", "greedy", "steady", "expert"]


def test_random_makes_each_discard_about_as_often():
    update = prompt(Table("AC 2C 3C 4C", "5D 6D 7D 8D").game)
    made = Counter(frozenset(respond(RandomBot(), update, seed=str(n)).cards) for n in range(1500))
    assert len(made) == 15
    assert 65 < min(made.values()) <= max(made.values()) < 135


def test_random_plays_any_card_that_fits_and_no_other():
    update = prompt(peg("KC AD 9H 6S", "QD 2C 5H KS", "KC QD 6S").game)
    played = {respond(RandomBot(), update, seed=str(n)).card for n in range(40)}
    assert played == set(cards("2C 5H"))


@pytest.mark.parametrize("is_dealer", [True, False])
def test_greedy_keeps_the_most_points_whoever_has_the_crib(is_dealer):
    assert thrown(Greedy(), holding("5C 5D 9H 9S 9C 9D", is_dealer=is_dealer)) == "5C 5D"


def test_greedy_breaks_a_tie_by_keeping_the_first_cards_of_a_new_pack():
    assert thrown(Greedy(), holding("QC KC 8D TD 2H 4S")) == "2H 4S"


def test_steady_throws_a_five_to_its_own_crib_but_not_to_the_opponents():
    six = "2C 3D 4H 4S 5C KD"
    assert thrown(Steady(), holding("7C 7D 8H 9S 5C KD", is_dealer=True)) == "5C KD"
    assert "5C" not in thrown(Steady(), holding(six))


@pytest.mark.parametrize("bot", [Greedy, Steady])
def test_the_card_that_scores_most_is_played(bot):
    # The 5 makes a run of three and fifteen; the 6 only a pair.
    table = peg("4C 5D 6H KS", "6D 9C 9H 9S", "4C 6D")
    assert bot().play(to_move(table)) == Card("5D")


def test_with_nothing_to_score_greedy_plays_high_and_steady_avoids_5_and_21():
    lead = to_move(peg("AC 2D 4H 5S", "6D 9C 9H 9S", ""))
    assert (Greedy().play(lead), Steady().play(lead)) == cards("5S 4H")
    at_eleven = to_move(peg("3C 2D 7H KS", "8D 9C 9H 9S", "3C 8D"))
    assert (Greedy().play(at_eleven), Steady().play(at_eleven)) == cards("KS 7H")


def test_steady_takes_points_even_if_that_leaves_21():
    assert Steady().play(to_move(peg("AC KD 7H 2S", "KS 9C 9H 9S", "AC KS"))) == Card("KD")


@pytest.mark.parametrize(
    ("bot", "fingerprint"),
    [(RandomBot, "6b7aac87d3b6"), (Greedy, "38d3a0cb2cfb"), (Steady, "01f9ed25b74d")],
)
def test_a_baselines_discards_and_plays_never_change(bot, fingerprint):
    """Every published figure is measured against these. If this fails, undo the change."""
    moves = [move for seed in range(20) for _, _, move in Played(bot, bot, seed).turns]
    text = " ".join(format_cards(m.cards if isinstance(m, Discard) else [m.card]) for m in moves)
    assert sha256(text.encode()).hexdigest()[:12] == fingerprint


def test_random_overlooks_one_combination_in_about_a_third_of_its_hands():
    # K-9-9-6 with a 2: fifteen two, fifteen four, and a pair is six.
    update = prompt(up_to_the_show(counting=Counting.MANUAL).game)
    claims = Counter(respond(RandomBot(), update, seed=str(n)) for n in range(300))
    assert set(claims) == {Claim(6), Claim(4)}
    assert 70 < claims[Claim(4)] < 130


@pytest.mark.parametrize("bot", [Greedy, Steady, Expert])
def test_the_other_house_bots_count_right_and_take_all_that_random_overlooks(bot):
    games = [Played(bot, RandomBot, seed, counting=Counting.MUGGINS) for seed in range(6)]
    missed, taken = Counter(), Counter()
    for event in [event for game in games for event in game.events]:
        match event:
            case ev.Claimed(_, points):
                claim = points
            case ev.HandCounted(seat=seat, points=points):
                missed[seat] += points - claim
            case ev.MugginsCalled(seat, points):
                taken[seat] += points
    assert missed[0] == taken[1] == 0
    assert missed[1] == taken[0] > 0
