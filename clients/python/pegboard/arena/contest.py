"""Everything that decides a run's games, so that it can be played, saved and carried on."""

from __future__ import annotations

import ast
import os
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass, replace
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Any

from pegboard.arena.entrants import Entrant, enter
from pegboard.arena.errors import ArenaError
from pegboard.arena.executors.debugging import DebuggingExecutor
from pegboard.arena.executors.executor import Executor
from pegboard.arena.executors.own_processes import OwnProcessExecutor
from pegboard.arena.executors.shared_workers import SharedWorkerExecutor, can_share
from pegboard.arena.players.sandbox import Sandbox
from pegboard.arena.referee import Referee
from pegboard.arena.results.checkpoint import PLAN, describe, read_plan, write_plan
from pegboard.arena.results.fingerprint import fingerprint
from pegboard.arena.results.result import Result
from pegboard.arena.results.saving import Saver
from pegboard.arena.results.sprt import Sprt
from pegboard.arena.run import Progress, Run
from pegboard.arena.schedule import Schedule
from pegboard.arena.submissions import submissions
from pegboard.engine import Counting, Rules

_SHORTEST_SECRET_SEED = 16


@dataclass
class Contest:
    schedule: Schedule
    rules: Rules
    move_time: float
    sprt: Sprt | None = None
    server: str | None = None
    entrants: Sequence[Entrant] = ()
    submissions: Path | None = None
    """A competition's folder. Its other entrants are then the baselines."""
    sandbox: Sandbox | None = None
    fingerprints: dict[str, str] | None = None
    """Of the entrants of a saved run, by name."""

    def play(
        self,
        output: Path | None,
        jobs: int | None,
        on_progress: Callable[[Progress], object] | None,
        *,
        debug: str | None = None,
    ) -> Result:
        is_competition, resumes = self.submissions is not None, self.fingerprints is not None
        saver = Saver(output, is_competition=is_competition, resumes=resumes)
        with ExitStack() as stack:
            entrants, skipped = self._enter(stack)
            if output:
                stack.enter_context(_lock(output))
                self._note_fingerprints(entrants)
                write_plan(output, self._plan())
            names = [entrant.name for entrant in entrants]
            referee = Referee(self.rules, names, self.move_time, saver.keeps_records)
            run = Run(names, self.schedule, saver, on_progress, self.sprt, is_competition)
            run.is_debugging, run.skipped = debug is not None, skipped
            if debug is not None:
                return run.play(partial(DebuggingExecutor, debug, entrants, referee, saver.log_of))
            executor = self._executor(entrants)
            return run.play(partial(executor, entrants, referee, jobs or cores(), saver.log_of))

    def _enter(self, stack: ExitStack) -> tuple[Sequence[Entrant], dict[str, str]]:
        if self.submissions is None:
            return self.entrants, {}
        copies = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
        entrants, skipped = submissions(self.submissions, Path(copies), self.sandbox)
        if not entrants:
            raise ArenaError(
                f"{self.submissions} has no submissions. Each is a file, a folder or a .zip."
            )
        if self.sandbox:
            self.sandbox.check()
        if self.sandbox and len(self.schedule.seed) < _SHORTEST_SECRET_SEED:
            # A bot could try every short seed against its own cards. It cannot read its rivals.
            secret = sha256("".join(map(fingerprint, entrants)).encode()).hexdigest()[:16]
            self.schedule = replace(self.schedule, seed=f"{secret}-{self.schedule.seed}")
        return enter([*entrants, *self.entrants]), skipped

    def _executor(self, entrants: Sequence[Entrant]) -> Callable[..., Executor]:
        if self.server is None:
            return SharedWorkerExecutor if can_share(entrants) else OwnProcessExecutor
        from pegboard.arena.executors.server import ServerExecutor  # gRPC is slow to import

        return partial(ServerExecutor, self.server)

    def _note_fingerprints(self, entrants: Sequence[Entrant]) -> None:
        now = {entrant.name: fingerprint(entrant) for entrant in entrants}
        if self.fingerprints is not None and (changed := now.items() ^ self.fingerprints.items()):
            raise ArenaError(
                f"{min(changed)[0]} has changed since this run began, so its games cannot be "
                "added to the earlier ones. Put it back as it was, or start a new run."
            )
        self.fingerprints = now

    def _plan(self) -> dict[str, Any]:
        rules = asdict(self.rules) | {"counting": self.rules.counting.name}
        entrants = list(map(describe, self.entrants))
        return asdict(self) | {"rules": rules, "entrants": entrants, "started_in": Path.cwd()}

    @staticmethod
    def read(folder: Path) -> tuple[Contest, Path]:
        """Also the working directory, from which the entrants' paths are taken."""
        plan = read_plan(folder)
        try:
            started_in = Path(plan.pop("started_in"))
            made: dict[str, Any] = {
                "schedule": Schedule(**plan["schedule"]),
                "rules": Rules(**plan["rules"] | {"counting": Counting[plan["rules"]["counting"]]}),
                "sprt": plan["sprt"] and Sprt(**plan["sprt"]),
                "entrants": [_entrant(**each) for each in plan["entrants"]],
                "submissions": plan["submissions"] and Path(plan["submissions"]),
                "sandbox": plan["sandbox"] and Sandbox(**plan["sandbox"]),
            }
            return Contest(**plan | made), started_in
        except (KeyError, TypeError, ValueError, SyntaxError) as error:
            raise ArenaError(f"{folder / PLAN} cannot be used: {error}.") from None


def _entrant(source: str, parameters: str, name: str, folder: str | None, **_: object) -> Entrant:
    where = Path(folder) if folder else None
    return Entrant(source, ast.literal_eval(parameters), name=name, folder=where)


def _lock(output: Path) -> Any:
    from filelock import FileLock, Timeout  # slow to import, and no worker needs it

    try:
        return FileLock(output / ".lock").acquire(blocking=False)
    except Timeout:
        raise ArenaError(f"Another run is playing into {output}. Stop that one first.") from None
    except OSError as error:
        raise ArenaError(f"{output} cannot be written: {error.strerror}.") from None


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):  # a container may be allowed only some of them
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1
