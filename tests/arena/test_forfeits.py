import pytest

from pegboard.arena import run_arena
from pegboard.engine import Counting, Rules
from pegboard.engine.record import parse_records, verify
from tests.arena.kit import HANG, HANG_IN_C, is_running, write_bot, write_program

# Long enough for a good move on a busy machine.
MOVE_TIME = 3
WHEN = "if view.deal_number == 2 and view.is_dealer"
"""So once in each pair."""


def in_its_own_process(tmp_path, **parts):
    write_bot(tmp_path / "mine" / "bot.py", **parts)
    return tmp_path / "mine"


def in_a_shared_worker(tmp_path, **parts):
    return write_bot(tmp_path / "bot.py", **parts)


@pytest.mark.parametrize(
    ("misdeed", "reason"),
    [
        ("1 / 0", "bot.py, line 9: Mine.play raised ZeroDivisionError"),
        ("return view.discards[0]", "is not in your hand"),
        pytest.param("input()", "raised EOFError", marks=pytest.mark.slow),
        pytest.param("os._exit(7)", "Its process ended with status 7", marks=pytest.mark.slow),
        (HANG_IN_C, "It gave no answer in 3 s"),
    ],
)
def test_a_bot_forfeits_that_game_and_the_run_goes_on(tmp_path, misdeed, reason):
    results = []
    for place in (in_a_shared_worker, in_its_own_process):
        bot, out = place(tmp_path, play=f"{WHEN}: {misdeed}"), tmp_path / place.__name__
        result = run_arena(bot, "random", games=3, seed=1, jobs=1, move_time=MOVE_TIME, output=out)
        (fault,) = result.faults
        assert reason in fault.reason
        assert "Position: game 1, deal 2, dealer" in fault.reason
        assert (fault.seed, fault.forfeited) == ("1:2", True)
        assert [(s.games, s.forfeits) for s in result.standings] == [(3, 1), (3, 0)]
        lost = parse_records((out / "games.crib").read_bytes())[1]
        assert reason in lost.tags["Forfeit"]
        assert lost.players[verify(lost).game.result.winner] == "random"
        lost_by_it = out / "entrants" / fault.entrant / "lost.crib"
        assert lost.tags in [game.tags for game in parse_records(lost_by_it.read_bytes())]
        assert lost_by_it.read_text().count("[Seed") == 3 - result.wins[0]
        results.append((result.digest, lost.deals))
    assert results[0] == results[1]


def test_the_faults_seed_repeats_it_even_from_a_round_robin(tmp_path):
    bot = write_bot(tmp_path / "bot.py", play=f"{WHEN}: 1 / 0")
    fault = run_arena("random", "greedy", bot, games=6, jobs=1, duplicate=False).faults[-1]
    again = run_arena(fault.pairing[0], bot, games=1, seed=fault.seed, jobs=1, duplicate=False)
    assert again.faults == (fault,)


def test_a_death_while_counting_is_blamed_on_the_right_bot(tmp_path):
    more = "def muggins(self, view): return os._exit(1) if view.deal_number == 2 else 0"
    bot = write_bot(tmp_path / "bot.py", more=more)
    result = run_arena("random", bot, games=2, jobs=1, rules=Rules(121, Counting.MUGGINS))
    assert result.wins == (2, 0)
    assert all("counting" in fault.reason for fault in result.faults)


def test_a_bot_that_dies_before_the_deal_forfeits_from_either_seat(tmp_path):
    more = "made = []\ndef __init__(self): os._exit(1) if self.made else self.made.append(1)"
    result = run_arena(write_bot(tmp_path / "bot.py", more=more), "random", games=2, jobs=1)
    assert [(fault.entrant, fault.forfeited) for fault in result.faults] == [("bot", True)] * 2


@pytest.mark.parametrize("misdeed", ["1 / 0", "os._exit(1)"])
def test_a_fault_after_the_game_is_reported_and_the_game_stands(tmp_path, misdeed):
    bot = write_bot(tmp_path / "bot.py", more=f"def game_ended(self, result, seat): {misdeed}")
    faulty, sound = [
        run_arena(b, "random", games=2, seed=1, jobs=1) for b in (bot, write_bot(tmp_path / "b.py"))
    ]
    assert [fault.forfeited for fault in faulty.faults] == [False, False]
    assert faulty.digest == sound.digest


@pytest.mark.parametrize(
    ("misdeed", "reason"),
    [
        ("action = {'play': {'card': update['view']['discards'][0]}}", "is not in your hand"),
        ("action = {'play': {'card': 'XX'}}", "XX"),
        ("action = {'card': '5H'}", "That is not an Action"),
        ("action = {'ready': {}}", 'The prompt asked for "play"'),
        ("action = {}", 'The prompt asked for "play"'),
        ("action = {'resignMatch': {}}", "It resigned"),
        ("1 / 0", "ended with status 1. It said: ZeroDivisionError"),
        ("continue", "It gave no answer in 3 s"),
    ],
)
def test_a_program_forfeits_in_the_same_way(tmp_path, misdeed, reason):
    before = f"if update['match']['id'] == 'game-1' and 'play' in prompt: {misdeed}"
    program = write_program(tmp_path / "program.py", before=before)
    opponent = write_program(tmp_path / "opponent.py")
    (fault,) = run_arena(program, opponent, games=2, jobs=1, move_time=MOVE_TIME).faults
    assert reason in fault.reason
    assert fault.seed.endswith(":1")


def test_a_program_sees_zeros_and_may_print_as_it_likes(tmp_path, capfd):
    before = "if 'play' in prompt: print('seat', update['seat'], 'count', update['view']['count'])"
    program = write_program(tmp_path / "program.py", before=before)
    assert run_arena(program, "random", games=1, seed=1, jobs=1).faults == ()
    assert "seat 0 count 0" in capfd.readouterr().err.splitlines()


def test_what_a_hanging_bot_started_is_ended_with_it(tmp_path):
    sleeper = "[sys.executable, '-c', 'import time; time.sleep(200)']"
    note = f"open({str(tmp_path / 'pid')!r}, 'w').write(str(subprocess.Popen({sleeper}).pid))"
    bot = write_bot(tmp_path / "bot.py", top=f"import subprocess, sys\n{note}", play=HANG)
    assert run_arena(bot, "random", games=1, jobs=1, move_time=0.2).wins == (0, 1)
    assert not is_running(int((tmp_path / "pid").read_text()))
