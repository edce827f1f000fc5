"""`pegboard hint`"""

import re
from typing import TYPE_CHECKING, Annotated

import typer

from pegboard.cli.drawing.cards import cards_text
from pegboard.cli.errors import Mistake
from pegboard.cli.options import Json
from pegboard.cli.output import print_json, say, table
from pegboard.cli.reports.values import cards_json
from pegboard.engine.results import WIN_POINTS

if TYPE_CHECKING:
    from pegboard.bots.analysis import DiscardValue

_NUMBERS = ("Hand", "Crib", "Play", "Net", "Win")


def hint(
    cards: Annotated[list[str], typer.Argument(help="The six cards that you were dealt.")],
    is_dealer: Annotated[
        bool, typer.Option("--dealer/--pone", help="Whether the crib is yours.")
    ] = False,
    score: Annotated[
        str, typer.Option(metavar="YOURS-THEIRS", help="The score before the deal.")
    ] = "0-0",
    to: Annotated[int, typer.Option(metavar="61|121", help="The score that wins the game.")] = 121,
    skunk_points: Annotated[
        int,
        typer.Option(
            metavar="2|3|4",
            help="The game points for a skunk, where a win is 2. Most tournaments pay 3.",
        ),
    ] = 2,
    as_json: Json = False,
) -> None:
    """Rank the fifteen discards: `pegboard hint 5H 5C 6D 7S JD KH --dealer`."""
    from pegboard.bots.analysis import rank_discards  # the help must not wait for NumPy

    if not (found := re.fullmatch(r"\s*(\d{1,4})\s*[-–:,/ ]\s*(\d{1,4})\s*", score)):
        raise Mistake(f"{score[:40]!r} is not a score. Write yours and then theirs, as in 95-100.")
    mine, theirs = map(int, found.groups())
    ranked = rank_discards(
        " ".join(cards),
        is_dealer=is_dealer,
        my_score=mine,
        opponent_score=theirs,
        target=to,
        skunk_points=skunk_points,
    )
    if as_json:
        position = {
            "is_dealer": is_dealer,
            "score": [mine, theirs],
            "target": to,
            "skunk_points": skunk_points,
        }
        print_json({**position, "discards": [*map(_json, ranked)]})
        return

    whose = "As dealer, with your own crib" if is_dealer else "As pone, with their crib"
    skunks_pay = skunk_points > WIN_POINTS
    aim = f", {skunk_points} for a skunk" if skunks_pay else ""
    say(f"{whose}, at {mine}-{theirs} in a game to {to}{aim}:\n")
    numbers = (*_NUMBERS, "Game points") if skunks_pay else _NUMBERS
    listing = table("Lay away", "Keep", *numbers, right=numbers)
    for way in ranked:
        listing.add_row(
            cards_text(way.discard),
            cards_text(way.keep),
            f"{way.hand:.2f}",
            *[f"{points:+.2f}" for points in (way.crib, way.play, way.total)],
            f"{way.winning_chance:.1%}",
            *([f"{way.game_points:+.3f}"] if skunks_pay else []),
            style="bold" if way is ranked[0] else "",
        )
    say(listing)
    say("\nPoints are means. Play is what you peg, less what they do.", "dim")
    if skunks_pay:
        say("Game points are what you can expect from this game, less what they can.", "dim")


def _json(way: "DiscardValue") -> dict[str, object]:
    return {
        "discard": cards_json(way.discard),
        "keep": cards_json(way.keep),
        "hand": way.hand,
        "crib": way.crib,
        "play": way.play,
        "total": way.total,
        "winning_chance": way.winning_chance,
        "game_points": way.game_points,
    }
