"""`pegboard review`"""

from typing import Annotated

import typer

from pegboard.cli.options import Json, Server
from pegboard.cli.output import print_json
from pegboard.cli.records import Source, blame, game_in, load_records, names_in
from pegboard.engine.record import RecordError


def review(
    source: Source,
    game: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Which game. By default, the last.")
    ] = None,
    every_move: Annotated[
        bool, typer.Option("--all", help="List every decision, and not only the costly ones.")
    ] = False,
    skunk_points: Annotated[
        int | None,
        typer.Option(
            metavar="2|3|4",
            help="Judge the moves as if a skunk paid this many game points, where a win is 2. "
            "By default, what the game was played for.",
        ),
    ] = None,
    server: Server = None,
    as_json: Json = False,
) -> None:
    """Go through a game: what each decision cost, and how much was cards and how much play."""
    from pegboard.bots import analysis  # the help must not wait for NumPy
    from pegboard.cli.reports.reviews import review_json, say_review

    records = load_records(source, server)
    number = game or len(records)
    record = game_in(records, number)
    try:
        reviewed = analysis.review(record, skunk_points=skunk_points)
    except RecordError as error:
        raise blame(source, error) from None
    if as_json:
        print_json({"game": number, "game_count": len(records), **review_json(reviewed)})
    else:
        which = f"Game {number} of {len(records)}: " if len(records) > 1 else ""
        say_review(reviewed, names_in(record), which, every_move=every_move)
