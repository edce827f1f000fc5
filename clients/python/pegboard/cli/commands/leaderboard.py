"""`pegboard leaderboard`"""

import asyncio
from typing import Annotated

import typer

from pegboard.cli.connecting import connect_to_watch
from pegboard.cli.options import Json, Server
from pegboard.cli.output import fitted, print_json, say, table
from pegboard.cli.paging import first
from pegboard.cli.reports.ratings import PROVISIONAL, rated_json, rating_text
from pegboard.v1.rating_service_pb2 import RatedPlayer

_NUMBERS = ("", "Rating", "Won", "Lost", "Skunks", "Spread")


def leaderboard(
    bots: Annotated[bool, typer.Option("--bots", help="List the bots, not the people.")] = False,
    server: Server = None,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="Show at most this many players.")
    ] = 20,
    as_json: Json = False,
) -> None:
    """List the players by rating."""
    players = asyncio.run(_fetch(server, limit, bots=bots))
    if as_json:
        print_json({"players": [*map(rated_json, players)]})
        return
    if not players:
        say("Nobody here has a rating yet. To get one: pegboard play --rated")
        return
    listing = table(_NUMBERS[0], "Bot" if bots else "Player", *_NUMBERS[1:], right=_NUMBERS)
    for place, line in enumerate(players, 1):
        listing.add_row(
            str(place),
            fitted(line.player.name, 32),
            rating_text(line.rating),
            *map(str, (line.wins, line.losses, line.skunks)),
            f"{line.mean_spread:+.1f}",
        )
    say(listing)
    if any(line.rating.provisional for line in players):
        say(PROVISIONAL, "dim")


async def _fetch(server: str | None, limit: int, *, bots: bool) -> list[RatedPlayer]:
    async with connect_to_watch(server) as client:
        return await first(limit, client.ratings.leaderboard(bots=bots))
