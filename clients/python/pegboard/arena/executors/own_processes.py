"""Games refereed here, a thread to each, between bots that have a process each."""

from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack
from math import ceil

from pegboard.arena.entrants import Entrant
from pegboard.arena.executors.executor import LogOf
from pegboard.arena.executors.pool import Pool
from pegboard.arena.players.children import Children
from pegboard.arena.players.programs import ProcessPlayer, process_player
from pegboard.arena.referee import Referee
from pegboard.arena.results.outcome import Outcome
from pegboard.arena.schedule import Fixture


class OwnProcessExecutor:
    """Each bot has a process to itself, and the cards stay in this one."""

    def __init__(
        self, entrants: Sequence[Entrant], referee: Referee, jobs: int, log_of: LogOf
    ) -> None:
        self._referee = referee
        self._children = Children()
        self._threads = ThreadPoolExecutor(jobs)
        # In a large field one copy of each keeps every core busy. The first may run a gauntlet.
        copies = min(jobs, ceil(2 * jobs / len(entrants)))
        self._idle = [
            Pool(
                [
                    process_player(entrant, self._children, referee.move_time, log_of(entrant))
                    for _ in range(copies if number or entrant.folder else jobs)
                ]
            )
            for number, entrant in enumerate(entrants)
        ]

    def load(self, entrant: int) -> Future[None]:
        return self._threads.submit(self._load, entrant)

    def play(self, fixture: Fixture) -> Future[Outcome]:
        return self._threads.submit(self._play, fixture)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._children.close()
        self._threads.shutdown()

    def _load(self, entrant: int) -> None:
        with self._idle[entrant].borrowed() as player:
            player.start()

    def _play(self, fixture: Fixture) -> Outcome:
        with ExitStack() as stack:
            # Always the lower number first, or two games could each wait for the other's player.
            players: dict[int, ProcessPlayer] = {
                side: stack.enter_context(self._idle[side].borrowed())
                for side in sorted(fixture.sides)
            }
            return self._referee.play(fixture, [players[side] for side in fixture.sides])
