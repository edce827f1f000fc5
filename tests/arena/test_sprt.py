from random import Random

import pytest

from pegboard.arena import ArenaError, Sprt, SprtVerdict, run_arena
from pegboard.arena.results.estimates import win_rate_of
from pegboard.arena.results.sprt import RunningSprt
from tests.arena.kit import write_bot


def simulate(test, elo, unsplit, runs):
    """The share of runs that pass, and their mean games, when `unsplit` of pairs are not split."""
    random = Random(f"{test} {elo} {unsplit}")
    lead = 2 * win_rate_of(elo) - 1
    unsplit = max(unsplit, abs(lead))
    won, passes, games = (unsplit + lead) / 2, 0, 0
    for _ in range(runs):
        running = RunningSprt(test)
        while running.verdict is SprtVerdict.UNDECIDED:
            luck = random.random()
            running.add_pair(1 if luck < won else 0 if luck < unsplit else 0.5)
            games += 2
        passes += running.verdict is SprtVerdict.PASSED
    return passes / runs, games / runs


@pytest.mark.parametrize("unsplit", [0.05, 0.25, pytest.param(0.5, marks=pytest.mark.slow)])
def test_its_error_rates_are_at_most_those_stated(unsplit):
    test = Sprt(0, 80)
    assert simulate(test, 0, unsplit, runs=3000)[0] <= 0.05
    assert simulate(test, 80, unsplit, runs=3000)[0] >= 0.95


@pytest.mark.slow
@pytest.mark.parametrize("test", [Sprt(0, 20), Sprt(-20, 0), Sprt(20, 50, error_rate=0.01)])
def test_they_hold_for_finer_questions(test):
    most = test.error_rate + 2.5 * (test.error_rate / 2000) ** 0.5  # the simulation's own error
    assert simulate(test, test.elo0, 0.25, runs=2000)[0] <= most
    assert simulate(test, test.elo1, 0.25, runs=2000)[0] >= 1 - most


def test_a_bot_is_no_better_than_itself():
    result = run_arena("greedy", "greedy", sprt=Sprt(0, 60), seed=1, jobs=1)
    assert result.verdict is SprtVerdict.FAILED
    assert result.pairings[0].pairs.split * 2 == result.games < 60


@pytest.mark.slow
def test_it_stops_at_the_same_game_on_any_number_of_cores():
    one, three = [run_arena("greedy", "random", sprt=Sprt(0, 60), seed=1, jobs=n) for n in (1, 3)]
    assert one.verdict is SprtVerdict.PASSED
    assert (one.games, one.digest) == (three.games, three.digest)
    assert one.games < 100


@pytest.mark.parametrize(
    "settings",
    [{"elo0": 10}, {"elo1": float("nan")}, {"elo1": 1e9}, {"error_rate": 0}, {"error_rate": 1}],
)
def test_a_question_with_no_answer_is_refused(settings):
    with pytest.raises(ValueError, match="not"):
        Sprt(**settings)


def test_a_baseline_that_forfeits_passes_nobody(tmp_path):
    broken = write_bot(tmp_path / "broken.py", play="1 / 0")
    with pytest.raises(ArenaError, match="broken forfeited 10 of 10 games") as stopped:
        run_arena("random", broken, sprt=Sprt(0, 60), seed=1, jobs=1)
    assert stopped.value.result.verdict is SprtVerdict.UNDECIDED


def test_it_can_judge_by_spread():
    result = run_arena("random", "greedy", sprt=Sprt(0, 60, by_spread=True), seed=1, jobs=1)
    assert (result.verdict, result.evidence <= -1) == (SprtVerdict.FAILED, True)
    assert result.pairings[0].spread < -10
