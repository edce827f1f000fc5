"""Exporting an arena run's decisions, beside replaying its records through the engine."""

from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.timing import report_ratio, side_by_side
from pegboard.arena import run_arena
from pegboard.engine.record import parse_records
from pegboard.training import read_decisions, save_decisions

GAMES = 200


def run() -> bool:
    with TemporaryDirectory() as folder:
        run_arena("steady", "greedy", games=GAMES, seed=1, output=folder)
        text = Path(folder, "games.crib").read_bytes()

        def save(name: str) -> None:
            save_decisions(folder, to=Path(folder, name))
            Path(folder, name).unlink()

        jobs = {
            "Through the parser and the engine": lambda: read_decisions(*parse_records(text)),
            "As arrays": lambda: read_decisions(folder),
            "To .npz": lambda: save("rows.npz"),
            "To .jsonl": lambda: save("rows.jsonl"),
        }
        seconds, rows = side_by_side(jobs, rounds=3), len(read_decisions(folder)["action"])
    for name, taken in seconds.items():
        print(f"{name}: {rows / taken:,.0f} rows a CPU second.")
    slowly = seconds["Through the parser and the engine"]
    return report_ratio("As arrays", slowly / seconds["As arrays"], at_least=10)
