"""`pegboard decisions`"""

from pathlib import Path
from typing import Annotated

import typer

from pegboard.cli.decisions import Output, Player, export
from pegboard.cli.options import Json, Language


def decisions(
    sources: Annotated[
        list[Path],
        typer.Argument(metavar="SOURCE...", help="Files of records, or folders of arena runs."),
    ],
    output: Output,
    player: Player = None,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Save the decisions in games as observations, masks and actions, to train a bot on."""
    export(sources, output, player, as_json=as_json)
