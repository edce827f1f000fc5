"""A club: an organiser's players, who are the same people from week to week."""

from pegboard.client.connection import Connection, new_request_id
from pegboard.v1 import club_service_pb2 as pb
from pegboard.v1.club_service_pb2_grpc import ClubServiceStub

Change = pb.AddMember | pb.EditMember | pb.MergeMembers | pb.SetClubDirector
_CHANGES = {f.message_type: f.name for f in pb.ChangeClubRequest.DESCRIPTOR.fields}


class Clubs:
    """`Client.clubs`. A `club_id` is by default that of your own club."""

    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self._stub = ClubServiceStub(connection.channel)

    async def all(self) -> list[pb.Club]:
        """Those that you direct, without their members."""
        return list((await self._call(self._stub.ListClubs, pb.ListClubsRequest())).clubs)

    async def get(self, club_id: str = "") -> pb.Club:
        return (await self._call(self._stub.GetClub, pb.GetClubRequest(club_id=club_id))).club

    async def rename(self, name: str, club_id: str = "") -> pb.Club:
        request = pb.ChangeClubRequest(club_id=club_id, name=name)
        return (await self._call(self._stub.ChangeClub, request)).club

    async def change(self, change: Change, club_id: str = "") -> pb.Club:
        request = pb.ChangeClubRequest(request_id=new_request_id(), club_id=club_id)
        getattr(request, _CHANGES[change.DESCRIPTOR]).CopyFrom(change)
        return (await self._call(self._stub.ChangeClub, request)).club
