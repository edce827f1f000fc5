"""The options that many commands share. Use one as an annotation: `server: Server = None`."""

from typing import Annotated

import typer

from pegboard.cli import words

Json = Annotated[bool, typer.Option("--json", help="Report in JSON.")]

Server = Annotated[
    str | None,
    typer.Option(
        "--server",
        envvar="PEGBOARD_SERVER",
        metavar="HOST:PORT",
        help="Without one, a private server runs on this machine.",
    ),
]

Name = Annotated[
    str | None,
    typer.Option(
        "--name",
        envvar="PEGBOARD_NAME",
        metavar="NAME",
        help="Who you are. By default whoever last played there, or your user name.",
    ),
]

Language = Annotated[
    str | None,
    typer.Option(
        "--language",
        envvar="PEGBOARD_LANGUAGE",
        metavar="|".join(words.LANGUAGES),
        help="For the game's words. By default, your locale's.",
        callback=words.choose_language,
    ),
]
"""It takes effect by being declared: the command need not read it."""
