"""A director's ways of entering players: from a roster, by name, or from the club's list."""

import asyncio
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from pegboard.server.clubs.club import Club
from pegboard.server.clubs.clubs import Clubs
from pegboard.server.clubs.commands import status_name
from pegboard.server.clubs.log_pb2 import ClubEntry, Member
from pegboard.server.clubs.numbers import typed_number
from pegboard.server.common.errors import Reason, Refusal, bad_request
from pegboard.server.common.language import tr
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import name_key, tidy_name
from pegboard.server.players.player import HOUSE, Player
from pegboard.server.tournaments.commands import entrants
from pegboard.server.tournaments.commands.club_changes import new_entrant
from pegboard.server.tournaments.log_pb2 import NewEntrant
from pegboard.server.tournaments.roster_plan import Planned, has_entered, plan_entries, remarks
from pegboard.server.tournaments.rosters.lines import Line, Question
from pegboard.server.tournaments.rosters.rows import Row
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1 import tournament_service_pb2 as pb


@dataclass
class Newcomers:
    entrants: list[NewEntrant]
    """With any who have entered already."""
    notes: list[str] = field(default_factory=list)


class Entering:
    def __init__(self, accounts: Accounts, clubs: Clubs) -> None:
        self._accounts = accounts
        self._clubs = clubs

    async def from_rows(
        self,
        tournament: Tournament,
        director: Player,
        rows: Sequence[Row],
        who_is: Mapping[str, str],
        keep: Collection[int] = (),
    ) -> Newcomers:
        """The club gains those who are new. Raises `Question` or `Refusal` if a row is in doubt."""
        planned: list[Planned] = []
        notes: list[str] = []

        def decide(club: Club) -> ClubEntry | None:
            planned[:] = plan_entries(tournament, club, rows, who_is, keep)
            for each in planned:
                if each.row.doubt:
                    raise Question(each.row.doubt, each.row.line.number)
                if each.doubt:
                    raise each.doubt.refusal()
            new = {
                e.members[0].id: e.members
                for e in planned
                if not has_entered(tournament, e.members)
            }
            if new:
                has_pairs = any(len(members) > 1 for members in new.values())
                entrants.check_room(tournament, len(new), has_pairs=has_pairs)
            members = list({m.id: m for each in planned for m in each.members}.values())
            notes[:] = remarks(tournament, club, members)
            different = [member for member in members if member != club.members.get(member.id)]
            return ClubEntry(members=different) if different else None

        await self._clubs.read(tournament.club_id)
        await self._clubs.change(tournament.club_id, decide)
        club = await self._clubs.read(tournament.club_id)
        teams = {each.members[0].id: each for each in reversed(planned)}.values()
        found = [
            self._entrant(tournament, director, club, e.members, e.row.seed)
            for e in reversed(teams)
        ]
        return Newcomers(await asyncio.gather(*found), notes)

    async def by_name(
        self, tournament: Tournament, director: Player, act: pb.AddEntrant
    ) -> Newcomers:
        is_house_bot = tournament.settings.for_bots and name_key(act.name) in HOUSE
        if act.HasField("player_name") or is_house_bot:
            player = await self._accounts.by_name(act.player_name or act.name)
            club = await self._clubs.read(tournament.club_id)
            await self._check_may_enter(tournament, director, player)
            return Newcomers([new_entrant(club.people, [player])])
        if not act.HasField("name"):
            raise bad_request("who", tr("Give a name, a player_name or an entrant."))
        row = Row(Line(0, []), tidy_name(act.name), typed_number(act.member_number))
        row.status, row.partner = status_name(act.status), act.partner and tidy_name(act.partner)
        try:
            return await self.from_rows(tournament, director, [row], act.who_is)
        except Question as question:
            raise bad_request("partner", str(question)) from None

    async def from_club(
        self, tournament: Tournament, director: Player, ids: Sequence[str]
    ) -> Newcomers:
        club = await self._clubs.read(tournament.club_id)
        members = {(kept := club.people.by_player[club.member(id_).id]).id: kept for id_ in ids}
        if new := [each for each in members.values() if not has_entered(tournament, [each])]:
            entrants.check_room(tournament, len(new))
        found = [self._entrant(tournament, director, club, [member]) for member in new]
        return Newcomers(await asyncio.gather(*found))

    async def _entrant(
        self,
        tournament: Tournament,
        director: Player,
        club: Club,
        members: list[Member],
        seed: int = 0,
    ) -> NewEntrant:
        if entered := [tournament.by_player[m.id] for m in members if m.id in tournament.by_player]:
            if len(members) > 1 and (len(entered) < 2 or entered[0] is not entered[1]):
                sentence = tr(
                    "{name} has entered already, and not as this pair.", name=entered[0].name
                )
                raise Refusal(Reason.NOT_ENTERED, sentence)
            return new_entrant(club.people, entered[0].players)
        players = [await self._clubs.player_of(club, member) for member in members]
        for player in players:
            await self._check_may_enter(tournament, director, player)
        return new_entrant(club.people, players, seed)

    async def _check_may_enter(
        self, tournament: Tournament, director: Player, player: Player
    ) -> None:
        """A director enters results, and could otherwise move any stranger's rating."""
        if tournament.settings.rated and player.id != director.id and not director.is_operator:
            account = await self._accounts.read(player.id)
            if not account or account.club != tournament.club_id:
                sentence = tr(
                    "This is rated, so {name} must register by themselves.", name=player.name
                )
                raise Refusal(Reason.NOT_ENTERED, sentence)
