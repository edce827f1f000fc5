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
        help="The server's address or link. By default, a private server on this machine.",
    ),
]

Name = Annotated[
    str | None,
    typer.Option(
        "--name",
        envvar="PEGBOARD_NAME",
        metavar="NAME",
        help="Your player name. By default, the last one used on that server, or your user name.",
    ),
]

Language = Annotated[
    str | None,
    typer.Option(
        "--language",
        envvar="PEGBOARD_LANGUAGE",
        metavar="|".join(words.LANGUAGES),
        help="The language of the game. By default, your computer's language.",
        callback=words.choose_language,
    ),
]
"""It takes effect by being declared: the command need not read it."""
