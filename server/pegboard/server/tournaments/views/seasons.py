"""A season: the tournaments that one organiser gave its name, with their standings summed.

Each function takes them oldest first.
"""

import difflib
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pegboard.server.players.names import name_key
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.rounds import Entrant
from pegboard.server.tournaments.scoring import Tally, sum_of
from pegboard.server.tournaments.standings import Meeting, Standing, meetings_of, rank, totals_of
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views.messages import standing_message, tournament_message
from pegboard.v1.tournament_service_pb2 import GetSeasonResponse

_ALIKE = 0.87
"""About one wrong letter in eight."""
_MOST_COMPARISONS = 1000  # a club's worth; difflib is slow


class SeasonLine(NamedTuple):
    standing: Standing[str]
    entrant: Entrant
    """As they were last entered."""
    tournaments: int


def season_standings(tournaments: Sequence[Tournament]) -> list[SeasonLine]:
    meetings: list[Meeting[str]] = []
    latest: dict[str, Entrant] = {}
    nights: dict[str, list[Tally]] = {}
    for tournament in tournaments:
        ids = {number: entrant.player.id for number, entrant in tournament.entrants.items()}
        counted = format_of(tournament).counted_pairings()
        meetings += [(ids[one], ids[other], net) for one, other, net in meetings_of(counted)]
        for number, total in totals_of(counted).items():
            latest[ids[number]] = tournament.entrants[number]
            nights.setdefault(ids[number], []).append(total)
    table = rank({who: sum_of(totals) for who, totals in nights.items()}, meetings)
    return [SeasonLine(line, latest[line.who], len(nights[line.who])) for line in table]


def season_message(tournaments: Sequence[Tournament]) -> GetSeasonResponse:
    season = GetSeasonResponse(
        name=tournaments[-1].settings.season, tournaments=map(tournament_message, tournaments)
    )
    for line, entrant, attended in season_standings(tournaments):
        season.standings.append(standing_message(line, entrant.name, line.who))
        season.standings[-1].tournaments = attended
    return season


def lookalikes(
    tournaments: Sequence[Tournament], tonight: Tournament, entered: Sequence[Entrant]
) -> Iterator[str]:
    """A note for each newcomer who may be a misspelt regular, whose season would be split."""
    regulars = {
        player_id: entrant
        for each in tournaments
        if each.id != tonight.id
        for player_id, entrant in each.by_player.items()
        if not entrant.withdrawn
    }
    new = [each for each in entered if each.player.id not in regulars]
    away = {_outline(e.name): e for id_, e in regulars.items() if id_ not in tonight.by_player}
    for each in new if len(new) * len(away) <= _MOST_COMPARISONS else ():
        for near in difflib.get_close_matches(_outline(each.name), away, 1, _ALIKE):
            yield (
                f"{_with_number(each)} is new this season, but {_with_number(away[near])} has "
                "played in it. If they are one person, withdraw the first and add the second."
            )


def _outline(name: str) -> str:
    """Without accents or punctuation, and whichever of its words comes first."""
    letters = unicodedata.normalize("NFD", name_key(name))
    bare = "".join([letter for letter in letters if not unicodedata.combining(letter)])
    return " ".join(sorted(re.findall(r"\w+", bare))) or bare


def _with_number(entrant: Entrant) -> str:
    number = entrant.member_number
    return f"{entrant.name} (member {number})" if number else entrant.name
