"""`pegboard lobby`"""

import asyncio

from pegboard.cli.connecting import connect_to_watch
from pegboard.cli.options import Json, Language, Server
from pegboard.cli.output import print_json, say
from pegboard.cli.paging import first
from pegboard.cli.reports.matches import Limit, match_json, say_matches
from pegboard.cli.words import word
from pegboard.v1.match_pb2 import Match


def lobby(
    server: Server = None, limit: Limit = 20, language: Language = None, as_json: Json = False
) -> None:
    """List the open invitations, and the matches being played."""
    invitations, playing = asyncio.run(_fetch(server, limit))
    if as_json:
        print_json(
            {"open": [*map(match_json, invitations)], "watchable": [*map(match_json, playing)]}
        )
        return
    say_matches(word("lists.open"), invitations)
    say()
    say_matches(word("lists.being_played"), playing)
    say()
    say(word("lists.lobby_hint" if server else "lists.private_hint"))


async def _fetch(server: str | None, limit: int) -> tuple[list[Match], list[Match]]:
    async with connect_to_watch(server) as client:
        return await first(limit, client.lobby()), await first(limit, client.watchable())
