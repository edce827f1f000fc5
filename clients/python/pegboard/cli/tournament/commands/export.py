"""`pegboard tournament export`"""

import os
import sys
from pathlib import Path, PureWindowsPath
from typing import Annotated, Literal

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.output import print_json, say, say_unbroken
from pegboard.cli.tournament.context import TournamentContext
from pegboard.v1 import tournament_service_pb2 as pb

_CSV = "If your spreadsheet shows it all in one column, use `pegboard tournament export workbook`."
_KINDS = {
    "workbook": (pb.EXPORT_KIND_WORKBOOK, "Any spreadsheet opens it."),
    "standings": (pb.EXPORT_KIND_STANDINGS, _CSV),
    "results": (pb.EXPORT_KIND_RESULTS, _CSV),
    "season": (pb.EXPORT_KIND_SEASON, _CSV),
    "places": (pb.EXPORT_KIND_PLACES, _CSV),
    "scorecards": (pb.EXPORT_KIND_SCORECARDS, "Open it in a browser, and print it."),
    "json": (pb.EXPORT_KIND_JSON, "It has every entrant, pairing and result."),
    "records": (pb.EXPORT_KIND_RECORDS, "`pegboard replay FILE` tells its games again."),
    "codes": (pb.EXPORT_KIND_CODE_SHEET, "Open it in a browser, print it and cut it up."),
}


async def export(
    context: TournamentContext,
    what: Annotated[
        Literal[
            "workbook",
            "standings",
            "results",
            "season",
            "json",
            "records",
            "codes",
            "places",
            "scorecards",
        ],
        typer.Argument(),
    ] = "standings",
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="FILE", help="The file to write. Use - for standard output."
        ),
    ] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Overwrite the file if it exists.")
    ] = False,
) -> None:
    """Save results as a spreadsheet or JSON, game records, or slips and cards to print."""
    if output == "-" and context.as_json:
        raise Mistake("The file and the JSON cannot share the output. Name a file for --output.")
    (kind, hint), is_secret = _KINDS[what], what == "codes"
    await (context.look_as_director() if is_secret else context.look())
    page_url = context.about.public_url or context.about.local_url
    file = await context.client.tournaments.export(context.id, kind, page_url=page_url)
    if not file.data:
        raise Mistake("No game has been played online, so there are no records.")
    if output == "-":
        sys.stdout.buffer.write(file.data)
        return

    offered = PureWindowsPath(file.file_name).name  # the server may not choose the folder
    path = _save(Path(output), offered, file.data, replace=replace, is_secret=is_secret)
    if context.as_json:
        print_json({"file": str(path), "bytes": len(file.data)})
    else:
        say_unbroken(f"Saved {path}", "bold")
        say(hint)


def _save(path: Path, offered: str, data: bytes, *, replace: bool, is_secret: bool) -> Path:
    def opener(name: str, flags: int) -> int:
        return os.open(name, flags, 0o600 if is_secret else 0o666)

    path = path / offered if path.is_dir() else path
    try:
        with open(path, "wb" if replace else "xb", opener=opener) as file:
            file.write(data)
    except FileExistsError:
        raise Mistake(f"{path} exists already. Add --replace, or -o and another name.") from None
    return path
