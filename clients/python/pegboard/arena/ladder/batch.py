"""Playing one batch of a ladder's games."""

import secrets
import tempfile
import threading
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError, Interrupted
from pegboard.arena.executors.own_processes import OwnProcessExecutor
from pegboard.arena.players.children import Log
from pegboard.arena.players.sandbox import Sandbox
from pegboard.arena.referee import Referee
from pegboard.arena.results.estimates import Z
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.results.result import Result
from pegboard.arena.results.saving import Saver
from pegboard.arena.run import Run
from pegboard.arena.schedule import Schedule
from pegboard.arena.submissions import submitted, unpack
from pegboard.bots import HOUSE_BOTS, BotError
from pegboard.bots.archives import read_archive
from pegboard.engine import Rules
from pegboard.v1 import ladder_service_pb2 as pb

_LONGEST_LOG = 8000
_FORFEITS_FOR_NOT_LOADING = 10


class Batch:
    def __init__(self, ladder_id: str, leased: pb.LadderBatch, stop: threading.Event) -> None:
        self._leased, self._stop = leased, stop
        self._names = list(leased.names)
        self._ends = time.monotonic() + leased.lease_seconds / 2
        self._report = pb.ReportBatchRequest(ladder_id=ladder_id, batch_id=leased.id)
        self._sides = self._report.sides.add(), self._report.sides.add()
        self._logs = ["", ""]
        self.records: list[str] = []
        """Of the games that it has played."""

    def play(self, archives: Sequence[bytes], sandbox: Sandbox | None) -> pb.ReportBatchRequest:
        """A slow batch ends early, so that it holds up no trial and keeps its lease."""
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            entrants = []
            for side, name in enumerate(self._leased.version_ids):
                if name in HOUSE_BOTS:
                    entrants.append(Entrant(name, name=self._names[side]))
                    continue
                try:
                    unpack(read_archive(archives[side]), home := Path(folder, str(side), "bot"))
                    entrants.append(submitted(home, self._names[side], sandbox))
                except (ArenaError, BotError) as error:
                    self._did_not_load(side, str(error))
                    break
            else:
                self._run(entrants)
        for each, log in zip(self._sides, self._logs, strict=True):
            each.log = (f"{each.fault}\n" if each.fault else "") + log
        return self._report

    def _run(self, entrants: Sequence[Entrant]) -> None:
        # No duplicate deals, which a bot could remember. The seed stays in this process.
        schedule = Schedule(secrets.token_hex(16), self._leased.games, duplicate=False)
        referee = Referee(Rules(), self._names, self._leased.move_seconds, keeps_records=True)
        run = Run(
            self._names, schedule, Saver(None, is_competition=True), None, is_competition=True
        )
        run.on_game, run.interrupt = self._note_game, self._stop
        result: Result | None
        try:
            result = run.play(partial(OwnProcessExecutor, entrants, referee, 1, self._log_of))
        except (ArenaError, Interrupted) as stop:
            result = stop.result
        if run.skipped:
            name, why = next(iter(run.skipped.items()))
            self._did_not_load(self._names.index(name), why)
        elif result and result.games > 1:
            (pairing,) = result.pairings
            low, high = pairing.adjusted_interval
            self._report.adjusted_win_rate = pairing.adjusted_win_rate
            self._report.variance = ((high - low) / (2 * Z)) ** 2
            for side, standing in zip(self._sides, result.standings, strict=True):
                side.wins, side.forfeits = standing.wins, standing.forfeits

    def _note_game(self, outcome: Outcome) -> None:
        if (
            outcome.fixture.number % 2 == 0 < outcome.fixture.number
            and time.monotonic() > self._ends
        ):
            raise Interrupted
        if outcome.record:
            self.records.append(outcome.record)
        for place, number in enumerate(outcome.fixture.sides):
            side = self._sides[number]
            side.fault = side.fault or _as_text(outcome.conduct[place].fault)
            if place != outcome.winner and outcome.record and len(side.lost_games) < 2:
                side.lost_games.append(outcome.record)

    def _did_not_load(self, side: int, why: str) -> None:
        self._sides[side].fault = _as_text(f"It did not load. {why}")
        games = min(self._leased.games, _FORFEITS_FOR_NOT_LOADING)
        self._sides[side].forfeits = self._sides[1 - side].wins = games
        self._report.adjusted_win_rate = side

    def _log_of(self, entrant: Entrant | None) -> Log:
        assert entrant
        side = self._names.index(entrant.name)

        def log(text: str) -> None:
            self._logs[side] += text[: _LONGEST_LOG - len(self._logs[side])]

        return log


def _as_text(fault: str) -> str:
    """A bot's own words may have half a character, which protobuf refuses."""
    return fault[:2000].encode(errors="replace").decode()
