"""What a run leaves in its folder, and where its bots' output goes."""

import csv
import io
import json
import os
import re
import sys
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError
from pegboard.arena.players.children import Log
from pegboard.arena.results.checkpoint import OUTCOMES, PLAN, outcome_line, read_outcomes
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.results.plot import MOST_LINES, plot
from pegboard.arena.results.result import Result
from pegboard.arena.results.tally import Tally
from pegboard.engine.record.tags import LONGEST_VALUE, visible, write_tag

_FILES = ("games.crib", "result.json", "plot.svg", "ranking.csv", "entrants", PLAN, OUTCOMES)
_LONGEST_LOG = 1_000_000
_NOT_ON_WINDOWS = re.compile(  # some signs, some endings, and the names of devices
    r'[<>:"/\\|?*]|[. ]$|^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))', re.IGNORECASE
)


class Saver:
    """With no folder, it saves nothing."""

    def __init__(self, folder: Path | None, *, is_competition: bool, resumes: bool = False) -> None:
        self._folder = folder
        self._is_competition = is_competition
        self._lock = threading.Lock()
        self._logged: Counter[str] = Counter()
        self._homes: dict[str, str] = {}
        if (
            folder
            and not resumes
            and (found := [name for name in _FILES if (folder / name).exists()])
        ):
            raise ArenaError(
                f"{folder / found[0]} is there already. Choose another folder, or --resume it."
            )

    @property
    def keeps_records(self) -> bool:
        return self._folder is not None

    def log_of(self, entrant: Entrant | None) -> Log:
        if entrant and self._is_competition:
            return partial(self._log, entrant.name)
        return show_output

    def saved(self) -> Iterator[Outcome]:
        """The games of an earlier sitting. What was written after the last is cut off."""
        if not self._folder:
            return
        sizes: dict[str, int] = {}
        for outcome, changed in read_outcomes(self._folder):
            sizes |= changed
            yield outcome
        for path in [
            *self._folder.glob("entrants/*/lost.crib"),
            self._folder / "games.crib",
            self._folder / OUTCOMES,
        ]:
            size = sizes.get(path.relative_to(self._folder).as_posix(), 0)
            if path.exists() and path.stat().st_size > size:
                os.truncate(path, size)

    def add(self, outcome: Outcome, names: Sequence[str]) -> None:
        if self._folder:
            sizes = self._add_record(outcome, names) if outcome.record else {}
            self._write(OUTCOMES, outcome_line(outcome, sizes))

    def _add_record(self, outcome: Outcome, names: Sequence[str]) -> dict[str, int]:
        loser = 1 - outcome.winner
        # The run's seed gives away the deals to come, and a submission could read these files.
        tags = [] if self._is_competition else [("Seed", outcome.fixture.seed)]
        if outcome.is_forfeit:
            tags.append(("Forfeit", " ".join(outcome.conduct[loser].fault.split())))
        header = "".join([write_tag(k, visible(v)[:LONGEST_VALUE]) + "\n" for k, v in tags])
        text = outcome.record.replace("\n\n", f"\n{header}\n", 1) + "\n"
        files = "games.crib", f"{self._folder_of(names[outcome.fixture.sides[loser]])}/lost.crib"
        return {name: self._write(name, text) for name in files}

    def finish(self, result: Result, tally: Tally) -> None:
        if not self._folder:
            return
        self._write("result.json", json.dumps(result.to_json(), indent=2) + "\n", "w")
        self._write("plot.svg", _plot(result, tally), "w")
        self._write_ranking(result)
        if not self._is_competition:
            return
        notes = {standing.name: "" for standing in result.standings}
        notes |= {name: f"It did not load. {why}\n" for name, why in result.skipped.items()}
        for fault in result.faults:
            game = f"{' against '.join(fault.pairing)}, seed {fault.seed}"
            notes[fault.entrant] += f"{game}: {fault.reason}\n"
        for name in result.withdrawn:
            notes[name] += "It kept hanging or dying, and forfeited the rest of its games.\n"
        for name, text in notes.items():
            self._write(f"{self._folder_of(name)}/log.txt", _printable(text))

    def _write_ranking(self, result: Result) -> None:
        # The mark tells Excel that the names are in UTF-8.
        with io.StringIO() as file:
            file.write("\ufeff")
            rows = csv.writer(file)
            columns = "rank name games wins win_rate low high rating spread forfeits note"
            rows.writerow(columns.split())
            for s in sorted(result.standings, key=lambda standing: standing.rank):
                rates = [f"{rate:.4f}" for rate in (s.win_rate, *s.interval)]
                note = "withdrawn" if s.name in result.withdrawn else ""
                rest = s.rating, f"{s.spread:.2f}", s.forfeits, note
                rows.writerow([s.rank, _cell(s.name), s.games, s.wins, *rates, *rest])
            for name, why in result.skipped.items():
                rows.writerow(["", _cell(name), 0, 0, *[""] * 6, _cell(f"did not load: {why}")])
            self._write("ranking.csv", file.getvalue(), "w")

    def _log(self, name: str, text: str) -> None:
        before = self._logged[name]
        if before < _LONGEST_LOG:
            self._logged[name] += len(text)
            cut = "\n[The rest is left out.]\n" if self._logged[name] >= _LONGEST_LOG else ""
            kept = _printable(text[: _LONGEST_LOG - before]) + cut
            try:
                self._write(f"{self._folder_of(name)}/log.txt", kept)
            except ArenaError:  # the run stops at its next record; until then, keep listening
                self._logged[name] = _LONGEST_LOG

    def _folder_of(self, name: str) -> str:
        """An entrant's folder, under a name that any file system takes."""
        with self._lock:
            if name not in self._homes:
                home = "entrants/" + _NOT_ON_WINDOWS.sub("_", name)
                while home.casefold() in map(str.casefold, self._homes.values()):
                    home += "_"
                self._homes[name] = home
            return self._homes[name]

    def _write(self, name: str, text: str, mode: str = "a") -> int:
        """Returns the file's size."""
        assert self._folder
        path = self._folder / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with self._lock, path.open(mode, encoding="utf-8", newline="") as file:
                file.write(text)
                return file.tell()
        except OSError as error:
            raise ArenaError(f"{path} cannot be written: {error.strerror}.") from None


def show_output(text: str) -> None:
    """A bot's `print` goes to standard error, where it spoils no report."""
    sys.stderr.write(_printable(text))


def _printable(text: str) -> str:
    return "".join([visible(line.expandtabs()) + "\n" for line in text.splitlines()])


def _cell(text: str) -> str:
    """A spreadsheet would run a cell that begins like a formula."""
    text = visible(" ".join(text.split()))
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def _plot(result: Result, tally: Tally) -> str:
    totals = {name: tally.totals[number] for number, name in tally.names.items()}
    first, *others = totals
    if len(others) == 1:
        title, shown = f"Win rate of {first} against {others[0]}", [first]
    else:
        shown = [s.name for s in sorted(result.standings, key=lambda s: s.rank)][:MOST_LINES]
        title = "Win rates" if len(shown) == len(totals) else f"Win rates of the top {len(shown)}"
    drawn = {name: totals[name] for name in shown if totals[name].history}
    return plot(title, {name: [*t.history, t.pairs] for name, t in drawn.items()})
