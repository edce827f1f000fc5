"""Who counts the show. In every deal here pone holds 6, the dealer 10 and the crib 4."""

import pytest

from pegboard.engine import AskClaim, AskMuggins, Counting, Phase, Rule, Rules
from pegboard.engine import events as ev
from tests.engine.kit import DEALER, PONE, peg, refusal, up_to_the_show


def manual(**table):
    return up_to_the_show(counting=Counting.MANUAL, **table)


def muggins(**table):
    return up_to_the_show(counting=Counting.MUGGINS, **table)


either_way = pytest.mark.parametrize("counting", [manual, muggins])


def test_the_server_counts_unless_told_otherwise():
    assert Rules().counting is Counting.AUTOMATIC
    assert up_to_the_show().game.phase is Phase.DISCARD


@pytest.mark.parametrize("counting", Counting)
def test_the_play_and_his_heels_are_always_scored_by_the_server(counting):
    table = peg("KC 9D 7H 4S", "5D 8C 6H 3S", "KC 5D", starter="JS", counting=counting)
    assert table.game.scores == (0, 4)


@either_way
def test_a_hand_is_laid_face_up_and_its_owner_is_asked(counting):
    table = counting()
    assert table.events[-1] == table.last(ev.HandShown)
    assert (table.game.ask(PONE), table.game.ask(DEALER)) == (AskClaim(29), None)
    assert refusal(table.claim, DEALER, 10).rule is Rule.NOT_YOUR_TURN


@either_way
@pytest.mark.parametrize("points", [-1, 30])
def test_a_claim_is_from_0_to_29(counting, points):
    assert refusal(counting().claim, PONE, points).rule is Rule.POINTS_OUT_OF_RANGE


def test_points_left_unclaimed_are_lost():
    table = manual().claim(PONE, 4).claim(DEALER, 10).claim(DEALER, 0)
    assert table.counted == [(PONE, "hand", 4), (DEALER, "hand", 10)]
    assert [counted.points for counted in table.all(ev.HandCounted)] == [6, 10, 4]
    assert table.game.deal.number == 2


@either_way
def test_after_an_over_claim_the_opponent_pegs_the_excess_then_the_owner_the_true_count(counting):
    table = counting().claim(PONE, 29)
    assert table.counted == [(DEALER, "overclaim", 23), (PONE, "hand", 6)]
    assert table.game.ask(DEALER) == AskClaim(29), "no call follows"


@either_way
def test_an_over_claim_can_put_the_opponent_out_first(counting):
    table = counting(scores=(118, 119)).claim(PONE, 7)
    assert table.game.result.scores == (120, 121)


@either_way
def test_an_over_claim_cannot_put_its_owner_out(counting):
    table = counting(scores=(112, 0)).claim(PONE, 7)
    assert (table.game.scores, table.game.result) == ((120, 2), None)


@pytest.mark.parametrize("claim", [0, 4, 6])
def test_in_muggins_the_opponent_is_asked_whether_the_claim_was_right_or_short(claim):
    game = muggins().claim(PONE, claim).game
    assert (game.ask(PONE), game.ask(DEALER)) == (None, AskMuggins(29))
    assert game.scores == (2 + claim, 1)


@pytest.mark.parametrize(
    ("claim", "called", "then"),
    [
        (6, 0, []),
        (2, 0, []),
        (2, 4, [(DEALER, "muggins", 4)]),
        (2, 3, [(DEALER, "muggins", 3)]),
        (2, 7, [(PONE, "overcall", 3), (DEALER, "muggins", 4)]),
        (6, 2, [(PONE, "overcall", 2)]),
    ],
    ids=["accepted", "unnoticed", "all", "some", "too many", "none missed"],
)
def test_the_caller_pegs_what_was_overlooked_after_the_owner_pegs_any_excess(claim, called, then):
    table = muggins().claim(PONE, claim).muggins(DEALER, called)
    assert table.counted == [(PONE, "hand", claim), *then]


def test_pone_may_call_muggins_on_the_crib():
    table = muggins().claim(PONE, 6).muggins(DEALER, 0).claim(DEALER, 10).muggins(PONE, 0)
    table.claim(DEALER, 2).muggins(PONE, 2)
    assert table.counted[-2:] == [(DEALER, "crib", 2), (PONE, "muggins", 2)]


def test_a_call_is_from_0_to_29():
    assert refusal(muggins().claim(PONE, 2).muggins, DEALER, 30).rule is Rule.POINTS_OUT_OF_RANGE


def test_nobody_is_asked_after_a_claim_that_ends_the_game():
    table = muggins(scores=(117, 119)).claim(PONE, 2)
    assert (table.game.result.winner, table.game.to_move) == (PONE, ())
    assert table.last(ev.HandCounted).points == 6


def test_a_short_claim_can_lose_a_game_that_was_won():
    table = muggins(scores=(113, 118)).claim(PONE, 4).muggins(DEALER, 2)
    assert table.game.result.scores == (119, 121)


def test_an_over_call_can_put_the_owner_out_before_the_caller_pegs():
    table = muggins(scores=(114, 119)).claim(PONE, 4).muggins(DEALER, 3)
    assert table.game.result.scores == (121, 120)


def test_the_true_count_comes_only_once_the_hand_is_settled_and_before_the_next_is_shown():
    table = muggins().claim(PONE, 4)
    assert table.all(ev.HandCounted) == []
    assert table.last(ev.Scored).combinations == ()
    table.muggins(DEALER, 2)
    kinds = [type(event) for event in table.since(ev.MugginsCalled)]
    assert kinds == [ev.HandCounted, ev.Scored, ev.HandShown]
