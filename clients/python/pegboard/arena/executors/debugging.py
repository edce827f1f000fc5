"""One game at a time, in the caller's own thread, where a debugger can reach a bot."""

import math
import traceback
from bdb import BdbQuit
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import Interrupted
from pegboard.arena.executors.executor import LogOf
from pegboard.arena.players.children import Children
from pegboard.arena.players.player import Player
from pegboard.arena.players.programs import process_player
from pegboard.arena.players.python import InProcessPlayer
from pegboard.arena.referee import Referee
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.results.saving import show_output
from pegboard.arena.schedule import Fixture
from pegboard.bots import BotError
from pegboard.engine import Action, Update

T = TypeVar("T")


class DebuggingExecutor:
    """The entrant called `name` has no time limit. The others have a process each, as usual."""

    def __init__(
        self, name: str, entrants: Sequence[Entrant], referee: Referee, log_of: LogOf
    ) -> None:
        self._name = name
        self._entrants = entrants
        self._referee = referee
        self._log_of = log_of
        self._children = Children()
        self._players: dict[int, Player] = {}

    def load(self, entrant: int) -> Future[None]:
        return _at_once(lambda: self._load(entrant))

    def play(self, fixture: Fixture) -> Future[Outcome]:
        players = [self._players[side] for side in fixture.sides]
        return _at_once(lambda: self._referee.play(fixture, players))

    def close(self) -> None:
        self._children.close()

    def _load(self, number: int) -> None:
        entrant = self._entrants[number]
        is_debugged = entrant.name == self._name
        if is_debugged and not entrant.is_program:
            with _showing_tracebacks():
                self._players[number] = _Debugged(entrant)
            return
        move_time = math.inf if is_debugged else self._referee.move_time
        player = process_player(entrant, self._children, move_time, self._log_of(entrant))
        player.start()
        self._players[number] = player


class _Debugged(InProcessPlayer):
    def respond(self, match_id: str, update: Update) -> tuple[Action | None, float]:
        with _showing_tracebacks():
            return super().respond(match_id, update)


@contextmanager
def _showing_tracebacks() -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:  # it shows where a bot hangs
        show_output(traceback.format_exc())
        raise
    except BotError as error:
        if _is_a_debuggers_quit(error.__cause__):
            raise Interrupted from None
        if error.__cause__:
            show_output("".join(traceback.format_exception(error.__cause__)))
        raise


def _is_a_debuggers_quit(error: BaseException | None) -> bool:
    if isinstance(error, SystemExit):  # as pdb does it from Python 3.14 on
        frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        return frame.f_globals.get("__name__") == "pdb"
    return isinstance(error, BdbQuit)


def _at_once(work: Callable[[], T]) -> Future[T]:
    done: Future[T] = Future()
    try:
        done.set_result(work())
    except BotError as error:
        done.set_exception(error)
    except KeyboardInterrupt:
        raise Interrupted from None
    return done
