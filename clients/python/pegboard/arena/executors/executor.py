"""What a run needs of the place where its games are played."""

from collections.abc import Callable
from concurrent.futures import Future
from typing import Protocol

from pegboard.arena.entrants import Entrant
from pegboard.arena.players.children import Log
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.schedule import Fixture

LogOf = Callable[[Entrant | None], Log]
"""Where an entrant's output goes. None stands for a process that several share."""


class Executor(Protocol):
    def load(self, entrant: int) -> Future[None]:
        """Fails with a `BotError` if that entrant cannot play."""

    def play(self, fixture: Fixture) -> Future[Outcome]: ...

    def close(self) -> None:
        """Abandon any games that are left, and end every process."""
