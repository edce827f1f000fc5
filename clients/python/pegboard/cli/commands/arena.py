"""`pegboard arena`"""

import os
from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated, Any

import typer

from pegboard.arena import (
    ArenaError,
    Entrant,
    Interrupted,
    Result,
    Sprt,
    SprtVerdict,
    resume,
    run_arena,
    run_competition,
)
from pegboard.cli.arena.progress import progress_bar
from pegboard.cli.arena.report import Report
from pegboard.cli.arena.sandbox import Shared, Trust, Wrapper, sandbox_of
from pegboard.cli.errors import Mistake
from pegboard.cli.match_options import SkunkPoints, To, WhoCounts, match_options
from pegboard.cli.options import Json
from pegboard.cli.output import print_json, warn
from pegboard.cli.stopping import treat_stopping_as_ctrl_c

_STATUS = {None: 0, SprtVerdict.PASSED: 0, SprtVerdict.FAILED: 3, SprtVerdict.UNDECIDED: 4}


def _option(name: str, metavar: str | None, text: str, panel: str | None = None) -> Any:
    return typer.Option(name, metavar=metavar, help=text, rich_help_panel=panel)


_field = partial(_option, metavar=None, panel="More than two bots")
_test = partial(_option, panel="Stopping early")


def arena(
    bots: Annotated[
        list[str] | None,
        typer.Argument(
            metavar="A B [C ...]",
            help="The bots to compare. Each is a house bot (random, greedy, steady or expert), "
            "a file or folder, `module:Class`, `cmd:PROGRAM`, or `@name` for a bot that is online. "
            "Add parameters as in `mybot.py,depth=3`, and a name as in `new=mybot.py`.",
        ),
    ] = None,
    games: Annotated[
        int | None,
        _option(
            "--games",
            "N",
            "Games for each pair of bots: by default 1,000, or 20 in a competition. "
            "With `--sprt`, the most to play: by default 200,000.",
        ),
    ] = None,
    seed: Annotated[
        str | None,
        _option("--seed", "S", "Any text. A run with the same seed plays the same games."),
    ] = None,
    server: Annotated[
        str | None, _option("--server", "HOST:PORT", "Play through this server.")
    ] = None,
    out: Annotated[
        Path | None,
        _option(
            "--output", "DIR", "Save the games, the result, a ranking and a plot in this folder."
        ),
    ] = None,
    saved: Annotated[
        Path | None,
        _option(
            "--resume", "DIR", "Continue the run saved in this folder, or extend it to `--games`."
        ),
    ] = None,
    jobs: Annotated[
        int | None, _option("--jobs", "N", "How many cores to use. By default, all of them.")
    ] = None,
    move_time: Annotated[
        float | None,
        _option(
            "--move-time",
            "SECONDS",
            "A bot that takes longer over a move loses that game. "
            "By default 10, or 1 in a competition.",
        ),
    ] = None,
    no_duplicate: Annotated[
        bool,
        _option(
            "--no-duplicate",
            None,
            "Deal new cards for every game, instead of playing each set of deals twice.",
        ),
    ] = False,
    debug: Annotated[
        str | None,
        _option("--debug", "NAME", "Run this bot with no time limit, where `breakpoint()` works."),
    ] = None,
    sprt: Annotated[
        bool,
        _test(
            "--sprt",
            None,
            "Stop as soon as it is clear whether A is better than B. If it is not, exit with 3.",
        ),
    ] = False,
    elo0: Annotated[
        float | None,
        _test(
            "--elo0",
            "ELO",
            "The test should fail if A leads by this many Elo or fewer. By default 0.",
        ),
    ] = None,
    elo1: Annotated[
        float | None,
        _test(
            "--elo1",
            "ELO",
            "The test should pass if A leads by this many Elo or more. By default 10.",
        ),
    ] = None,
    error_rate: Annotated[
        float | None,
        _test("--error-rate", "P", "The highest chance of a wrong verdict. By default 0.05."),
    ] = None,
    by_spread: Annotated[
        bool,
        _test(
            "--by-spread",
            None,
            "Judge by the final scores instead of the wins, which needs fewer games.",
        ),
    ] = False,
    gauntlet: Annotated[
        bool,
        _field("--gauntlet", text="A plays each of the others, and they do not play each other."),
    ] = False,
    competition: Annotated[
        bool,
        _field(
            "--competition",
            text="Rank all the submissions in the folder A, with any house bots named after it.",
        ),
    ] = False,
    wrapper: Wrapper = "",
    shared: Shared = None,
    trust: Trust = False,
    to: To = 121,
    counting: WhoCounts = "automatic",
    skunk_points: SkunkPoints = 2,
    as_json: Json = False,
) -> None:
    """Measure bots against each other: `pegboard arena mybot.py steady`."""
    bots = bots or []
    test = _sequential_test(sprt, by_spread, elo0=elo0, elo1=elo1, error_rate=error_rate)
    rules = match_options(to=to, counting=counting, skunk_points=skunk_points).rules
    settings = _given(games=games, seed=seed, jobs=jobs, move_time=move_time, rules=rules)
    run: Callable[..., Result]
    if (wrapper or shared or trust) and not competition:
        raise Mistake("--sandbox, --share and --trust are settings of --competition. Add that.")
    if saved:
        changes = seed, move_time, server, out, debug, sprt, gauntlet, competition, no_duplicate
        if bots or any(changes) or rules != match_options().rules:
            raise Mistake("A saved run keeps its bots and settings. Give only --games and --jobs.")
        run, out = partial(resume, saved, games=games, jobs=jobs), saved
    elif competition:
        if not bots or sprt or gauntlet or server or debug:
            raise Mistake(
                "--competition takes one folder, and no --sprt, --gauntlet, --server or --debug."
            )
        out = out or _unused_folder()
        settings |= {"sandbox": sandbox_of(wrapper, shared), "trust": trust, "baselines": bots[1:]}
        run = partial(run_competition, bots[0], output=out, **settings)
    else:
        if len(bots) == 1 and Path(bots[0]).is_dir():
            raise Mistake(f"Name a bot for {bots[0]} to play, or add --competition.")
        if any(Entrant.parse(bot).is_online for bot in bots):
            # Only then: the variable must not send every run through a server.
            server = server or os.environ.get("PEGBOARD_SERVER")
        settings |= _given(duplicate=not no_duplicate, gauntlet=gauntlet, sprt=test, server=server)
        run = partial(run_arena, *bots, output=out, debug=debug, **settings)

    same = _given(to=None if to == 121 else to, server=server, move_time=move_time)
    same |= _given(counting=None if counting == "automatic" else counting)
    same |= _given(skunk_points=skunk_points if rules.skunk_pays_extra else None)
    report = Report(() if competition else bots, same, out, not (server or debug), by_spread)
    show: Callable[[Result], None] = _show_json if as_json else report.show
    raise typer.Exit(_STATUS[_run_and_show(run, show, has_bar=not debug).verdict])


def _run_and_show(
    run: Callable[..., Result], show: Callable[[Result], None], *, has_bar: bool
) -> Result:
    treat_stopping_as_ctrl_c()
    try:
        with progress_bar() if has_bar else nullcontext() as on_progress:
            result = run(on_progress=on_progress)
    except (ArenaError, Interrupted) as stop:
        if stop.result:
            warn("Stopped early. This is the result so far.")
            show(stop.result)
        if isinstance(stop, ArenaError):
            raise Mistake(str(stop)) from None
        raise typer.Exit(130) from None
    show(result)
    return result


def _show_json(result: Result) -> None:
    print_json(result.to_json())


def _sequential_test(is_asked: bool, by_spread: bool, **settings: float | None) -> Sprt | None:
    given = _given(**settings)
    if given and not is_asked:
        raise Mistake("--elo0, --elo1 and --error-rate are settings of --sprt. Add that.")
    try:
        return Sprt(**given, by_spread=by_spread) if is_asked else None
    except ValueError as error:
        raise Mistake(str(error)) from None


def _given(**settings: object) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _unused_folder() -> Path:
    folders = (Path("results" if n == 1 else f"results-{n}") for n in count(1))
    return next(folder for folder in folders if not folder.exists())
