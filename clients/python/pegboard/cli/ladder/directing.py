"""The commands of a director."""

import re
import sys
from pathlib import Path
from typing import Annotated

import typer

from pegboard.arena import ArenaError
from pegboard.arena.contest import cores
from pegboard.arena.ladder.runner import Runner
from pegboard.cli.arena.sandbox import Shared, Trust, Wrapper, sandbox_of
from pegboard.cli.errors import Mistake
from pegboard.cli.ladder.context import LadderContext
from pegboard.cli.ladder.last_server import remember_server
from pegboard.cli.ladder.showing import STAGES, as_json, show_standings
from pegboard.cli.output import print_json, say, say_unbroken
from pegboard.cli.tournament.clubs import club_called
from pegboard.cli.tournament.settings import with_time_zone
from pegboard.v1 import ladder_service_pb2 as pb

Deadline = Annotated[
    str | None,
    typer.Option(
        metavar="TIME",
        help='When submissions close, such as "2027-05-28 18:00". Give "" for no deadline.',
    ),
]
Daily = Annotated[
    int,
    typer.Option(
        max=10**6,
        min=0,
        metavar="N",
        help="How often each entrant may submit in 24 hours. By default 10.",
        show_default=False,
    ),
]
MoveTime = Annotated[
    float,
    typer.Option(
        metavar="SECONDS", help="The time allowed for each move. By default 1.", show_default=False
    ),
]
Precision = Annotated[
    int,
    typer.Option(
        max=10**6,
        min=0,
        metavar="ELO",
        help="Bots closer than this many rating points may stay in either order. By default 15.",
        show_default=False,
    ),
]
Who = Annotated[str, typer.Argument(metavar="NAME", help="The player's full name.")]
Undo = Annotated[bool, typer.Option("--undo", help="Undo this for that player.")]


async def create(
    context: LadderContext,
    called: Annotated[str, typer.Argument(metavar="NAME", help="A name for the ladder.")],
    club: Annotated[
        str, typer.Option(metavar="NAME", help="Let only this club's members join.")
    ] = "",
    deadline: Deadline = None,
    submissions_a_day: Daily = 0,
    move_time: MoveTime = 0,
    precision: Precision = 0,
) -> None:
    """Make a ladder, and get its entry code."""
    settings = pb.LadderSettings(name=called)
    _change(settings, deadline, submissions_a_day, move_time, precision)
    await context.sign_in()
    if club:
        settings.club_id = club_called(await context.client.clubs.all(), club).id
    ladder = await context.client.ladders.create(settings)
    remember_server(context.server)
    if context.as_json:
        print_json(as_json(ladder))
        return
    about, code = await context.client.get_server(), ladder.entry_code or ladder.id
    page = about.public_url or about.local_url
    say(f"{ladder.settings.name} is open. Entrants join with:", "bold")
    if page:
        say_unbroken(f"  {page}/#/ladder/{code}")
    say_unbroken(f"  pegboard ladder join {code} --server {page or context.server}")
    say("Its games are played while this runs:\n  pegboard ladder run")


async def set_(
    context: LadderContext,
    called: Annotated[
        str, typer.Option("--title", metavar="NAME", help="A new name for the ladder.")
    ] = "",
    deadline: Deadline = None,
    submissions_a_day: Daily = 0,
    move_time: MoveTime = 0,
    precision: Precision = 0,
) -> None:
    """Change a ladder's settings. A later deadline opens it again."""
    ladder = await context.directed_ladder()
    ladder.settings.name = called or ladder.settings.name
    _change(ladder.settings, deadline, submissions_a_day, move_time, precision)
    _show(context, await context.client.ladders.change(ladder.id, settings=ladder.settings))


