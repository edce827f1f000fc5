"""`pegboard join`"""

from typing import Annotated

import typer

from pegboard.cli.options import Language, Name, Server
from pegboard.cli.sitting import seating, visit
from pegboard.cli.stopping import run_until_stopped


def join(
    code_or_match: Annotated[str, typer.Argument(help="A friend's code, or a match's id.")],
    server: Server = None,
    name: Name = None,
    language: Language = None,
) -> None:
    """Take a seat by a friend's code or from the lobby, or go back to a match of yours."""
    run_until_stopped(visit(server, name, lambda client, _: seating.join(client, code_or_match)))
