import pytest

from pegboard.arena import ArenaError, resume, run_arena
from tests.arena.kit import arena_json, started, wait_until, write_bot

SAME = "games", "wins", "digest", "pairings", "faults", "evidence"


def test_a_run_that_was_killed_and_then_extended_is_as_an_unbroken_one(tmp_path):
    write_bot(tmp_path / "mine.py", play="assert view.count != 29")
    form = "mine.py", "random", "--seed", 1, "--jobs", 1, "--output"
    whole = arena_json(*form, "whole", "--games", 121, folder=tmp_path)
    outcomes = tmp_path / "broken" / "outcomes.jsonl"
    with started("arena", *form, "broken", "--games", 100, folder=tmp_path) as process:
        wait_until(lambda: outcomes.exists() and outcomes.read_text().count("\n") > 10)
        process.kill()
    for name in ("outcomes.jsonl", "games.crib"):
        with (tmp_path / "broken" / name).open("a") as file:
            file.write("half a line")

    assert arena_json("--resume", ".", folder=tmp_path / "broken")["games"] == 100
    resumed = arena_json("--resume", "broken", "--games", 121, folder=tmp_path)
    assert [resumed[key] for key in SAME] == [whole[key] for key in SAME]
    for name in ("games.crib", "entrants/mine/lost.crib", "ranking.csv", "plot.svg"):
        assert (tmp_path / "broken" / name).read_bytes() == (tmp_path / "whole" / name).read_bytes()


def test_a_changed_entrant_is_noticed_and_nothing_is_lost(tmp_path):
    mine = write_bot(tmp_path / "mine.py")
    first = run_arena(mine, "random", games=4, jobs=1, output=tmp_path / "out")
    write_bot(mine, play="pass")
    with pytest.raises(ArenaError, match="mine has changed"):
        resume(tmp_path / "out", games=6)
    write_bot(mine)
    assert resume(tmp_path / "out", jobs=1).digest == first.digest
