"""A season's table, summed from the summaries of its tournaments."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from pegboard.server.clubs.club import People
from pegboard.server.tournaments.cards.cross_check import GRASS_ROOTS_CARD
from pegboard.server.tournaments.log_pb2 import Summary
from pegboard.server.tournaments.scoring import Tally, sum_of
from pegboard.server.tournaments.standings import Meeting, rank
from pegboard.server.tournaments.views.messages import standing_message
from pegboard.v1 import club_service_pb2 as clubs
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.tournament_service_pb2 import GetSeasonResponse

_NIGHTS_IN_A_QUARTER = 9
_GAMES_IN_A_SLAM = 9
_IN_THE_CHAMPIONSHIP = clubs.MEMBER_STATUS_MEMBER, clubs.MEMBER_STATUS_FORMER


class Night(NamedTuple):
    tournament: pb.Tournament
    summary: Summary


class Season(NamedTuple):
    nights: list[Night]
    """The oldest first."""
    people: People

    @property
    def is_grass_roots(self) -> bool:
        rules = [night.tournament.settings.season_scoring for night in self.nights]
        return pb.SEASON_SCORING_GRASS_ROOTS in rules

    def person(self, player_id: str) -> str:
        """The id of the member who was kept, for a player who has been merged."""
        member = self.people.by_player.get(player_id)
        return member.id if member else player_id


class _Card(NamedTuple):
    night: int
    quarter: int
    name: str
    tally: Tally
    season_points: int


def season_message(season: Season) -> GetSeasonResponse:
    tournaments = [night.tournament for night in season.nights]
    return GetSeasonResponse(
        name=tournaments[-1].settings.season,
        tournaments=tournaments,
        standings=season_standings(season),
        scoring=pb.SEASON_SCORING_GRASS_ROOTS if season.is_grass_roots else pb.SEASON_SCORING_SUM,
    )


def season_standings(season: Season) -> list[pb.Standing]:
    cards = _cards(season)
    totals = {who: sum_of(card.tally for card in own) for who, own in cards.items()}
    points = {who: sum(card.season_points for card in own) for who, own in cards.items()}
    tie_breaks = season.nights[-1].tournament.settings.tie_breaks.replace(",", " ").split()
    quarters = max((own[-1].quarter + 1 for own in cards.values()), default=0)
    lines, members, member_places = [], 0, dict[int, int]()
    for standing in rank(totals, _meetings(season), tie_breaks, points):
        own, member = cards[standing.who], season.people.by_player.get(standing.who)
        line = standing_message(
            standing, season.people.label(member) if member else own[-1].name, standing.who
        )
        line.status = clubs.MemberStatus.Value(
            f"MEMBER_STATUS_{member.status if member else 'MEMBER'}"
        )
        if line.status in _IN_THE_CHAMPIONSHIP:
            members += 1
            line.member_place = member_places.setdefault(standing.place, members)
        line.season_points, line.tournaments = (
            points[standing.who],
            len({card.night for card in own}),
        )
        line.quarter_points.extend([0] * quarters)
        for night, quarter, _, tally, earned in own:
            line.quarter_points[quarter] += earned
            line.grand_slams += tally.wins >= _GAMES_IN_A_SLAM and not tally.losses
            line.nights.add(
                tournament=night,
                game_points=tally.game_points,
                wins=tally.wins,
                spread=tally.spread,
                season_points=earned,
            )
        lines.append(line)
    return lines


def _cards(season: Season) -> dict[str, list[_Card]]:
    """In doubles, each partner gets the pair's card. A night with no game is in no quarter."""
    cards: dict[str, list[_Card]] = defaultdict(list)
    least, nights_played = GRASS_ROOTS_CARD if season.is_grass_roots else 0, 0
    for index, (_, summary) in enumerate(season.nights):
        quarter, was_played = nights_played // _NIGHTS_IN_A_QUARTER, False
        for entrant in (entrant for entrant in summary.entrants if entrant.total):
            tally = Tally(*entrant.total)
            card = _Card(
                index,
                quarter,
                entrant.name,
                tally,
                tally.game_points * (tally.game_points >= least),
            )
            was_played |= tally.wins > 0
            for player_id in filter(None, (entrant.player_id, entrant.partner_id)):
                cards[season.person(player_id)].append(card)
        nights_played += was_played
    return cards


def _meetings(season: Season) -> Iterator[Meeting[str]]:
    for _, summary in season.nights:
        ids, numbers = (
            [season.person(each.player_id) for each in summary.entrants],
            summary.meetings,
        )
        for one, other, net_wins in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
            yield ids[one], ids[other], net_wins
