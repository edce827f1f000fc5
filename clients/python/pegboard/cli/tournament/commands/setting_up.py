"""Commands that make, find and describe tournaments."""

from datetime import UTC, datetime
from typing import Annotated

import typer

from pegboard.cli.connecting import recall, recall_if_private, sign_in
from pegboard.cli.output import plain, print_json, say, say_unbroken, table
from pegboard.cli.paging import first
from pegboard.cli.tournament import reports
from pegboard.cli.tournament.clubs import WhichClub, find_club
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.settings import (
    Changes,
    File,
    Preset,
    read_changes,
    read_file,
    settings_json,
    settings_toml,
    with_time_zone,
)
from pegboard.cli.tournament.showing import counted
from pegboard.v1 import tournament_pb2 as pb


async def create(
    context: TournamentContext,
    title: Annotated[
        str, typer.Argument(metavar="TITLE", help='Its name, such as "Tuesday night".')
    ] = "",
    preset: Preset = "",
    with_cards: Annotated[
        bool, typer.Option("--over-the-board", help="Play with real cards.")
    ] = False,
    season: Annotated[
        str, typer.Option(metavar="NAME", help="Add its standings to the season with this name.")
    ] = "",
    start: Annotated[
        str,
        typer.Option(
            metavar="TIME",
            help='Start automatically at this local time, such as "2027-01-05 19:00".',
        ),
    ] = "",
    club: WhichClub = "",
    file: File = None,
    changes: Changes = None,
) -> None:
    """Make a tournament, which you direct. It becomes the current one."""
    given, toml = read_changes(changes), read_file(file)
    given.MergeFrom(
        pb.TournamentSettings(
            name=title or None,
            season=season or None,
            over_the_board=with_cards or None,
            start_time=with_time_zone(start) or None,
        )
    )
    organiser = context.name or context.memory.organiser or None
    me = await sign_in(context.client, context.server, organiser)
    club_id = (await find_club(context, club)).id
    context.state = await context.client.tournaments.create(
        preset, given, toml=toml, club_id=club_id
    )
    context.make_current(organiser=me.name)
    sentence = f"Created {context.title}, directed by {me.name}."
    context.tell(sentence, _about(context), entry_code=context.state.entry_code)


async def consolation(context: TournamentContext) -> None:
    """Make an event for those who missed the playoff. It becomes the current one."""
    await context.look_as_director()
    context.state = await context.client.tournaments.create_consolation(context.id)
    context.make_current()
    context.tell(f"{context.title} is now the current tournament.", _about(context))


async def use(
    context: TournamentContext,
    which: Annotated[str, typer.Argument(metavar="ID", help="Its id or entry code.")],
) -> None:
    """Make a tournament the current one, by its id or entry code."""
    context.named = which
    await context.look()
    context.make_current()
    context.tell(f"{context.title} is now the current tournament.")


async def list_(
    context: TournamentContext,
    mine: Annotated[
        bool, typer.Option("--mine", help="List only those that you direct or have entered.")
    ] = False,
    limit: Annotated[
        int, typer.Option(min=1, metavar="N", help="Show at most this many players.")
    ] = 20,
) -> None:
    """List the server's tournaments, the newest first."""
    await recall_if_private(context.client, context.server)
    is_stranger = mine and not await recall(context.client, context.server, context.name)
    found = [] if is_stranger else await first(limit, context.client.tournaments.all(mine=mine))
    if context.as_json:
        print_json({"tournaments": [reports.tournament_json(each) for each in found]})
        return
    if not found:
        say("There are none. `pegboard tournament create` makes one.")
        return
    listing = table("", "Id", "Created", "Name", "Entrants", "Stage", right=("Entrants",))
    listing.columns[1].no_wrap = True  # an id is for copying
    current = context.memory.tournament
    for each in found:
        stage = {pb.TOURNAMENT_STAGE_REGISTRATION: "to start", pb.TOURNAMENT_STAGE_FINISHED: "over"}
        listing.add_row(
            "*" * (each.id == current),
            plain(each.id),
            f"{each.create_time.ToDatetime(UTC).astimezone():%Y-%m-%d}",
            plain(each.settings.name),
            str(each.entrant_count),
            stage.get(each.stage, f"round {each.round}"),
        )
    say(listing)
    if any(each.id == current for each in found):
        say("\n* is the current one. `pegboard tournament use ID` chooses another.")
    else:
        say("\n`pegboard tournament use ID` chooses one.")


