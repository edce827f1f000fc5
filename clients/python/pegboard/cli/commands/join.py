"""`pegboard join`"""

from typing import Annotated

import typer

from pegboard.cli.codes import Code, kind_of_code
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Language, Name, Server
from pegboard.cli.play import play_session, seating
from pegboard.cli.stopping import run_until_stopped
from pegboard.cli.words import word


def join(
    code_or_match: Annotated[str, typer.Argument(help="A code, a link, or a match's id.")],
    server: Server = None,
    name: Name = None,
    language: Language = None,
) -> None:
    """Join a friend's match, a match in the lobby, or a tournament."""
    if kind_of_code(code_or_match) is Code.SIGN_IN:
        raise Mistake(word("sign_in.not_for_joining"))
    if code_or_match.strip().lower().startswith(("http://", "https://")):
        server, code_or_match = _read_link(code_or_match.strip())
    run_until_stopped(
        play_session(server, name, lambda client, _: seating.join(client, code_or_match))
    )


def _read_link(link: str) -> tuple[str, str]:
    """The server and the code, from a link such as http://192.168.1.5:50052/#/join/K7M2QX."""
    page, _, route = link.partition("#/")
    if not (code := route.partition("/")[2].partition("/")[0]):
        raise Mistake(f"That link has no code in it. To play there: pegboard play --server {page}")
    return page, code
