"""The `pegboard` command.

Only the command that was asked for is imported, so `score` never waits for gRPC or NumPy.
"""

import os
import sys
from collections.abc import Iterable
from importlib import import_module
from typing import Annotated

import typer

from pegboard.cli.errors import reporting_mistakes
from pegboard.cli.output import set_up_streams

COMMANDS = {
    "play": "Play",
    "join": "Play",
    "lobby": "Play",
    "watch": "Play",
    "games": "Look back",
    "replay": "Look back",
    "verify": "Look back",
    "bot": "Bots",
    "score": "Count",
    "peg": "Count",
    "arena": "Bots",
    "proto": "Build a client",
}
"""Each command and its heading in the help. `commands/NAME.py` has a function or a Typer `NAME`."""


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"pegboard {version('pegboard')}")
        raise typer.Exit


def _pegboard(
    _: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Cribbage in your terminal. Start with `pegboard play`."""


def application(names: Iterable[str] = COMMANDS) -> typer.Typer:
    app = typer.Typer(
        callback=_pegboard,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name in names:
        command = getattr(import_module(f"pegboard.cli.commands.{name}"), name)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=COMMANDS[name])
        else:
            app.command(name, rich_help_panel=COMMANDS[name])(command)
    return app


def main() -> None:
    # gRPC's own log repeats our errors less clearly. It reads this when it is imported.
    os.environ.setdefault("GRPC_VERBOSITY", "NONE")
    set_up_streams()
    with reporting_mistakes():
        asked = [word for word in sys.argv[1:2] if word in COMMANDS]
        application(asked or COMMANDS)(prog_name="pegboard")
