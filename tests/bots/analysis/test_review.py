from dataclasses import replace

import pytest

from pegboard.bots import Expert, RandomBot
from pegboard.bots.analysis import review, winning_chance
from pegboard.engine import CallMuggins, Claim, Counting, Discard, Ending, OnTimeout, Phase, Seat
from pegboard.engine import events as ev
from pegboard.engine.record import IllegalRecord, replay
from tests.bots.kit import Played
from tests.engine.kit import FIRST, SECOND, cards
from tests.engine.record.kit import (
    MUGGINS,
    ONE_DEAL,
    WON,
    edited,
    options,
    play_match,
    read,
    record_of,
)


def counts(text):
    return [d for d in review(read(text)).decisions if d.view.phase in (Phase.CLAIM, Phase.MUGGINS)]


def test_the_expert_gives_up_next_to_nothing_and_random_play_a_lot():
    reviewed = review(Played(Expert, RandomBot, 1).record)
    experts = [d for d in reviewed.decisions if d.seat is FIRST]
    assert all(d.best == d.chosen for d in experts if d.view.phase is Phase.DISCARD)
    # In the play it allows for a weak opponent, and the coach does not.
    assert reviewed.cost(FIRST) < reviewed.cost(SECOND) / 10
    assert reviewed.split(FIRST).play == reviewed.cost(SECOND) - reviewed.cost(FIRST) > 0.1
    for decision in reviewed.decisions:
        assert decision.game_points == pytest.approx(4 * decision.cost)


def test_a_bad_discard_is_shown_the_better_one():
    text = """Deal by First
        Pone   2C 9D QH KS / 5C 5D
        Dealer 2S TC JH QD / 7H 6H
        Starter 3S"""
    blunder = review(read(text)).decisions[0]
    assert (blunder.step, blunder.seat, blunder.chosen) == (1, SECOND, Discard(cards("5C 5D")))
    assert blunder.best == Discard(cards("2C 9D"))
    assert blunder.points > 10
    assert 0.1 < blunder.cost < blunder.winning_chance


def test_a_move_is_judged_without_the_cards_that_its_player_could_not_see():
    def pones_first_three(dealer):
        text = (
            f"Deal by First\nPone 4S 7H 9D KC / 2C 3D\nDealer {dealer}\nStarter 5S\nPlay KC QD 9D"
        )
        return [d for d in review(read(text)).decisions if d.seat is SECOND]

    seen = pones_first_three("2S TC JH QD / 5H 6H")
    assert len(seen) == 3
    assert seen == pones_first_three("AS 5D 5C QD / KH 8H")


def test_a_discard_is_judged_without_the_starter():
    lucky, unlucky = (
        review(read(f"{ONE_DEAL.partition('Starter')[0]}Starter {card}")) for card in ("5S", "AC")
    )
    assert lucky.decisions == unlucky.decisions
    assert lucky.moments[:2] == unlucky.moments[:2]
    assert lucky.split(FIRST).cards > unlucky.split(FIRST).cards


def test_an_only_legal_card_is_no_decision():
    assert [d.step for d in review(read(ONE_DEAL)).decisions] == [1, 2, 3, 4, 5, 7, 8]


def test_the_chart_runs_from_the_starting_score_to_the_win():
    moments = review(read(WON)).moments
    assert len(moments) == 1 + 2 + 8
    start = winning_chance(is_dealer=True, my_score=104, opponent_score=110)
    assert (moments[0].scores, moments[0].winning_chances) == ((104, 110), (start, 1 - start))
    assert (moments[-1].scores, moments[-1].winning_chances) == ((121, 112), (1, 0))


def test_an_unfinished_record_ends_on_its_score_and_not_on_cards_that_nobody_saw():
    reviewed = review(read(ONE_DEAL))
    assert reviewed.result is None
    end = winning_chance(is_dealer=False, my_score=17, opponent_score=2)
    assert reviewed.split(FIRST).end == end