async def run(
    context: LadderContext,
    jobs: Annotated[
        int,
        typer.Option(
            min=0,
            max=256,
            help="How many processor cores to use. By default, all.",
            show_default=False,
        ),
    ] = 0,
    until_settled: Annotated[
        bool,
        typer.Option(
            "--until-settled",
            help="Stop when the order is settled, without waiting for new submissions.",
        ),
    ] = False,
    records: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Add the record of every game to this file."),
    ] = None,
    wrapper: Wrapper = "",
    shared: Shared = None,
    trust: Trust = False,
) -> None:
    """Play the ladder's games in a sandbox. You can run this on several machines at once."""

    def note(batch: pb.LadderBatch, report: pb.ReportBatchRequest) -> None:
        (one, other), (first, second) = batch.names, report.sides
        if context.as_json:
            print_json(as_json(batch) | {"wins": [first.wins, second.wins]})
        elif batch.is_trial and first.fault:
            say(f"{one} failed its trial. {first.fault.splitlines()[0]}")
        elif batch.is_trial:
            say(f"{one} works.")
        else:
            say(f"{one} {first.wins} - {second.wins} {other}")
        sys.stdout.flush()

    ladder = await context.directed_ladder()
    sandbox = None if trust else sandbox_of(wrapper, shared)
    runner = Runner(context.client, ladder.id, sandbox, note, records)
    if not context.as_json:
        say(f"Running {ladder.settings.name}. Ctrl-C stops this, and loses nothing.", "dim")
    try:
        stage = await runner.run(jobs or cores(), until_settled=until_settled)
    except (ArenaError, OSError) as error:
        raise Mistake(str(error)) from None
    if not context.as_json:
        say(STAGES[stage])


async def freeze(context: LadderContext) -> None:
    """Close the ladder to submissions. Runners then play the final games."""
    _show(
        context,
        await context.client.ladders.change((await context.directed_ladder()).id, freeze=True),
    )


async def export(
    context: LadderContext, file: Annotated[Path, typer.Argument(help="A .csv file to write.")]
) -> None:
    """Save each entrant's rank and rating, for grading."""
    ladder = await context.directed_ladder()
    text = await context.client.ladders.export(ladder.id)
    try:
        with file.open("xb") as opened:
            opened.write(text.encode())
    except OSError as error:
        raise Mistake(f"{file} cannot be written: {error.strerror}.") from None
    is_final = ladder.stage == pb.LADDER_STAGE_FINISHED
    if context.as_json:
        print_json({"file": str(file), "is_final": is_final})
    else:
        caution = "" if is_final else " The ladder is not finished, so the marks may change."
        say(f"Saved {file}.{caution}")


async def remove(context: LadderContext, who: Who, undo: Undo = False) -> None:
    """Remove an entrant from the standings. Their versions are kept."""
    ladder = await context.directed_ladder()
    change = {"restore_entrant" if undo else "remove_entrant": who}
    _show(context, await context.client.ladders.change(ladder.id, **change))


async def hand_over(
    context: LadderContext,
    old: Annotated[str, typer.Option("--from", metavar="NAME", help="Their old name, in full.")],
    new: Annotated[
        str, typer.Option("--to", metavar="NAME", help="The name under which they joined again.")
    ],
) -> None:
    """Give an entrant's versions and rating to their new account, if they lost the old one.

    `pegboard ladder remove --undo`, with the old name, undoes it.
    """
    ladder = await context.directed_ladder()
    names = pb.LadderHandOver(old_name=old, new_name=new)
    _show(context, await context.client.ladders.change(ladder.id, hand_over=names))


async def director(context: LadderContext, who: Who, undo: Undo = False) -> None:
    """Let another player direct the ladder, run its games and read its code."""
    change = {"remove_director" if undo else "add_director": who}
    ladder = await context.client.ladders.change((await context.directed_ladder()).id, **change)
    if context.as_json:
        print_json(as_json(ladder))
    else:
        say(f"Directed by {', '.join(each.name for each in ladder.directors)}.")


async def delete(context: LadderContext) -> None:
    """Erase a ladder and all its submissions, for good. It must be named with --ladder."""
    if not context.named:
        raise Mistake("This cannot be undone, so name the ladder with --ladder.")
    ladder = await context.directed_ladder()
    await context.client.ladders.change(ladder.id, delete=True)
    if context.as_json:
        print_json({"deleted": ladder.id})
    else:
        say(f"{ladder.settings.name} is deleted.")


def _change(
    settings: pb.LadderSettings, deadline: str | None, daily: int, move_time: float, precision: int
) -> None:
    settings.MergeFrom(
        pb.LadderSettings(submissions_a_day=daily, move_seconds=move_time, precision=precision)
    )
    if deadline and re.fullmatch(
        r"\d{4}-\d\d-\d\d", deadline
    ):  # a day alone includes all of that day
        deadline = f"{deadline} 23:59:59"
    if deadline and deadline.strip():
        settings.deadline.FromJsonString(with_time_zone(deadline))
    elif deadline is not None:
        settings.ClearField("deadline")


def _show(context: LadderContext, ladder: pb.Ladder) -> None:
    if context.as_json:
        print_json(as_json(ladder))
    else:
        show_standings(ladder)
