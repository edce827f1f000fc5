"""A season's table, summed from the summaries of its tournaments. They come oldest first."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pegboard.server.players.names import is_spelling_of
from pegboard.server.tournaments.log_pb2 import Summary, SummaryEntrant
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.scoring import sum_of
from pegboard.server.tournaments.standings import Meeting, Standing, rank
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views.messages import standing_message
from pegboard.v1 import tournament_pb2
from pegboard.v1.tournament_service_pb2 import GetSeasonResponse

_MOST_COMPARISONS = 1000  # enough for a club, and comparing names is slow


class SeasonLine(NamedTuple):
    standing: Standing[str]
    entrant: SummaryEntrant
    """As they were last entered."""
    tournaments: int


def season_standings(season: Sequence[Summary]) -> list[SeasonLine]:
    nights: dict[str, list[SummaryEntrant]] = defaultdict(list)
    for entrant in (entrant for summary in season for entrant in summary.entrants if entrant.total):
        nights[entrant.player_id].append(entrant)
    totals = {who: sum_of(each.total[:] for each in played) for who, played in nights.items()}
    table = rank(totals, _meetings(season))
    return [SeasonLine(line, nights[line.who][-1], len(nights[line.who])) for line in table]


def _meetings(season: Sequence[Summary]) -> Iterator[Meeting[str]]:
    for summary in season:
        ids, numbers = [entrant.player_id for entrant in summary.entrants], summary.meetings
        for one, other, net_wins in zip(numbers[::3], numbers[1::3], numbers[2::3], strict=True):
            yield ids[one], ids[other], net_wins


def season_message(season: Sequence[Summary]) -> GetSeasonResponse:
    tournaments = [tournament_pb2.Tournament.FromString(each.tournament) for each in season]
    message = GetSeasonResponse(name=tournaments[-1].settings.season, tournaments=tournaments)
    for line, entrant, attended in season_standings(season):
        message.standings.append(standing_message(line, entrant.name, line.who))
        message.standings[-1].tournaments = attended
    return message


def lookalikes(
    season: Sequence[Summary], tonight: Tournament, entered: Sequence[Entrant]
) -> Iterator[str]:
    """A note for each newcomer who may be a misspelt regular, whose season would be split."""
    regulars = {
        entrant.player_id: entrant
        for summary in season
        if tournament_pb2.Tournament.FromString(summary.tournament).id != tonight.id
        for entrant in summary.entrants
        if not entrant.withdrawn
    }
    new = [each for each in entered if each.player.id not in regulars]
    absent = [each for id_, each in regulars.items() if id_ not in tonight.by_player]
    for each in new if len(new) * len(absent) <= _MOST_COMPARISONS else ():
        if regular := next((one for one in absent if is_spelling_of(each.name, one.name)), None):
            yield (
                f"{_with_number(each)} is new this season, but {_with_number(regular)} has "
                "played in it. If they are one person, withdraw the first and add the second."
            )


def _with_number(entrant: Entrant | SummaryEntrant) -> str:
    number = entrant.member_number
    return f"{entrant.name} (member {number})" if number else entrant.name
