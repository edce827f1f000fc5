"""One run: load the entrants, keep the executor busy, and take in its games in order.

Games are counted in the schedule's order however they finish, so the result, and the game at
which a sequential test stops, are the same on any number of cores.
"""

import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field
from itertools import islice
from typing import TypeVar

from pegboard.arena.errors import ArenaError, Interrupted
from pegboard.arena.executors.executor import Executor
from pegboard.arena.players.seated import Conduct
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.results.result import Result
from pegboard.arena.results.saving import Saver
from pegboard.arena.results.sprt import RunningSprt, Sprt, SprtVerdict
from pegboard.arena.results.tally import Tally, estimate
from pegboard.arena.schedule import Fixture, Schedule
from pegboard.bots import BotError

T = TypeVar("T")

_AHEAD = 400
"""Games handed out beyond the one that is awaited, so that a slow one leaves no core idle."""
_STOPS_TO_WITHDRAW = 5
_SECONDS_BETWEEN_REPORTS = 0.1


@dataclass(frozen=True)
class Progress:
    games: int
    total: int
    """The most that will be played."""
    win_rate: float
    """The first entrant's."""
    interval: tuple[float, float]
    evidence: float | None
    """In a sequential test, which fails at -1 and passes at 1."""


@dataclass
class Run:
    names: Sequence[str]
    schedule: Schedule
    saver: Saver
    on_progress: Callable[[Progress], object] | None
    sprt: Sprt | None = None
    is_competition: bool = False
    is_debugging: bool = False
    """Then the executor plays in this thread: one game at a time, and Ctrl-C must reach the bot."""
    skipped: dict[str, str] = field(default_factory=dict)
    _withdrawn: list[int] = field(default_factory=list)
    _interrupt: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._running_sprt = RunningSprt(self.sprt) if self.sprt else None

    def at(self, open_venue: Callable[[], Executor]) -> Result:
        started = time.monotonic()
        tally = Tally({})
        with nullcontext() if self.is_debugging else _ctrl_c_sets(self._interrupt):
            executor = open_venue()
            try:
                tally = Tally(self._load(executor))
                self._play(executor, tally)
            except (ArenaError, Interrupted) as stop:
                stop.result = self._finish(tally, started) if tally.games else None
                raise
            finally:
                executor.close()
            return self._finish(tally, started)

    def _load(self, executor: Executor) -> dict[int, str]:
        loaded = {}
        for number, loading in enumerate([executor.load(n) for n in range(len(self.names))]):
            name = self.names[number]
            try:
                self._await(loading)
                loaded[number] = name
            except BotError as error:
                if not self.is_competition:
                    raise ArenaError(f"{name} cannot play. {error}") from None
                self.skipped[name] = str(error)
        if len(loaded) < 2:
            reasons = "".join([f"\n{name}: {why}" for name, why in self.skipped.items()])
            raise ArenaError(f"It takes two bots to play, and {len(loaded)} loaded.{reasons}")
        return loaded

    def _play(self, executor: Executor, tally: Tally) -> None:
        entrants = list(tally.names)
        total = self.schedule.games * len(self.schedule.pairings(entrants))
        fixtures = self.schedule.fixtures(entrants)
        ahead: deque[tuple[Fixture, Future[Outcome] | None]] = deque()
        most_ahead = 1 if self.is_debugging else _AHEAD
        reported = 0.0
        while tally.games < total and self._verdict() in (None, SprtVerdict.UNDECIDED):
            if time.monotonic() - reported > _SECONDS_BETWEEN_REPORTS:
                reported = time.monotonic()
                self._report(tally, total)
            for fixture in islice(fixtures, most_ahead - len(ahead)):
                ahead.append((fixture, None if self._walkover(fixture) else executor.play(fixture)))
            fixture, playing = ahead.popleft()
            if not (outcome := self._walkover(fixture)):
                assert playing
                outcome = self._await(playing)
            if (wins := tally.add(outcome)) is not None and self._running_sprt:
                self._running_sprt.add_pair(wins)
            self.saver.add(outcome, self.names)
            if self.is_competition and self._withdraw(tally, fixture):
                for later, playing in ahead:
                    if playing and self._walkover(later):
                        playing.cancel()
        self._report(tally, total)

    def _withdraw(self, tally: Tally, fixture: Fixture) -> bool:
        """A bot that hangs in every game would otherwise hold a class up for an hour."""
        stuck = [n for n in fixture.sides if tally.totals[n].stopped_in_a_row >= _STOPS_TO_WITHDRAW]
        newly = [number for number in stuck if number not in self._withdrawn]
        self._withdrawn += newly
        return bool(newly)

    def _walkover(self, fixture: Fixture) -> Outcome | None:
        absent = [side for side, n in enumerate(fixture.sides) if n in self._withdrawn]
        if not absent:
            return None
        return Outcome(fixture, 1 - absent[0], (Conduct(), Conduct()), is_forfeit=True)

    def _await(self, future: Future[T]) -> T:
        while not self._interrupt.is_set():
            if wait([future], _SECONDS_BETWEEN_REPORTS).done:
                return future.result()
        raise Interrupted

    def _verdict(self) -> SprtVerdict | None:
        return self._running_sprt.verdict if self._running_sprt else None

    def _report(self, tally: Tally, total: int) -> None:
        if self.on_progress:
            first = next(iter(tally.totals.values()))
            evidence = self._running_sprt.evidence if self._running_sprt else None
            so_far = estimate(first.wins, first.games, first.pairs)
            self.on_progress(Progress(tally.games, total, *so_far, evidence))

    def _finish(self, tally: Tally, started: float) -> Result:
        standings = tally.standings()
        result = Result(
            self.schedule.seed,
            self.schedule.duplicate,
            tally.games,
            tuple([standing.wins for standing in standings]),
            tally.digest.hexdigest(),
            standings,
            tally.pairings(),
            tuple(tally.faults),
            dict(sorted(self.skipped.items())),
            tuple([self.names[number] for number in self._withdrawn]),
            self.sprt,
            self._verdict(),
            time.monotonic() - started,
        )
        try:
            self.saver.finish(result, tally)
        except ArenaError as error:
            error.result = result
            raise
        return result


@contextmanager
def _ctrl_c_sets(interrupt: threading.Event) -> Iterator[None]:
    """An exception could land half way through counting a game, or through ending a process."""
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    before = signal.signal(signal.SIGINT, lambda *_: interrupt.set())
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, before)
