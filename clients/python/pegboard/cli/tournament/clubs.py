"""Which club is meant, and which of its members."""

from contextlib import suppress
from typing import Annotated

import typer

from pegboard.cli.names import Named, find_name
from pegboard.cli.tournament.context import TournamentContext
from pegboard.client import ServerError
from pegboard.v1 import club_service_pb2 as pb

WhichClub = Annotated[
    str,
    typer.Option(
        "--club",
        metavar="NAME",
        help="The club's name, or its organiser's. By default, the current tournament's "
        "club, or yours.",
    ),
]


async def find_club(context: TournamentContext, typed: str) -> pb.Club:
    """One that the user directs, without its members."""
    clubs = await context.client.clubs.all()
    if typed:
        return club_called(clubs, typed)
    if len(clubs) > 1 and context.memory.tournament:
        with suppress(ServerError):
            current = (await context.client.tournaments.get(context.memory.tournament)).tournament
            return next((club for club in clubs if club.id == current.club_id), clubs[0])
    return clubs[0]


def club_called(clubs: list[pb.Club], typed: str) -> pb.Club:
    names = [Named(title(club), club.id) for club in clubs]
    return clubs[find_name(names, typed, "club of yours", "pegboard club list")]


def title(club: pb.Club) -> str:
    return club.name or f"{club.directors[0].name}'s club"


def people(club: pb.Club) -> list[pb.Member]:
    return [member for member in club.members if not member.merged_into]


def find_member(members: list[pb.Member], typed: str) -> pb.Member:
    names = [Named(each.label, each.member_number) for each in members]
    return members[find_name(names, typed, "member", "pegboard club members")]


def status_word(member: pb.Member) -> str:
    return pb.MemberStatus.Name(member.status).removeprefix("MEMBER_STATUS_").lower()
