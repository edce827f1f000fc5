"""`pegboard load`"""

import os
import tempfile
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractContextManager, asynccontextmanager, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from rich.live import Live
from rich.text import Text

from pegboard.cli.errors import Mistake
from pegboard.cli.load import report
from pegboard.cli.load.gauges import Gauge, metrics_gauge, process_gauge
from pegboard.cli.load.generator import open_generator
from pegboard.cli.load.measuring import measure
from pegboard.cli.load.open_files import raise_open_file_limit
from pegboard.cli.options import Json
from pegboard.cli.output import console, print_json
from pegboard.cli.stopping import run_until_stopped
from pegboard.client import ServerError
from pegboard.client.private_server import child_server


def load(
    games: Annotated[
        int, typer.Option(min=1, max=20_000, metavar="N", help="How many games to play at once.")
    ] = 200,
    seconds: Annotated[
        float, typer.Option(min=1, max=3600, metavar="N", help="How long to measure for.")
    ] = 30,
    pace: Annotated[
        float,
        typer.Option(min=0.01, max=60, metavar="SECONDS", help="The average time a move takes."),
    ] = 4,
    store: Annotated[
        str | None,
        typer.Option(
            metavar="FILE|URL",
            help="The temporary server's store. By default, an SQLite file that is then deleted.",
        ),
    ] = None,
    # Not the usual option: PEGBOARD_SERVER must not send a generator to somebody's club.
    server: Annotated[
        str | None,
        typer.Option(
            metavar="HOST:PORT",
            help="A server of yours to test. By default, a temporary one starts on this machine.",
        ),
    ] = None,
    metrics: Annotated[
        str | None,
        typer.Option(metavar="URL", help="That server's /metrics, to report its CPU and memory."),
    ] = None,
    sign_up_code: Annotated[
        str, typer.Option(metavar="WORD", help="That server's sign-up code, if it has one.")
    ] = "",
    as_json: Json = False,
) -> None:
    """Find out how many games a server holds, by playing them at a person's pace."""
    if server is None and (metrics or sign_up_code):
        raise Mistake("--metrics and --sign-up-code are for a server that you name with --server.")
    if server is not None and store:
        raise Mistake("That server has a store already. Leave out --store, or --server.")
    if not (seconds >= 1 and pace > 0):  # nan is within any range
        raise Mistake("--seconds and --pace take numbers.")
    raise_open_file_limit(games, by_http=(server or "").lower().startswith(("http:", "https:")))

    async def try_it(address: str, gauge: Gauge | None) -> None:
        tidy = bool(server or store)
        async with open_generator(
            address, pace=pace, sign_up_code=sign_up_code, tidy=tidy
        ) as generator:
            with _progress(lambda: f"Seated {len(generator.games):,} of {games:,} games"):
                await generator.grow(games)
            with _progress(lambda: f"Playing for {seconds:g} s"):
                figures = await measure(generator, seconds, gauge)
            if as_json:
                print_json(report.as_json(figures))
            else:
                report.show(figures)

    async def run() -> None:
        try:
            async with _named(server, metrics) if server is not None else _private(store) as found:
                await try_it(*found)
        except ServerError as error:
            raise _explained(error, games, has_code=bool(sign_up_code)) from None

    run_until_stopped(run())


@asynccontextmanager
async def _named(server: str, metrics: str | None) -> AsyncIterator[tuple[str, Gauge | None]]:
    gauge = metrics_gauge(metrics) if metrics else None
    if gauge:
        await gauge()  # a wrong URL is better found before the wait than after
    yield server, gauge


@asynccontextmanager
async def _private(store: str | None) -> AsyncIterator[tuple[str, Gauge | None]]:
    env = {name: value for name, value in os.environ.items() if not name.startswith("PEGBOARD_")}
    with tempfile.TemporaryDirectory(prefix="pegboard-") as folder, tempfile.TemporaryFile() as log:
        flags = "--port", "0", "--no-http", "--store", store or str(Path(folder, "games.sqlite"))
        # The load's own games are thrown away, so any Redis will do, and they need no backup.
        unkept = "--accept-data-loss", "--keep-backups", "0"
        async with child_server([*flags, *unkept], log, env) as (process, address):
            yield address, process_gauge(process.pid)


def _progress(words: Callable[[], str]) -> AbstractContextManager[object]:
    """On standard error, and only if that is a terminal."""
    screen = console(stderr=True)
    if not screen.is_terminal:
        return nullcontext()
    return Live(
        console=screen, get_renderable=lambda: Text(words()), transient=True, redirect_stdout=False
    )


def _explained(error: ServerError, games: int, *, has_code: bool) -> Exception:
    if limit := error.facts.get("limit"):
        return Mistake(
            f"The server's limit {limit} stopped the trial: all {2 * games:,} guests come from one "
            f"address. Try fewer --games, start the server with a higher --limit {limit}=N, or run "
            "this on the server's own machine, where there are no such limits."
        )
    if error.reason == "SIGN_UP_CLOSED":
        advice = "Check --sign-up-code." if has_code else "If it has a code, give --sign-up-code."
        return Mistake(f"The server would not sign the guests up: {error} {advice}")
    return error
