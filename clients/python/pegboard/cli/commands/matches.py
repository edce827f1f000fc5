"""`pegboard matches`"""

import asyncio
from typing import Annotated

import typer

from pegboard.cli.connecting import connect_to_watch, recall
from pegboard.cli.options import Json, Language, Name, Server
from pegboard.cli.output import print_json, say
from pegboard.cli.paging import first
from pegboard.cli.reports.matches import Limit, match_json, say_matches
from pegboard.cli.words import word
from pegboard.v1.match_pb2 import Match


def matches(
    player: Annotated[
        str | None, typer.Argument(help="Whose matches to list. By default, yours.")
    ] = None,
    server: Server = None,
    name: Name = None,
    limit: Limit = 20,
    language: Language = None,
    as_json: Json = False,
) -> None:
    """List a player's matches, live and finished, with the newest first."""
    owner, live, finished = asyncio.run(_fetch(server, player, name, limit))
    if as_json:
        lists = {"unfinished": [*map(match_json, live)], "finished": [*map(match_json, finished)]}
        print_json({"player": owner, **lists})
    elif owner is None:
        say(word("lists.stranger"))
    else:
        say_matches(word("lists.live", name=owner), live)
        say()
        say_matches(word("lists.finished", name=owner), finished)
        say()
        say(word("lists.matches_hint"))


async def _fetch(
    server: str | None, whose: str | None, name: str | None, limit: int
) -> tuple[str | None, list[Match], list[Match]]:
    async with connect_to_watch(server) as client:
        # A friend's game is listed only for its own players, so their own token is tried first.
        player = None if whose else await recall(client, server, name)
        if player is None and (whose or name):
            player = await client.get_player(whose or name)
        if player is None:
            return None, [], []
        live = await first(limit, client.unfinished(player.id))
        return player.name, live, await first(limit, client.history(player.id))