async def show(context: TournamentContext) -> None:
    """Say how the tournament stands, who is in it, and what to do next."""
    state = await context.look()
    if context.as_json:
        about = {"tournament": reports.tournament_json(state.tournament)}
        entrants = [reports.entrant_json(each) for each in state.entrants]
        print_json({**about, "entry_code": state.entry_code or None, "entrants": entrants})
        return
    directors = ", ".join(each.name for each in state.tournament.directors)
    say(f"{context.title} ({context.id}), directed by {directors}", "bold underline")
    for sentence in _about(context):
        say_unbroken(sentence)
    listing = table("Name", "Member number" * state.you_direct, "")
    for each in state.entrants:
        remark = (
            "left"
            if each.withdrawn
            else "anchor" * each.is_anchor or "over the board" * each.over_the_board
        )
        listing.add_row(plain(each.name), plain(each.member_number), remark)
    if state.entrants:
        say()
        say(listing)
    context.advise()


async def settings(
    context: TournamentContext,
    changes: Annotated[
        list[str] | None,
        typer.Argument(metavar="SETTING=VALUE", help="The settings to change, such as rounds=7."),
    ] = None,
) -> None:
    """Change settings, or with no change, print them all as a TOML file."""
    if changes:
        given = read_changes(changes)
        await context.look_as_director()
        now = settings_json((await context.direct(given)).state.tournament.settings)
        listed = ", ".join(f"{field.name} is {now[field.name]}" for field, _ in given.ListFields())
        context.tell(
            f"Now {listed.replace(' is True', ' is true').replace(' is False', ' is false')}."
        )
    elif context.as_json:
        print_json(settings_json((await context.look()).tournament.settings))
    else:
        say_unbroken("\n".join(settings_toml((await context.look()).tournament.settings)))


def _about(context: TournamentContext) -> list[str]:
    settings, code = context.state.tournament.settings, context.state.entry_code
    rounds = counted(settings.rounds, "round")
    how = {
        pb.FORMAT_QUALIFYING: f"{rounds} of qualifying",
        pb.FORMAT_SWISS: f"A Swiss of {rounds}",
        pb.FORMAT_ROUND_ROBIN: "A round robin",
        pb.FORMAT_ROTATION: f"{rounds} in a fixed rotation",
        pb.FORMAT_DOUBLE_ELIMINATION: f"A double elimination, best of {settings.best_of}",
    }.get(settings.format, f"A knockout, best of {settings.best_of}")
    if settings.games_per_pairing > 1 and settings.format != pb.FORMAT_KNOCKOUT:
        how += f", {settings.games_per_pairing} games a pairing"
    how += ", then a playoff" * settings.playoff
    about = [f"{how}, played {'with real cards' if settings.over_the_board else 'online'}."]
    if settings.start_time and not context.state.rounds:
        starts = datetime.fromisoformat(settings.start_time).astimezone()
        about.append(f"It starts by itself on {starts:%A %d %B %Y at %H:%M %Z}.")
    if consolation := context.state.tournament.consolation_id:
        about.append(f"For its consolation: pegboard tournament use {consolation}")
    if main_event := context.state.tournament.main_event_id:
        about.append(f"For its main event: pegboard tournament use {main_event}")
    if code and settings.entry != pb.ENTRY_ROSTER:
        words = f"bot FILE --tournament {code}" if settings.for_bots else f"join {code}"
        about.append(f"The entry code is {code}, for: {context.typed(words)}")
    return about
