"""`pegboard ladder`"""

from collections.abc import Awaitable, Callable

import typer

from pegboard.cli.ladder import directing, entering
from pegboard.cli.ladder.context import with_shared_options

ladder = typer.Typer(
    help="Run or enter a ladder, which ranks submitted bots as they are improved.",
    no_args_is_help=True,
)
_COMMANDS: dict[str, list[Callable[..., Awaitable[None]]]] = {
    "Take part": [
        entering.join,
        entering.submit,
        entering.standings,
        entering.versions,
        entering.decisions,
        entering.list_,
    ],
    "Direct": [
        *(directing.create, directing.run, directing.set_, directing.freeze, directing.export),
        *(directing.remove, directing.director, directing.delete),
    ],
}
for panel, commands in _COMMANDS.items():
    for work in commands:
        ladder.command(work.__name__.rstrip("_"), rich_help_panel=panel)(with_shared_options(work))
