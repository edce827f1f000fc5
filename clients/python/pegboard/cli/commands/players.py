"""`pegboard players`"""

import asyncio
from typing import Annotated

import typer

from pegboard.cli.connecting import connect_to_watch
from pegboard.cli.options import Json, Server
from pegboard.cli.output import plain, print_json, say, table
from pegboard.v1.player_pb2 import PlayerKind
from pegboard.v1.social_service_pb2 import Presence


def players(
    query: Annotated[
        str, typer.Argument(metavar="[NAME]", help="Part of a name to search for.")
    ] = "",
    bots: Annotated[bool, typer.Option("--bots", help="List only bots.")] = False,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """List who is online, or search for a player."""

    async def find() -> list[Presence]:
        async with connect_to_watch(server) as client:
            return await client.social.find(query, bots_only=bots)

    found = asyncio.run(find())
    kinds = [
        PlayerKind.Name(each.player.kind).removeprefix("PLAYER_KIND_").lower() for each in found
    ]
    if as_json:
        rows = zip(found, kinds, strict=True)
        print_json(
            {"players": [{"name": e.player.name, "kind": k, "online": e.online} for e, k in rows]}
        )
        return
    listing = table("Name", "Kind", "")
    for each, kind in zip(found, kinds, strict=True):
        listing.add_row(plain(each.player.name), kind.replace("_", " "), "online" * each.online)
    say(listing if found else "Nobody has such a name.")
