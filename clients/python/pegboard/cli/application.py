"""The Typer application that is made from the table of commands."""

import gc
from collections.abc import Mapping
from importlib import import_module
from typing import Annotated

import typer

from pegboard._help import Program
from pegboard.cli.errors import reporting_mistakes
from pegboard.cli.output import set_up_streams


def run(commands: Mapping[str, str], summaries: Mapping[str, str]) -> None:
    set_up_streams()
    with reporting_mistakes():
        app = application(commands, summaries)
        gc.freeze()  # what is imported stays, so the collector need not search it, even at exit
        app(prog_name="pegboard")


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


def application(
    commands: Mapping[str, str], summaries: Mapping[str, str] | None = None
) -> typer.Typer:
    """With `summaries`, the commands can only be listed, and none is imported."""
    app = typer.Typer(
        cls=Program,
        callback=_pegboard,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode="markdown",
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    for name, heading in commands.items():
        if summaries:
            app.command(name, help=summaries[name], rich_help_panel=heading)(lambda: None)
            continue
        module = name.replace("-", "_")
        command = getattr(import_module(f"pegboard.cli.commands.{module}"), module)
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name, rich_help_panel=heading)
        else:
            app.command(name, rich_help_panel=heading)(command)
    return app
