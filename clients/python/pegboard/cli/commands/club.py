"""`pegboard club`"""

from typing import Annotated, Literal

import typer

from pegboard.cli.connecting import sign_in
from pegboard.cli.errors import Mistake
from pegboard.cli.output import plain, print_json, say, table
from pegboard.cli.shared_options import Work, with_shared_options
from pegboard.cli.tournament.clubs import (
    WhichClub,
    find_club,
    find_member,
    people,
    status_word,
    title,
)
from pegboard.cli.tournament.context import TournamentContext
from pegboard.cli.tournament.shared_options import run_in_tournament
from pegboard.client import ServerError
from pegboard.client.clubs import Change
from pegboard.v1 import club_service_pb2 as pb

Status = Literal["member", "visitor", "guest", "former"]
Who = Annotated[
    str, typer.Argument(metavar="NAME", help="Their name, or a part of it that fits nobody else.")
]


async def members(context: TournamentContext, which: WhichClub = "") -> None:
    """List the club's members, visitors and guests."""
    found = await _open(context, which)
    if context.as_json:
        print_json(_club_json(found))
        return
    directors = ", ".join(each.name for each in found.directors)
    say(f"{title(found)}, directed by {directors}", "bold underline")
    labels = {each.id: each.label for each in found.members}
    listing = table("Name", "Member number", "Status", "")
    for each in sorted(people(found), key=lambda member: member.label.casefold()):
        remarks = ["joined by phone"] * each.signed_up + [
            f"may be {labels[id_]}" for id_ in each.may_be
        ]
        remarks += [f"also {other.name}" for other in found.members if other.merged_into == each.id]
        listing.add_row(
            plain(each.label),
            plain(each.member_number),
            status_word(each),
            plain(", ".join(remarks)),
        )
    say(
        listing
        if found.members
        else "Nobody yet. Whoever enters one of its tournaments is listed here."
    )


async def list_(context: TournamentContext) -> None:
    """List the clubs that you direct."""
    await _sign_in(context)
    clubs = await context.client.clubs.all()
    if context.as_json:
        print_json({"clubs": [_club_json(each) for each in clubs]})
        return
    listing = table("Club", "People", right=("People",))
    for each in clubs:
        listing.add_row(plain(title(each)), str(each.member_count))
    say(listing)


async def add(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="Their full name.")],
    member_number: Annotated[str, typer.Option(metavar="NUMBER", help="Their member number.")] = "",
    status: Annotated[Status, typer.Option(help="What they are to the club.")] = "member",
    is_namesake: Annotated[
        bool, typer.Option("--namesake", help="Add them although another member has the same name.")
    ] = False,
    which: WhichClub = "",
) -> None:
    """Add somebody, without entering them in a tournament."""
    found = await _open(context, which)
    change = pb.AddMember(
        name=who, member_number=member_number, status=_status(status), is_namesake=is_namesake
    )
    try:
        await _change(context, found, change, f"Added {who}.")
    except ServerError as error:
        if error.reason != "MEMBER_IN_DOUBT":
            raise
        change.is_namesake = await context.ask(str(error), "add --namesake")
        if change.is_namesake:
            await _change(context, found, change, f"Added {who}.")


async def edit(
    context: TournamentContext,
    who: Who,
    rename: Annotated[str | None, typer.Option(metavar="NAME", help="Their new name.")] = None,
    member_number: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="Their member number.")
    ] = None,
    status: Annotated[Status | None, typer.Option(help="What they are to the club.")] = None,
    is_distinct: Annotated[
        bool,
        typer.Option(
            "--distinct", help="Confirm that they are not the member who has a similar name."
        ),
    ] = False,
    which: WhichClub = "",
) -> None:
    """Rename somebody, change their number, or mark them as member, visitor, guest or former."""
    if (rename, member_number, status, is_distinct) == (None, None, None, False):
        raise Mistake("Say what to change: --rename, --member-number, --status or --distinct.")
    found = await _open(context, which)
    member = find_member(people(found), who)
    change = pb.EditMember(
        member_id=member.id,
        name=rename,
        member_number=member_number,
        status=_status(status) if status else None,
        is_distinct=is_distinct,
    )
    await _change(context, found, change, f"Changed {member.label}.")


async def merge(
    context: TournamentContext,
    who: Who,
    into: Annotated[str, typer.Option(metavar="NAME", help="The member whose name is kept.")],
    which: WhichClub = "",
) -> None:
    """Merge two members who are the same person. This corrects past seasons too."""
    found = await _open(context, which)
    member, kept = find_member(people(found), who), find_member(people(found), into)
    sentence = f"{member.label} is now {kept.label}. `pegboard club unmerge` undoes it."
    await _change(context, found, pb.MergeMembers(member_id=member.id, into_id=kept.id), sentence)


async def unmerge(context: TournamentContext, who: Who, which: WhichClub = "") -> None:
    """Undo a merge. Give the name that was merged into another."""
    found = await _open(context, which)
    member = find_member([each for each in found.members if each.merged_into], who)
    await _change(
        context,
        found,
        pb.MergeMembers(member_id=member.id),
        f"{member.name} is their own person again.",
    )


async def director(
    context: TournamentContext,
    who: Annotated[str, typer.Argument(metavar="NAME", help="A player's name, in full.")],
    remove: Annotated[bool, typer.Option("--remove", help="Remove them as a director.")] = False,
    which: WhichClub = "",
) -> None:
    """Share the club with another director, or remove one."""
    change = pb.SetClubDirector(player_name=who, is_director=not remove)
    sentence = f"{who} {'no longer directs' if remove else 'now directs'} the club."
    await _change(context, await _open(context, which), change, sentence)


async def rename(
    context: TournamentContext,
    new: Annotated[str, typer.Argument(metavar="TITLE", help="The club's new name.")],
    which: WhichClub = "",
) -> None:
    """Give the club itself a name."""
    renamed = await context.client.clubs.rename(new, (await _open(context, which)).id)
    _report(context, renamed, f"The club is now {renamed.name}.")


async def _sign_in(context: TournamentContext) -> None:
    await sign_in(context.client, context.server, context.name or context.memory.organiser or None)


async def _open(context: TournamentContext, which: str) -> pb.Club:
    await _sign_in(context)
    return await context.client.clubs.get((await find_club(context, which)).id)


async def _change(
    context: TournamentContext, found: pb.Club, change: Change, sentence: str
) -> None:
    _report(context, await context.client.clubs.change(change, found.id), sentence)


def _report(context: TournamentContext, found: pb.Club, sentence: str) -> None:
    if context.as_json:
        print_json({"message": sentence, **_club_json(found)})
    else:
        say(sentence, "bold")


def _status(word: str) -> pb.MemberStatus.ValueType:
    return pb.MemberStatus.Value(f"MEMBER_STATUS_{word.upper()}")


def _club_json(found: pb.Club) -> dict[str, object]:
    return {
        "id": found.id,
        "name": title(found),
        "directors": [each.name for each in found.directors],
        "member_count": found.member_count,
        "members": [
            {
                "id": each.id,
                "name": each.label,
                "member_number": each.member_number or None,
                "status": status_word(each),
                "joined_by_phone": each.signed_up,
            }
            for each in people(found)
        ],
    }


club = typer.Typer(help="List and change your club's members.", no_args_is_help=True)
_COMMANDS: list[Work] = [
    members,
    add,
    edit,
    merge,
    unmerge,
    director,
    rename,
    list_,
]
for work in _COMMANDS:
    command = with_shared_options(work, run_in_tournament, without=("tournament", "yes"))
    club.command(work.__name__.rstrip("_"))(command)
