"""A club's state, and the log of which it is the fold."""

from collections import defaultdict
from functools import cached_property

from pegboard.server.clubs.kinds import CLUB
from pegboard.server.clubs.log_pb2 import ClubEntry, Member
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.language import tr
from pegboard.server.players.names import name_key
from pegboard.server.players.player import Player
from pegboard.server.store import Entry, new_entry
from pegboard.server.store.log import Log

MOST_MEMBERS = 10_000


class Club:
    def __init__(self, club_id: str) -> None:
        self.id = club_id
        self.name = ""
        self.directors = [club_id]
        self.members: dict[str, Member] = {}
        """By id, with those who have been merged into others."""
        self.requests: set[str] = set()

    def apply(self, entry: ClubEntry) -> None:
        vars(self).pop("people", None)
        self.requests.add(entry.request_id)
        self.members.update({member.id: member for member in entry.members})
        if entry.HasField("name"):
            self.name = entry.name
        if entry.director_added:
            self.directors.append(entry.director_added)
        if entry.director_removed:
            self.directors.remove(entry.director_removed)

    def may_direct(self, caller: Player) -> bool:
        return caller.is_operator or caller.id in self.directors

    def member(self, member_id: str) -> Member:
        if member_id not in self.members:
            raise Refusal(Reason.MEMBER_NOT_FOUND, tr("The club has no such member."))
        return self.members[member_id]

    @cached_property
    def people(self) -> "People":
        return People(self.members)


class People:
    """A club's members, with each merged group as one. It is made again after every change."""

    def __init__(self, members: dict[str, Member]) -> None:
        self.by_player: dict[str, Member] = {}
        self.groups: dict[str, list[Member]] = defaultdict(list)
        """By the id of the member who was kept."""
        self.by_number: dict[str, Member] = {}
        self._by_name: dict[str, dict[str, Member]] = defaultdict(dict)
        self._namesakes: dict[str, list[str]] = defaultdict(list)
        for member in members.values():
            kept = member
            while kept.merged_into:
                kept = members[kept.merged_into]
            self.by_player[member.id] = kept
            self.groups[kept.id].append(member)
            if member.number:
                self.by_number[member.number] = kept
            for name in (member.name, *member.other_names):
                self._by_name[name_key(name)][kept.id] = kept
            if member is kept:
                self._namesakes[name_key(member.name)].append(member.id)
        self.all = [member for member in members.values() if not member.merged_into]
        self._by_label = {name_key(self.label(member)): member for member in self.all}

    def label(self, member: Member) -> str:
        """No namesake has the plain name, so that nobody takes one for the other."""
        namesakes = self._namesakes[name_key(member.name)]
        if len(namesakes) < 2:
            return member.name
        return f"{member.name} ({namesakes.index(member.id) + 1})"

    def called(self, name: str) -> list[Member]:
        """Those whose label this is or, failing that, who have ever had the name."""
        if labelled := self._by_label.get(name_key(name)):
            return [labelled]
        return list(self._by_name.get(name_key(name), {}).values())

    def names_of(self, member: Member) -> list[str]:
        return [name for each in self.groups[member.id] for name in (each.name, *each.other_names)]

    def number_of(self, member: Member) -> str:
        return member.number or max(each.number for each in self.groups[member.id])

    def is_unconfirmed(self, member: Member) -> bool:
        return member.signed_up and not member.is_confirmed and len(self.groups[member.id]) == 1


class ClubLog(Log[Club, ClubEntry]):
    kind = CLUB

    def fold(self, club: Club | None, entry: Entry) -> Club:
        club = club or Club(self.id)
        club.apply(ClubEntry.FromString(entry.data))
        return club

    def when_empty(self) -> Club:
        return Club(self.id)

    def entry_for(self, change: ClubEntry) -> Entry:
        change.time_ms = round(self._now() * 1000)
        return new_entry(change.SerializeToString())

    def due_after(self, change: ClubEntry) -> None:
        return None


def changed(member: Member) -> Member:
    """A copy to change. The club's own must stay as its log has it."""
    return Member.FromString(member.SerializeToString())


def rename(member: Member, name: str) -> None:
    if name != member.name:
        member.other_names[:] = {*member.other_names, member.name} - {name}
        member.name = name
