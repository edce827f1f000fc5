"""Whole games in worker processes, with a thread waiting on each."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError
from pegboard.arena.executors.executor import LogOf
from pegboard.arena.executors.pool import Pool
from pegboard.arena.players import worker
from pegboard.arena.players.call_log import CallLog
from pegboard.arena.players.children import Child, Children, Log
from pegboard.arena.players.player import Stopped
from pegboard.arena.referee import Referee
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.schedule import Fixture
from pegboard.bots import BotError

T = TypeVar("T")


def can_share(entrants: Sequence[Entrant]) -> bool:
    """Whether one process can hold them all. Two folders may each have their own `tables.py`."""
    folders = {entrant.file.resolve().parent for entrant in entrants if entrant.file}
    return len(folders) <= 1 and not any(e.is_program or e.folder for e in entrants)


class SharedWorkerExecutor:
    """Each worker holds every bot and plays whole games, which is the fastest way."""

    def __init__(
        self, entrants: Sequence[Entrant], referee: Referee, jobs: int, log_of: LogOf
    ) -> None:
        self._children = Children()
        self._threads = ThreadPoolExecutor(jobs)
        self._folder = tempfile.TemporaryDirectory(prefix="pegboard-", ignore_cleanup_errors=True)
        self._handles = [
            _WorkerHandle(
                entrants, referee, self._children, Path(self._folder.name, str(n)), log_of(None)
            )
            for n in range(jobs)
        ]
        self._idle = Pool(self._handles)

    def load(self, entrant: int) -> Future[None]:
        return self._threads.submit(self._with_idle_worker, lambda handle: handle.load([entrant]))

    def play(self, fixture: Fixture) -> Future[Outcome]:
        return self._threads.submit(self._with_idle_worker, lambda handle: handle.play(fixture))

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._children.close()
        self._threads.shutdown()
        for handle in self._handles:
            handle.call_log.close()
        self._folder.cleanup()

    def _with_idle_worker(self, work: Callable[["_WorkerHandle"], T]) -> T:
        with self._idle.borrowed() as handle:
            return work(handle)


class _WorkerHandle:
    """One worker, and its successors."""

    def __init__(
        self,
        entrants: Sequence[Entrant],
        referee: Referee,
        children: Children,
        file: Path,
        log: Log,
    ) -> None:
        self.call_log = CallLog(str(file))
        self._entrants = entrants
        self._referee = referee
        self._children = children
        self._file = file
        self._log = log
        self._child: Child | None = None
        self._loaded: set[int] = set()

    def load(self, numbers: Sequence[int]) -> None:
        seconds = max(worker.LOAD_SECONDS, self._referee.move_time)
        if not (self._child and self._child.is_running):
            if self._child:
                self._children.end(self._child)
            self._child = self._children.start(worker.COMMAND, None, self._log)
            self._loaded.clear()
            worker.call(self._child, seconds, "begin", self._referee, str(self._file))
        for number in numbers:
            if number not in self._loaded:
                worker.load(self._child, number, self._entrants[number], seconds)
                self._loaded.add(number)

    def play(self, fixture: Fixture) -> Outcome:
        try:
            self.load(fixture.sides)
        except BotError as error:
            raise ArenaError(f"A bot that loaded before no longer does. {error}") from None
        assert self._child
        self.call_log.clear()
        move_time = self._referee.move_time
        limits = [worker.time_for(self._entrants[side], move_time) for side in fixture.sides]

        def stage() -> tuple[int, float]:
            length, seat = self.call_log.progress()
            return length, worker.LOAD_SECONDS if seat is None else limits[seat]

        try:
            packed = worker.call(self._child, stage, "play", fixture)
        except Stopped as stopped:
            return self._referee.play(fixture, self.call_log.replayed_players(stopped))
        outcome: Outcome = worker.unpack(packed)
        return outcome
