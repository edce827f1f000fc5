"""What each spreadsheet holds: its headings, and then its rows."""

from collections.abc import Iterator

from pegboard.server.common.spreadsheets import Row
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views.messages import final_places
from pegboard.server.tournaments.views.seasons import Season, season_standings
from pegboard.v1 import tournament_pb2 as pb
from pegboard.v1.club_service_pb2 import MemberStatus

_TOTALS = ("Game points", "Wins", "Losses", "Spread", "Plus spread", "Skunks")


def standings(tournament: Tournament, *, for_director: bool) -> Iterator[Row]:
    yield "Place", "Name", "Member number", *_TOTALS, "Withdrawn", "Final place"
    final = {each.entrant: _span(each) for each in final_places(tournament)}
    for place, number, tally in format_of(tournament).places():
        entrant = tournament.entrants[number]
        member_number = entrant.member_number if for_director else ""
        withdrawn = "yes" * entrant.withdrawn
        yield place, entrant.name, member_number, *_totals(tally), withdrawn, final.get(number, "")


def places(tournament: Tournament) -> Iterator[Row]:
    yield "Final place", "Name", "Seed"
    seeds = tournament.seeds
    for each in final_places(tournament):
        yield _span(each), tournament.entrants[each.entrant].name, seeds.get(each.entrant, "")


def season(whole: Season, *, for_director: bool) -> Iterator[Row]:
    lines = season_standings(whole)
    quarters = [f"Quarter {n + 1}" for line in lines[:1] for n in range(len(line.quarter_points))]
    more = "Season points", "Status", "Place among members", "Grand slams", *quarters
    yield "Place", "Name", "Member number", *_TOTALS, "Tournaments", *more
    for line in lines:
        member = whole.people.by_player.get(line.player_id) if for_director else None
        yield (
            *(line.place, line.name, whole.people.number_of(member) if member else ""),
            *(*_totals(line.tally), line.tournaments, line.season_points),
            _word(MemberStatus.Name(line.status).removeprefix("MEMBER_STATUS_")),
            *(line.member_place or "", line.grand_slams, *line.quarter_points),
        )


def results(tournament: Tournament) -> Iterator[Row]:
    yield (
        *("Round", "Part", "Table", "Game", "First", "Second", "First score", "Second score"),
        *("Winner", "How", "Winner's game points", "Spread", "Match"),
    )
    target = tournament.settings.target
    for pairing in (pairing for each in tournament.rounds for pairing in each.pairings):
        names = [*[tournament.entrants[number].name for number in pairing.entrants], ""]
        for game in pairing.games:
            if result := game.result:
                winner = result.winner
                yield (
                    *(pairing.round.number, _word(pairing.round.kind.name)),
                    *(pairing.table or "", game.number, *names[:2]),
                    *(result.scores or ("", "")),
                    *("" if winner is None else names[winner], _word(result.how.name)),
                    0
                    if winner is None
                    else result.tally(winner, tournament.settings.scoring).game_points,
                    *(result.spread(target), game.played_in),
                )


def _span(place: pb.FinalPlace) -> str | int:
    """With a hyphen, a spreadsheet would take 3-4 for a date."""
    return place.first if place.first == place.last else f"{place.first}–{place.last}"


def _totals(tally: Tally | pb.Tally) -> Row:
    return (
        tally.game_points,
        tally.wins,
        tally.losses,
        tally.spread,
        tally.plus_spread,
        tally.skunks,
    )


def _word(name: str) -> str:
    return name.lower().replace("_", " ")
