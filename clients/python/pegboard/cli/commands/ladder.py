"""`pegboard ladder`"""

from functools import partial

import typer

from pegboard.cli.ladder import directing, entering
from pegboard.cli.ladder.context import run_in_ladder
from pegboard.cli.shared_options import Work, with_shared_options

ladder = typer.Typer(
    help="Run or enter a ladder, which ranks submitted bots as they are improved.",
    no_args_is_help=True,
)
_COMMANDS: dict[str, list[Work]] = {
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
        *(directing.remove, directing.hand_over, directing.director, directing.delete),
    ],
}
_NEED_NO_LADDER = directing.create, entering.join, entering.list_

for panel, commands in _COMMANDS.items():
    for work in commands:
        patience = None if work is directing.run else 20  # a runner outlasts a server's restart
        without = ["ladder"] if work in _NEED_NO_LADDER else []
        command = with_shared_options(work, partial(run_in_ladder, patience), without=without)
        name = work.__name__.rstrip("_").replace("_", "-")
        ladder.command(name, rich_help_panel=panel)(command)
