"""A season: the tournaments that one organiser gave its name, with their standings summed."""

from collections import Counter
from collections.abc import Sequence

from pegboard.server.tournaments import places
from pegboard.server.tournaments.messages import standing_message, tournament_message
from pegboard.server.tournaments.standings import Meeting, rank
from pegboard.server.tournaments.tournament import Tournament
from pegboard.v1.tournament_service_pb2 import GetSeasonResponse


def season_message(tournaments: Sequence[Tournament]) -> GetSeasonResponse:
    """`tournaments` are oldest first. Each player goes by the name that they had last."""
    meetings: list[Meeting[str]] = []
    names: dict[str, str] = {}
    attended: Counter[str] = Counter()
    for tournament in tournaments:
        ids = {number: entrant.player.id for number, entrant in tournament.entrants.items()}
        counted = places.counted_meetings(tournament)
        meetings += [[(ids[number], tally) for number, tally in meeting] for meeting in counted]
        for number in sorted({number for meeting in counted for number, _ in meeting}):
            names[ids[number]] = tournament.entrants[number].name
            attended[ids[number]] += 1

    season = GetSeasonResponse(
        name=tournaments[-1].settings.season, tournaments=map(tournament_message, tournaments)
    )
    for line in rank(names, meetings):
        season.standings.append(standing_message(line, names[line.who], line.who))
        season.standings[-1].tournaments = attended[line.who]
    return season
