"""`pegboard sign-in`"""

import asyncio
from typing import Annotated

import typer

from pegboard.cli.connecting import connect, sign_in_with_code
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Language, Server
from pegboard.cli.output import print_json, say, say_unbroken
from pegboard.cli.paging import first
from pegboard.cli.tournament.current import last_used, remember
from pegboard.cli.words import word
from pegboard.v1.player_pb2 import PLAYER_KIND_PERSON
from pegboard.v1.tournament_pb2 import TOURNAMENT_STAGE_FINISHED, Tournament


def sign_in(
    code: Annotated[
        str, typer.Argument(help="A code from a director, the operator or your other device.")
    ],
    server: Server = None,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """Sign in with a code. This machine then remembers you."""
    if not (address := server or last_used().server):
        raise Mistake(word("sign_in.needs_server"))
    asyncio.run(_sign_in(address, code, as_json=as_json))


async def _sign_in(server: str, code: str, *, as_json: bool) -> None:
    async with connect(server) as client:
        me = await sign_in_with_code(client, server, code)
        recent = await first(1, client.tournaments.all(mine=True))
        about = await client.get_server()
    event = next((each for each in recent if each.stage != TOURNAMENT_STAGE_FINISHED), Tournament())
    remember(server, about.server_id, event.id)
    if as_json:
        print_json({"name": me.name, "id": me.id, "tournament": event.id or None})
        return
    say(word("sign_in.done", name=me.name), "bold")
    if event.id and me.kind == PLAYER_KIND_PERSON:
        is_called = not event.settings.over_the_board and me not in event.directors
        say(word("sign_in.to_play" if is_called else "sign_in.to_see", name=event.settings.name))
        words = f"play --server {server}" if is_called else "tournament show"
        say_unbroken(f"    pegboard {words}", "bold")
