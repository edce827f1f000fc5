"""Who each row of a roster is in the club, and what entering them would do. It is pure."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from pegboard.server.clubs.club import Club
from pegboard.server.clubs.identify import MOST_COMPARISONS, Doubt, Wanted, identify, may_be
from pegboard.server.clubs.log_pb2 import Member
from pegboard.server.common.language import tr
from pegboard.server.players.names import name_key
from pegboard.server.tournaments.rosters.rows import Row
from pegboard.server.tournaments.tournament import Tournament


@dataclass
class Planned:
    row: Row
    members: list[Member] = field(default_factory=list)
    """One, or in doubles two, as the club is to store them."""
    doubt: Doubt | None = None


def plan_entries(
    tournament: Tournament,
    club: Club,
    rows: Sequence[Row],
    who_is: Mapping[str, str],
    keep: Collection[int] = (),
) -> list[Planned]:
    """A pair that is listed from both sides has two rows, with the same members."""
    sound = [row for row in rows if not row.doubt]
    wanted = [Wanted(row.name, row.number, row.status) for row in sound]
    listed: dict[str, list[int]] = defaultdict(list)
    for index, row in enumerate(sound):
        listed[name_key(row.name)].append(index)
    teams: dict[int, list[int]] = {}
    for index, row in enumerate(sound):
        if not row.partner:
            continue
        if not (matches := listed[name_key(row.partner)]):
            matches.append(len(wanted))
            wanted.append(Wanted(row.partner))
        team = sorted({index, *matches})
        if len(team) != 2 or any(teams.setdefault(each, team) != team for each in team):
            row.doubt = tr(
                "{name} and {partner} cannot be a pair: one is listed otherwise.",
                name=row.name,
                partner=row.partner,
            )

    found = identify(club.people, wanted, who_is, tournament.by_player)
    planned = {row.line.number: Planned(row) for row in rows}
    for index, row in enumerate(sound):
        if teams and index not in teams and not row.doubt and row.line.number not in keep:
            row.doubt, row.can_be_kept = (
                tr("{name} has no partner. Do they play alone?", name=row.name),
                True,
            )
        each, people = planned[row.line.number], [found[n] for n in teams.get(index, [index])]
        each.members = [member for member in people if isinstance(member, Member)]
        each.doubt = next((doubt for doubt in people if isinstance(doubt, Doubt)), None)
        for member in each.members:
            member.is_bot |= tournament.settings.for_bots and member.id not in club.members
    return list(planned.values())


def has_entered(tournament: Tournament, members: Sequence[Member]) -> bool:
    return any(member.id in tournament.by_player for member in members)


def remarks(tournament: Tournament, club: Club, members: Sequence[Member]) -> Iterator[str]:
    """What a director should know of these members, before they are stored."""
    new = [member for member in members if member.id not in club.members]
    listed = {member.id for member in members}.union(tournament.by_player)
    absent = [member for member in club.people.all if member.id not in listed]
    for member in members:
        if (known := club.members.get(member.id)) and known.name != member.name:
            yield tr(
                "The club now has {name} as {other_name}.", name=known.name, other_name=member.name
            )
    for member in new if len(new) * len(absent) <= MOST_COMPARISONS else ():
        if regular := next((one for one in absent if may_be(member.name, one.name)), None):
            yield tr(
                "{name} is new, but the club has {other_name}. If they are one person, "
                "merge them in the club.",
                name=member.name,
                other_name=regular.name,
            )
