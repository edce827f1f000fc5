"""What a director's change adds to a club's log. Each returns None if it changes nothing."""

from pegboard.server.clubs.club import Club, changed, rename
from pegboard.server.clubs.identify import Doubt, Wanted, new_member
from pegboard.server.clubs.log_pb2 import ClubEntry, Member
from pegboard.server.clubs.numbers import typed_number
from pegboard.server.common.errors import bad_request
from pegboard.server.common.language import tr
from pegboard.server.players.names import tidy_name
from pegboard.server.players.player import Player
from pegboard.v1 import club_service_pb2 as pb


def add(club: Club, request: pb.AddMember) -> ClubEntry:
    name, number = tidy_name(request.name), typed_number(request.member_number)
    if (namesakes := club.people.called(name)) and not request.is_namesake:
        question = tr("{name} is in the club already. Is this another person?", name=name)
        raise Doubt(Wanted(name, number), namesakes, question).refusal()
    member = new_member(name, number, status_name(request.status))
    _check_number_is_free(club, member)
    return ClubEntry(members=[member])


def edit(club: Club, request: pb.EditMember) -> ClubEntry | None:
    member = changed(before := _unmerged(club, request.member_id))
    if request.HasField("name"):
        rename(member, tidy_name(request.name))
    if request.HasField("member_number"):
        member.number = typed_number(request.member_number)
        _check_number_is_free(club, member)
    member.status = status_name(request.status) or member.status
    member.is_confirmed |= request.is_distinct
    return None if member == before else ClubEntry(members=[member])


def merge(club: Club, request: pb.MergeMembers) -> ClubEntry | None:
    member = changed(club.member(request.member_id))
    if member.merged_into == request.into_id:
        return None
    if request.into_id:
        kept = _unmerged(club, request.into_id)
        if _unmerged(club, member.id) is kept:
            raise bad_request("into_id", tr("Choose two different members to merge."))
        if member.is_bot != kept.is_bot:
            raise bad_request("into_id", tr("A bot and a person cannot be merged."))
    member.merged_into, member.is_confirmed = request.into_id, True
    return ClubEntry(members=[member])


def set_director(club: Club, player: Player, *, is_director: bool) -> ClubEntry | None:
    if is_director == (player.id in club.directors):
        return None
    if player.is_house:
        raise bad_request("player_name", tr("A house bot cannot direct."))
    if player.id == club.id:
        raise bad_request("player_name", tr("A club's organiser stays one of its directors."))
    return (
        ClubEntry(director_added=player.id)
        if is_director
        else ClubEntry(director_removed=player.id)
    )


def status_name(status: pb.MemberStatus.ValueType) -> str:
    """As it is stored, or "" if none is given."""
    if status not in pb.MemberStatus.values():
        raise bad_request("status", tr("That status is not known here."))
    return pb.MemberStatus.Name(status).removeprefix("MEMBER_STATUS_") if status else ""


def _unmerged(club: Club, member_id: str) -> Member:
    if (member := club.member(member_id)).merged_into:
        kept = club.people.by_player[member_id]
        raise bad_request(
            "member_id",
            tr("{name} has been merged into {other_name}.", name=member.name, other_name=kept.name),
        )
    return member


def _check_number_is_free(club: Club, member: Member) -> None:
    holder = club.people.by_number.get(member.number)
    if holder and holder.id != member.id:
        sentence = tr(
            "{name} has the member number {number}.", name=holder.name, number=member.number
        )
        raise bad_request("member_number", sentence)
