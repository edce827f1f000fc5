"""`pegboard tournament import`"""

from pathlib import Path
from typing import Annotated, Any

import typer

from pegboard.cli.errors import Mistake
from pegboard.cli.output import plain, print_json, say, table
from pegboard.cli.tournament.clubs import find_member, people
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.settings import read_file
from pegboard.cli.tournament.showing import counted, names_of
from pegboard.v1 import roster_pb2 as pb

Encoding = Annotated[
    str,
    typer.Option(
        metavar="NAME", help="The encoding of a CSV file that is not UTF-8, such as windows-1250."
    ),
]
Sheet = Annotated[
    str, typer.Option(metavar="NAME", help="The name of the workbook's sheet to read.")
]
Same = Annotated[
    list[str] | None,
    typer.Option(
        metavar="NAME[=MEMBER]",
        help="Answer that this name is an existing member. If several fit, give NAME=MEMBER.",
    ),
]
Different = Annotated[
    list[str] | None, typer.Option(metavar="NAME", help="Answer that this name is a new person.")
]

_MOST_NAMED = 40
_COLUMNS = {
    name.removeprefix("ROSTER_COLUMN_").lower().replace("_", "-"): value
    for name, value in pb.RosterColumn.items()
    if value
}


async def import_(
    context: TournamentContext,
    roster: Annotated[Path, typer.Argument(help="A CSV, .xlsx, .xls or .ods file.")],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Show what was read, and enter nobody.")
    ] = False,
    encoding: Encoding = "",
    sheet: Sheet = "",
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="N=WHAT", help=f"What column N holds: {', '.join(_COLUMNS)}."),
    ] = None,
    skip: Annotated[
        list[int] | None,
        typer.Option(metavar="LINE", min=1, max=2**30, help="Leave this line out."),
    ] = None,
    keep: Annotated[
        list[int] | None,
        typer.Option(
            metavar="LINE",
            min=1,
            max=2**30,
            help="Read this line as a player, even if it looks like a title or a date.",
        ),
    ] = None,
    same: Same = None,
    different: Different = None,
) -> None:
    """Enter everyone on a roster who is not in yet. If anything is in doubt, it asks."""
    data = read_file(roster)
    await context.look_as_director()
    answers: dict[str, Any] = {
        "file_name": plain(roster.name).plain,
        "encoding": encoding,
        "sheet": sheet,
        "columns": dict(map(_read_column, column or ())),
        "skip_lines": skip or [],
        "keep_lines": keep or [],
        "who_is": await given_answers(context, same, different),
    }
    call = context.client.tournaments.import_roster
    while True:
        preview = (await call(context.id, data, dry_run=True, **answers)).preview
        doubts = [line for line in preview.lines if line.question]
        if offered := [
            line
            for line in doubts
            if line.name_in_doubt in (same or ()) and len(line.candidates) == 1
        ]:
            answers["who_is"] |= {line.name_in_doubt: line.candidates[0].id for line in offered}
            same = None
        elif dry_run:
            _show(context, preview)
            return
        elif preview.question or (doubts and not context.can_ask):
            raise Mistake(_questions(answers["file_name"], preview))
        elif doubts:
            await _ask_about(context, doubts[0], answers)
        else:
            break
    response = await call(context.id, data, **answers)
    context.state = response.state
    names = names_of(context.state, response.entered)
    listed = f": {', '.join(names)}" if 0 < len(names) <= _MOST_NAMED else ""
    context.tell(f"Entered {counted(len(names), 'player')}{listed}.", response.notes, entered=names)


async def given_answers(
    context: TournamentContext, same: list[str] | None, different: list[str] | None
) -> dict[str, str]:
    answers = dict.fromkeys(different or (), "new")
    if named := [each.partition("=") for each in same or () if "=" in each]:
        members = people(await context.client.clubs.get(context.state.tournament.club_id))
        answers |= {name: find_member(members, member).id for name, _, member in named}
    return answers


async def _ask_about(
    context: TournamentContext, line: pb.RosterLine, answers: dict[str, Any]
) -> None:
    say(f"Line {line.line}: {line.question}", "yellow")
    if line.name_in_doubt and line.name_in_doubt not in answers["who_is"]:
        for member in line.candidates:
            number = f", member {member.member_number}" * bool(member.member_number)
            if await context.ask(f"Is it {member.label}{number}?", ""):
                answers["who_is"][line.name_in_doubt] = member.id
                return
        answers["who_is"][line.name_in_doubt] = "new"
    elif line.can_be_kept and await context.ask(f"Enter {line.name}?", ""):
        answers["keep_lines"].append(line.line)
    elif await context.ask("Leave this line out?", ""):
        answers["skip_lines"].append(line.line)
    else:
        raise Mistake("Nobody was entered. Correct the file, and import it again.")


def _read_column(typed: str) -> tuple[int, pb.RosterColumn.ValueType]:
    number, _, what = typed.strip().lower().partition("=")
    if not (number.isdecimal() and len(number) < 4 and what in _COLUMNS):
        raise Mistake(f"Give a column as 3=name. It can hold: {', '.join(_COLUMNS)}.")
    return int(number), _COLUMNS[what]


def _questions(file_name: str, preview: pb.RosterPreview) -> str:
    said = []
    if preview.question:
        said.append(f"{file_name}: {preview.question}")
        said += [f"    --encoding {each.encoding:<13} {each.sample}" for each in preview.encodings]
        if preview.sheets and not preview.sheet:
            said.append("    Add --sheet NAME.")
        elif preview.columns:
            cells = preview.lines[-1].cells
            said += [f"    --column {n}=name    {cell}" for n, cell in enumerate(cells, 1) if cell]
            said.append("    If the first line is headings that are not known here, add --skip 1.")
    for line in [line for line in preview.lines if line.question][:_MOST_NAMED]:
        name, flags = line.name_in_doubt, [f"--keep {line.line}"] * line.can_be_kept
        if name:
            flags = [f'--same "{name}={each.label}"' for each in line.candidates] + [
                f'--different "{name}"'
            ]
        said.append(f"{file_name}, line {line.line}: {line.question}")
        said.append(f"    Add {' or '.join([*flags, f'--skip {line.line}'])}.")
    return "\n".join([*said, "Nobody was entered."])


def _show(context: TournamentContext, preview: pb.RosterPreview) -> None:
    words = {value: word for word, value in _COLUMNS.items()}
    lines = [
        {
            "line": line.line,
            "name": " & ".join(filter(None, [line.name, line.partner])) or None,
            "member_number": line.member_number or None,
            "is": pb.RosterLineKind.Name(line.kind).removeprefix("ROSTER_LINE_KIND_").lower(),
            "question": line.question or None,
            "cells": list(line.cells),
        }
        for line in preview.lines
    ]
    if context.as_json:
        encodings = {each.encoding: each.sample for each in preview.encodings}
        columns = [words[each] for each in preview.columns]
        print_json(
            {
                "question": preview.question or None,
                "encodings": encodings,
                "columns": columns,
                "lines": lines,
            }
        )
        return
    if used := [
        f"{n}={words[each]}"
        for n, each in enumerate(preview.columns, 1)
        if words[each] != "ignored"
    ]:
        say(f"Columns: {', '.join(used)}", "bold")
    listing = table("Line", "Name", "Member number", "", right=("Line",))
    for line, shown in zip(preview.lines, lines, strict=True):
        name, kind = str(shown["name"] or ", ".join(line.cells)), str(shown["is"]).replace("_", " ")
        listing.add_row(str(line.line), plain(name), plain(line.member_number), kind)
    if lines:
        say(listing)
    say(_questions("The file", preview), "yellow")
