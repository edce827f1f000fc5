"""The RPCs of club_service.proto."""

from functools import partial

from pegboard.server.clubs import commands
from pegboard.server.clubs.club import Club, People
from pegboard.server.clubs.clubs import Clubs, Decide
from pegboard.server.clubs.identify import MOST_COMPARISONS, may_be
from pegboard.server.clubs.log_pb2 import ClubEntry, Member
from pegboard.server.common.errors import bad_request, check_length
from pegboard.server.common.ids import LONGEST_REQUEST_ID
from pegboard.server.common.language import tr
from pegboard.server.common.rpc import signed_in
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import tidy_name
from pegboard.server.players.player import Player
from pegboard.v1 import club_service_pb2 as pb


class ClubService:
    descriptor = pb.DESCRIPTOR.services_by_name["ClubService"]

    def __init__(self, clubs: Clubs, accounts: Accounts) -> None:
        self._clubs = clubs
        self._accounts = accounts

    @signed_in
    async def list_clubs(self, caller: Player, _: pb.ListClubsRequest) -> pb.ListClubsResponse:
        clubs = await self._clubs.directed_by(caller)
        return pb.ListClubsResponse(clubs=[await self._without_members(club) for club in clubs])

    @signed_in
    async def get_club(self, caller: Player, request: pb.GetClubRequest) -> pb.GetClubResponse:
        club = await self._clubs.as_director(caller, request.club_id)
        return pb.GetClubResponse(club=await self._message(club))

    @signed_in
    async def change_club(
        self, caller: Player, request: pb.ChangeClubRequest
    ) -> pb.ChangeClubResponse:
        club = await self._clubs.as_director(caller, request.club_id)
        request_id = check_length("request_id", request.request_id, LONGEST_REQUEST_ID)
        if request.HasField("set_director"):
            change = request.set_director
            player = await self._accounts.by_name(change.player_name)
            club = await self._clubs.set_director(club.id, player, is_director=change.is_director)
        else:
            club = await self._clubs.direct(club.id, _decision(request), request_id)
        return pb.ChangeClubResponse(club=await self._message(club))

    async def _without_members(self, club: Club) -> pb.Club:
        directors = [player.message() for player in await self._clubs.directors(club)]
        return pb.Club(
            id=club.id, name=club.name, directors=directors, member_count=len(club.people.all)
        )

    async def _message(self, club: Club) -> pb.Club:
        message, people = await self._without_members(club), club.people
        listed = [each for each in people.all if not people.is_unconfirmed(each)]
        can_compare = len(listed) * (len(people.all) - len(listed)) <= MOST_COMPARISONS
        for member in club.members.values():
            message.members.append(member_message(people, member))
            if can_compare and not member.merged_into and people.is_unconfirmed(member):
                alike = [other.id for other in listed if may_be(member.name, other.name)]
                message.members[-1].may_be.extend(alike)
        return message


def member_message(people: People, member: Member) -> pb.Member:
    return pb.Member(
        id=member.id,
        name=member.name,
        label=member.name if member.merged_into else people.label(member),
        member_number=member.number if member.merged_into else people.number_of(member),
        status=pb.MemberStatus.Value(f"MEMBER_STATUS_{member.status}"),
        signed_up=member.signed_up,
        merged_into=member.merged_into,
    )


def _decision(request: pb.ChangeClubRequest) -> Decide:
    match request.WhichOneof("change"):
        case "name":
            name = tidy_name(request.name)
            return lambda club: None if club.name == name else ClubEntry(name=name)
        case "add_member":
            return partial(commands.add, request=request.add_member)
        case "edit_member":
            return partial(commands.edit, request=request.edit_member)
        case "merge_members":
            return partial(commands.merge, request=request.merge_members)
    raise bad_request("change", tr("The change is missing, or of a kind not known here."))
