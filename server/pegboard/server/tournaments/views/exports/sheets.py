"""What each spreadsheet holds: its headings, and then its rows."""

from collections.abc import Iterator, Sequence

from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.log_pb2 import Summary
from pegboard.server.tournaments.scoring import Tally
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.views.exports.spreadsheets import Row
from pegboard.server.tournaments.views.seasons import season_standings

_TOTALS = ("Game points", "Wins", "Losses", "Spread", "Plus spread", "Skunks")


def standings(tournament: Tournament, *, for_director: bool) -> Iterator[Row]:
    yield "Place", "Name", "Member number", *_TOTALS, "Withdrawn"
    for place, number, tally in format_of(tournament).places():
        entrant = tournament.entrants[number]
        member_number = entrant.member_number if for_director else ""
        yield place, entrant.name, member_number, *_totals(tally), "yes" * entrant.withdrawn


def season(tournaments: Sequence[Summary], *, for_director: bool) -> Iterator[Row]:
    yield "Place", "Name", "Member number", *_TOTALS, "Tournaments"
    for line, entrant, attended in season_standings(tournaments):
        member_number = entrant.member_number if for_director else ""
        yield line.place, entrant.name, member_number, *_totals(line.tally), attended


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
                    0 if winner is None else result.tally(winner, target).game_points,
                    *(result.spread(target), game.played_in),
                )


def _totals(tally: Tally) -> Row:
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