def test_resigning_gives_up_all_the_chance_that_was_left():
    playing, resigned = review(read(ONE_DEAL)), review(read(f"{ONE_DEAL}Result First resigns"))
    assert resigned.result.ending is Ending.RESIGNED
    assert resigned.forfeited == playing.split(FIRST).end > 0.5
    assert resigned.cost(FIRST) == pytest.approx(playing.cost(FIRST) + resigned.forfeited)
    assert resigned.split(FIRST).cards == pytest.approx(playing.split(FIRST).cards)
    assert resigned.split(FIRST).end == 0


def test_a_game_resigned_before_any_move_was_all_play():
    text = "Deal by First\nPone 4S 7H 9D KC 2C 3D\nDealer 2S TC JH QD 5H 6H\nResult First resigns"
    reviewed = review(read(text))
    assert reviewed.decisions == ()
    split = reviewed.split(FIRST)
    assert (split.cards, split.play) == (0, -winning_chance(is_dealer=True))


def test_under_muggins_a_short_claim_costs_twice_and_an_over_claim_its_excess():
    short, call, right, accepted, over = counts(MUGGINS)
    assert (short.chosen, short.best, short.points) == (Claim(3), Claim(5), 4)
    assert (over.chosen, over.best, over.points) == (Claim(6), Claim(5), 1)
    assert short.cost > over.cost > 0
    assert call.cost == right.cost == accepted.cost == 0


def test_a_missed_muggins_costs_the_caller_and_does_not_excuse_the_claim():
    text = edited(edited(MUGGINS, "muggins 2", "accepted"), "Score 27-6", "")
    short, missed, *_ = counts(text)
    assert short == counts(MUGGINS)[0]
    assert (missed.seat, missed.best, missed.points) == (FIRST, CallMuggins(2), 2)
    assert missed.cost > 0


def test_a_claim_is_judged_without_the_opponents_half_of_the_crib():
    text = MUGGINS.partition("Show dealer")[0]
    assert counts(text)[0] == counts(edited(text, "AH 6H", "4H 4S"))[0]


def test_a_short_claim_that_misses_the_game_hole_throws_the_game_away():
    text = """[Counting "manual"] [StartScore "110-114"]
        Deal by First
        Pone 7C 8D 9S KH / 2C 3D
        Dealer 5C 5D TH QS / AH 6H
        Starter JS
        Play KH TH 9S 5C 7C 5D 8D QS
        Show pone claims 3, dealer claims 17"""
    short, _ = counts(text)
    assert (short.winning_chance, short.cost, short.points) == (1, pytest.approx(1), 2)


def test_a_record_that_cannot_have_happened_is_refused():
    with pytest.raises(IllegalRecord):
        review(replace(read(ONE_DEAL), start_scores=(120, 120)))


@pytest.mark.parametrize("counting", Counting)
@pytest.mark.parametrize("seed", range(4))
def test_any_game_is_accounted_for(counting, seed):
    rules = options(counting=counting, on_timeout=OnTimeout.MOVE)
    match, events = play_match(seed, rules, resigning=0.01, dawdling=0.1)
    record = record_of(match, events)
    reviewed, steps = review(record), replay(record).steps

    assert len(reviewed.moments) == 1 + len(steps) + (reviewed.result.ending != Ending.PEGGED_OUT)
    assert all(0 <= chance <= 1 for m in reviewed.moments for chance in m.winning_chances)
    for decision in reviewed.decisions:
        before, seat, move, happened = steps[decision.step - 1]
        assert (decision.seat, decision.chosen) == (seat, move)
        assert decision.best in before.legal_moves(seat)
        assert 0 <= decision.cost <= decision.winning_chance <= 1
        assert decision.timed_out == any(isinstance(event, ev.TimedOut) for event in happened)
    for seat in Seat:
        split, theirs = reviewed.split(seat), reviewed.split(seat.other)
        assert split.start + split.cards + split.play == pytest.approx(
            int(match.result.winner is seat)
        )
        assert (split.cards, split.play) == pytest.approx((-theirs.cards, -theirs.play))
