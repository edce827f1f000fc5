"""`pegboard rating`"""

import asyncio
from datetime import UTC
from typing import Annotated

import typer

from pegboard.cli.connecting import connect_to_watch, recall
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json, Name, Server
from pegboard.cli.output import fitted, print_json, say, table
from pegboard.cli.paging import first
from pegboard.cli.reports.ratings import PROVISIONAL, change_json, rated_json, rating_text
from pegboard.v1.rating_service_pb2 import RatedPlayer, RatingChange

_AVERAGES = ("Deals", "Hand", "Crib", "Play")


def rating(
    player: Annotated[
        str | None, typer.Argument(help="Whose matches to list. By default, yours.")
    ] = None,
    server: Server = None,
    name: Name = None,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="Show at most this many results.")
    ] = 10,
    as_json: Json = False,
) -> None:
    """Show a player's rating, averages and latest rated results."""
    rated, history = asyncio.run(_fetch(server, player or name, limit))
    if as_json:
        print_json({**rated_json(rated), "history": [*map(change_json, history)]})
        return
    if not history:
        say(f"{rated.player.name} has played no rated game. To start: pegboard play --rated")
        return
    say(f"{rated.player.name}: {rating_text(rated.rating)}", "bold")
    say(
        f"Won {rated.wins} ({rated.skunks} by a skunk), lost {rated.losses} ({rated.skunked}). "
        f"Mean spread {rated.mean_spread:+.1f}.\n"
    )
    averages = table("Points a deal", *_AVERAGES, right=_AVERAGES)
    for role, mean in (("As dealer", rated.as_dealer), ("As pone", rated.as_pone)):
        crib = f"{mean.crib:.1f}" if role == "As dealer" else ""
        averages.add_row(role, str(mean.deals), f"{mean.hand:.1f}", crib, f"{mean.play:.1f}")
    say(averages)
    say()
    results = table("When", "Against", "Games", "Rating", "Match", right=("Games", "Rating"))
    for change in history:
        results.add_row(
            f"{change.time.ToDatetime(UTC).astimezone():%Y-%m-%d %H:%M}",
            fitted(change.opponent.name, 20),
            f"{change.wins}-{change.losses}",
            rating_text(change.rating),
            "corrected" if change.is_correction else fitted(change.match_id, 12),
        )
    say(results)
    if any(change.rating.provisional for change in history):
        say(PROVISIONAL, "dim")


async def _fetch(
    server: str | None, name: str | None, limit: int
) -> tuple[RatedPlayer, list[RatingChange]]:
    async with connect_to_watch(server) as client:
        player = await client.get_player(name) if name else await recall(client, server)
        if player is None:
            raise Mistake("You have not played here yet. Name a player, or: pegboard play --rated")
        history = await first(limit, client.ratings.history(player.id))
        return await client.ratings.get(player.id), history
