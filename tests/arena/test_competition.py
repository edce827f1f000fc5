import csv

import pytest

from pegboard.arena import ArenaError, run_competition
from pegboard.engine.record import parse_records
from tests.arena.kit import write_bot, write_program


@pytest.fixture(scope="module")
def held(tmp_path_factory):
    """The result, and the folder that it was saved in."""
    folder, out = tmp_path_factory.mktemp("class"), tmp_path_factory.mktemp("out")
    for name in ("Čedo", "李"):
        check = "import notes; assert notes.OWNER == open('owner', encoding='utf-8').read()"
        write_bot(folder / name / "bot.py", top="print(os.getpid())", play=check)
        (folder / name / "notes.py").write_text(f"OWNER = {name!r}", encoding="utf-8")
        (folder / name / "owner").write_text(name, encoding="utf-8")
    write_bot(folder / "=SUM(A1).py", top="print(os.getpid())")
    write_bot(folder / "random.py", play="print('\\x1b[2J' + 'x' * 100_000)")
    write_bot(folder / "dies.py", discard="os._exit(1)")
    (folder / "other").mkdir()
    command = write_program(folder / "other" / "program.py").removeprefix("cmd:")
    (folder / "other" / "command.txt").write_text(command)
    (folder / "typo.py").write_text("def play(:")
    (folder / "essay.pdf").touch()
    (folder / "empty").mkdir()
    (folder / ".DS_Store").touch()
    settings = {"games": 2, "seed": 1, "move_time": 10, "jobs": 2}
    return run_competition(folder, output=out, trust=True, **settings), out


def log(out, name):
    return (out / "entrants" / name / "log.txt").read_text(encoding="utf-8")


def test_those_that_do_not_load_are_listed_and_the_rest_all_meet(held):
    result, out = held
    assert list(result.skipped) == ["empty", "essay.pdf", "typo"]
    assert "typo.py, line 1" in log(out, "typo")
    assert [standing.games for standing in result.standings] == [10] * 6


def test_print_and_modules_of_the_same_name_break_nothing(held):
    assert {fault.entrant for fault in held[0].faults} == {"dies"}


def test_each_has_one_process_of_its_own(held):
    logs = [log(held[1], name) for name in ("Čedo", "李", "=SUM(A1)")]
    assert len({int(text) for text in logs}) == 3


def test_a_log_is_bounded_and_harmless_to_print(held):
    text = log(held[1], "random")
    assert text.startswith(r"\u{1b}[2Jxxx")
    assert text.endswith("[The rest is left out.]\n")
    assert len(text) < 1_100_000


def test_one_that_keeps_dying_is_withdrawn_and_loses_the_rest(held):
    result, out = held
    assert (result.withdrawn, len(result.faults)) == (("dies",), 5)
    assert [(s.rank, s.forfeits) for s in result.standings if s.name == "dies"] == [(6, 10)]
    assert log(out, "dies").count("Its process ended with status 1") == 5


def test_no_two_games_have_the_same_deals_and_no_record_has_the_seed(held):
    games = parse_records((held[1] / "games.crib").read_bytes())
    assert len({game.secret for game in games}) == len(games) == 25
    assert not any("Seed" in game.tags for game in games)


def test_each_gets_the_games_that_it_lost(held):
    result, out = held
    lost = parse_records((out / "entrants" / "李" / "lost.crib").read_bytes())
    assert {game.players[game.result.winner.other] for game in lost} == {"李"}
    assert [s.games - s.wins for s in result.standings if s.name == "李"] == [len(lost)]


def test_the_ranking_is_in_order_and_its_names_stay_text(held):
    with (held[1] / "ranking.csv").open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.DictReader(file))
    wins = [int(row["wins"]) for row in rows]
    assert wins == sorted(wins, reverse=True)
    assert [int(row["rank"]) for row in rows[:6]] == [1 + wins.index(w) for w in wins[:6]]
    assert {"'=SUM(A1)", "李", "Čedo"} <= {row["name"] for row in rows}
    assert rows[-1]["note"].startswith("did not load: typo.py, line 1")


def test_a_folder_with_too_few_bots_gets_the_reasons(tmp_path):
    with pytest.raises(ArenaError, match="There is no folder"):
        run_competition(tmp_path / "class", output=tmp_path / "out")
    with pytest.raises(ArenaError, match="has no submissions"):
        run_competition(tmp_path, output=tmp_path / "out")
    (tmp_path / "ana.py").write_text("import missing")
    with pytest.raises(ArenaError, match=r"0 loaded\.\nana: .*No module named 'missing'"):
        run_competition(tmp_path, output=tmp_path / ".out", trust=True)


def test_with_no_sandbox_it_does_not_start(tmp_path, monkeypatch):
    write_bot(tmp_path / "class" / "ana.py")
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(ArenaError, match=r"no sandbox here.*--trust"):
        run_competition(tmp_path / "class", output=tmp_path / "out", baselines=["greedy"])
    assert not (tmp_path / "out").exists()
