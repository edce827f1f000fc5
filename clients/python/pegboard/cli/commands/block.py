"""`pegboard block`"""

import asyncio
from typing import Annotated

import typer

from pegboard.cli.connecting import connect, sign_in
from pegboard.cli.options import Json, Name, Server
from pegboard.cli.output import print_json, say


def block(
    player: Annotated[
        str, typer.Argument(help="Who to block. Leave it out to list those whom you have blocked.")
    ] = "",
    undo: Annotated[bool, typer.Option("--undo", help="Unblock them.")] = False,
    server: Server = None,
    name: Name = None,
    as_json: Json = False,
) -> None:
    """Block a player's invitations and messages. Only a tournament can still pair you."""

    async def change() -> list[str]:
        async with connect(server) as client:
            await sign_in(client, server, name)
            if player:
                await client.social.block((await client.get_player(player)).id, blocked=not undo)
            return [each.name for each in await client.social.blocked()]

    names = asyncio.run(change())
    if as_json:
        print_json({"blocked": names})
    else:
        say(f"Blocked: {', '.join(names) or 'nobody'}.")
