"""The ways to start a run: with bots that you name, a folder of submissions, or a saved run."""

import os
import secrets
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir, nullcontext
from dataclasses import replace
from pathlib import Path

from pegboard.arena.contest import Contest
from pegboard.arena.entrants import Entrant, enter
from pegboard.arena.errors import ArenaError
from pegboard.arena.players.sandbox import Sandbox
from pegboard.arena.results.result import Result
from pegboard.arena.results.sprt import Sprt
from pegboard.arena.run import Progress
from pegboard.arena.schedule import Schedule
from pegboard.bots import HOUSE_BOTS, Bot
from pegboard.engine import Rules

_USUAL = Rules()
_BUBBLEWRAP = Sandbox()
_MOST_JOBS = 1024


def run_arena(
    *bots: str | os.PathLike[str] | type[Bot] | Entrant,
    games: int | None = None,
    seed: str | int | None = None,
    duplicate: bool = True,
    gauntlet: bool = False,
    sprt: Sprt | None = None,
    rules: Rules = _USUAL,
    move_time: float = 10,
    jobs: int | None = None,
    server: str | None = None,
    debug: str | None = None,
    output: str | os.PathLike[str] | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> Result:
    """Play each bot against each other one, or with `gauntlet` the first against the rest.

    `games` is for each pairing: 1,000 by default, and with `sprt` at most 200,000. `debug` names
    an entrant to run in this thread, with no time limit. Raises `ArenaError`, and `Interrupted` at
    Ctrl-C.
    """
    entrants = enter(bots)
    if games is None:
        games = 200_000 if sprt else 1000
    _check_numbers(games, move_time, jobs)
    if len(entrants) < 2:
        raise ArenaError("It takes two bots to play. Name another, such as steady.")
    if sprt and len(entrants) > 2:
        raise ArenaError(f"A sequential test compares two bots, not {len(entrants)}.")
    schedule = Schedule(_seed(seed), games, duplicate, gauntlet)
    _check_online(entrants, schedule, server)
    if debug is not None:
        _check_debug(debug, [entrant.name for entrant in entrants], server)
    contest = Contest(schedule, rules, move_time, sprt, server, entrants=entrants)
    return contest.play(None if output is None else Path(output), jobs, on_progress, debug=debug)


def run_competition(
    folder: str | os.PathLike[str],
    *,
    output: str | os.PathLike[str],
    games: int = 20,
    seed: str | int | None = None,
    rules: Rules = _USUAL,
    move_time: float = 1,
    jobs: int | None = None,
    on_progress: Callable[[Progress], object] | None = None,
    baselines: Sequence[str] = (),
    sandbox: Sandbox = _BUBBLEWRAP,
    trust: bool = False,
) -> Result:
    """A round robin of the files, folders and .zip files in `folder`, and of house `baselines`.

    Each runs in the `sandbox`. With `trust` there is none, and they can do whatever you can.
    """
    _check_numbers(games, move_time, jobs)
    if unknown := [name for name in baselines if name.lower() not in HOUSE_BOTS]:
        raise ArenaError(f"A baseline is one of {', '.join(HOUSE_BOTS)}, not {unknown[0]}.")
    # No duplicate deals: a bot could remember the cards, and meet them from the other side.
    schedule = Schedule(_seed(seed), games, duplicate=False)
    contest = Contest(
        schedule,
        rules,
        move_time,
        entrants=enter(baselines),
        submissions=Path(folder),
        sandbox=None if trust else sandbox,
    )
    return contest.play(Path(output), jobs, on_progress)


def resume(
    folder: str | os.PathLike[str],
    *,
    games: int | None = None,
    jobs: int | None = None,
    on_progress: Callable[[Progress], object] | None = None,
) -> Result:
    """Carry on the run that was saved in `folder`, or with `games` extend it to that many."""
    saved = Path(folder).absolute()
    contest, started_in = Contest.read(saved)
    if games is not None:
        contest.schedule = replace(contest.schedule, games=games)
    _check_numbers(contest.schedule.games, contest.move_time, jobs)
    with chdir(started_in) if started_in.is_dir() else nullcontext():
        return contest.play(saved, jobs, on_progress)


def _seed(given: str | int | None) -> str:
    if "PEGBOARD_IN_ARENA" in os.environ:
        raise ArenaError(
            "A bot's file starts the arena when it is imported. "
            'Put that call under `if __name__ == "__main__":`.'
        )
    if given is None:
        return secrets.token_hex(8)
    if not str(given).isprintable() or not 0 < len(str(given)) <= 200:
        raise ArenaError("A seed is a number, or up to 200 characters of text.")
    return str(given)


def _check_numbers(games: int, move_time: float, jobs: int | None) -> None:
    if games < 1:
        raise ArenaError(f"Play at least one game, not {games}.")
    if not move_time > 0:
        raise ArenaError(f"The time for a move must be more than 0 seconds, not {move_time:g}.")
    if jobs is not None and not 1 <= jobs <= _MOST_JOBS:
        raise ArenaError(f"Run from 1 to {_MOST_JOBS} jobs, not {jobs}.")


def _check_debug(name: str, names: Sequence[str], server: str | None) -> None:
    if server is not None:
        raise ArenaError("To debug a bot, leave out --server. The same seed gives the same games.")
    if name not in names:
        raise ArenaError(f"No entrant is called {name}. Debug one of: {', '.join(names)}.")


def _check_online(entrants: Sequence[Entrant], schedule: Schedule, server: str | None) -> None:
    online = _online(entrants)
    if online and server is None:
        raise ArenaError(f"{online[0]} is a bot on a server. Say which, with --server.")
    for pairing in schedule.pairings(range(len(entrants))):
        if len(both := _online(entrants[number] for number in pairing)) == 2:
            raise ArenaError(
                f"{both[0]} and {both[1]} are both online, and the arena cannot make one challenge "
                "the other. Put a bot of your own first, and use --gauntlet."
            )


def _online(entrants: Iterable[Entrant]) -> list[str]:
    return [entrant.name for entrant in entrants if entrant.is_online]
