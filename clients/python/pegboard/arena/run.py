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
    """The first entrant's. Between two bots, it has the luck taken out."""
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
    on_game: Callable[[Outcome], object] | None = None
    _withdrawn: list[int] = field(default_factory=list)
    interrupt: threading.Event = field(default_factory=threading.Event)

    def __post_init__(self) -> None:
        self._running_sprt = RunningSprt(self.sprt) if self.sprt else None

    def play(self, open_executor: Callable[[], Executor]) -> Result:
        started = time.monotonic()
        tally = Tally({})
        with nullcontext() if self.is_debugging else _ctrl_c_sets(self.interrupt):
            executor = open_executor()
            try:
                tally = Tally(self._load(executor))
                self._play(executor, tally)
            except (ArenaError, Interrupted) as stop:
                stop.result = (
                    self._finish(tally, started, was_stopped=True) if tally.games else None
                )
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
        for saved in self.saver.saved():
            if saved.fixture != next(fixtures, None):
                raise ArenaError(
                    "The saved games are not this run's first. Ask for at least as many games as "
                    "it has played, and see that the same entrants load."
                )
            self._count(tally, saved)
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
            self.saver.add(outcome, self.names)
            if self._count(tally, outcome):
                for later, playing in ahead:
                    if playing and self._walkover(later):
                        playing.cancel()
        self._report(tally, total)

    def _count(self, tally: Tally, outcome: Outcome) -> bool:
        """Returns whether an entrant is withdrawn by it."""
        if self.on_game:
            self.on_game(outcome)
        if (pair := tally.add(outcome)) and self.sprt and self._running_sprt:
            score = pair.by_spread if self.sprt.by_spread else pair.by_wins
            self._running_sprt.add_pair(None if pair.was_forfeited_to_it else score)
            if (forfeits := tally.totals[1].forfeits) >= max(10, tally.games / 50):
                raise ArenaError(
                    f"{self.names[1]} forfeited {forfeits} of {tally.games} games, so the test can "
                    f"say nothing of {self.names[0]}. Mend it, or raise --move-time."
                )
        return self.is_competition and self._withdraw(tally, outcome.fixture)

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
        while not self.interrupt.is_set():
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
            if len(tally.names) == 2 and tally.games > 1:
                duel = tally.pairings()[0]
                so_far = duel.adjusted_win_rate, duel.adjusted_interval
            self.on_progress(Progress(tally.games, total, *so_far, evidence))

    def _finish(self, tally: Tally, started: float, *, was_stopped: bool = False) -> Result:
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
            self._running_sprt.evidence if self._running_sprt else None,
            was_stopped,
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
