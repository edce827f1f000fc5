"""`pegboard tournament season`"""

from collections.abc import Sequence
from datetime import UTC
from typing import Annotated

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.names import Named, find_name
from pegboard.cli.output import plain, print_json, say, table
from pegboard.cli.tournament import reports
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.showing import counted
from pegboard.v1.club_service_pb2 import MemberStatus
from pegboard.v1.tournament_pb2 import SEASON_SCORING_GRASS_ROOTS, Standing
from pegboard.v1.tournament_service_pb2 import GetSeasonResponse


async def season(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="Show this player's nights.")] = "",
) -> None:
    """Show the table of the tournament's season, with members apart from visitors and guests."""
    if not (season_id := (await context.look()).tournament.season_id):
        words = context.typed("tournament settings season=NAME")
        raise Mistake(f"{context.title} belongs to no season. To put it in one: {words}")
    found = await context.client.tournaments.season(season_id)
    if not found.scoring:  # it sends no season points or places either
        raise Mistake("This server is too old to show a season here. Use its page, or upgrade it.")
    lines, is_grass_roots = list(found.standings), found.scoring == SEASON_SCORING_GRASS_ROOTS
    if who:
        names = [Named(line.name) for line in lines]
        lines = [lines[find_name(names, who, "player", "pegboard tournament season")]]
    if context.as_json:
        print_json(
            {
                "name": found.name,
                "scoring": "grass-roots" if is_grass_roots else "sum",
                "tournaments": [reports.tournament_json(each) for each in found.tournaments],
                "standings": [_line_json(found, line) for line in lines],
            }
        )
        return
    say(f"{found.name}: {counted(len(found.tournaments), 'tournament')}", "bold underline")
    if is_grass_roots:
        say("Only a card of 12 game points or more earns season points.")
    _say_table([line for line in lines if line.member_place])
    if others := [line for line in lines if not line.member_place]:
        say("\nVisitors and guests", "bold")
        _say_table(others)
    if who:
        _say_nights(found, lines[0])


def _say_table(lines: Sequence[Standing]) -> None:
    quarters = [f"Q{n + 1}" for line in lines[:1] for n in range(len(line.quarter_points))]
    quarters = quarters if 1 < len(quarters) <= 4 else []
    numbers = "Points", *quarters, "Won", "Lost", "Spread", "Events"
    listing = table("Place", "Name", *numbers, right=("Place", *numbers))
    for line in lines:
        figures = (
            line.season_points,
            *line.quarter_points[: len(quarters)],
            line.tally.wins,
            line.tally.losses,
        )
        place, spread = str(line.member_place or ""), f"{line.tally.spread:+}"
        listing.add_row(place, plain(line.name), *map(str, figures), spread, str(line.tournaments))
    if lines:
        say(listing)


def _say_nights(found: GetSeasonResponse, line: Standing) -> None:
    listing = table("Date", "Night", "Card", "Season points", right=("Card", "Season points"))
    for night in line.nights:
        event = found.tournaments[night.tournament]
        day = f"{event.create_time.ToDatetime(UTC).astimezone():%Y-%m-%d}"
        card = f"{night.game_points}/{night.wins} {night.spread:+}"
        listing.add_row(day, plain(event.settings.name), card, str(night.season_points))
    say()
    say(listing)


def _line_json(found: GetSeasonResponse, line: Standing) -> reports.Report:
    return reports.line_json(line) | {
        "tournaments": line.tournaments,
        "season_points": line.season_points,
        "status": MemberStatus.Name(line.status).removeprefix("MEMBER_STATUS_").lower(),
        "member_place": line.member_place or None,
        "quarters": list(line.quarter_points),
        "grand_slams": line.grand_slams,
        "nights": [
            {
                "tournament": found.tournaments[night.tournament].id,
                **{
                    key: getattr(night, key)
                    for key in ("game_points", "wins", "spread", "season_points")
                },
            }
            for night in line.nights
        ],
    }
