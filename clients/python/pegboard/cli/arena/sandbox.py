"""The options of a command that runs other people's bots."""

from pathlib import Path
from typing import Annotated

import typer

from pegboard.arena import Sandbox

_PANEL = "The sandbox"

Wrapper = Annotated[
    str,
    typer.Option(
        "--sandbox",
        metavar="COMMAND",
        help="Run each submission under this instead of bubblewrap. `{folder}` is its folder.",
        rich_help_panel=_PANEL,
        show_default=False,
    ),
]
Shared = Annotated[
    list[Path] | None,
    typer.Option(
        "--share",
        metavar="DIR",
        exists=True,
        help="Let every submission read this folder, such as a language's outside /usr.",
        rich_help_panel=_PANEL,
    ),
]
Trust = Annotated[
    bool,
    typer.Option(
        "--trust", help="No sandbox: a submission can do whatever you can.", rich_help_panel=_PANEL
    ),
]


def sandbox_of(wrapper: str, shared: list[Path] | None) -> Sandbox:
    return Sandbox(wrapper, [str(folder.absolute()) for folder in shared or ()])
