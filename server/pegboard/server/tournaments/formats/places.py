"""A tournament's standings, seeds and winners."""

from collections.abc import Iterable
from itertools import groupby

from pegboard.server.tournaments.rounds import Round, RoundKind
from pegboard.server.tournaments.settings import Format
from pegboard.server.tournaments.standings import Meeting, Standing, rank
from pegboard.server.tournaments.tournament import Tournament


def counted_meetings(tournament: Tournament) -> list[Meeting[int]]:
    """All that the standings count: a playoff is apart from them."""
    rounds = tournament.rounds
    if tournament.settings.format is not Format.KNOCKOUT:
        rounds = tournament.rounds_of(RoundKind.MAIN, RoundKind.MAKE_UP)
    return [(pairing.entrants, pairing.tallies) for each in rounds for pairing in each.pairings]


def standings(tournament: Tournament) -> list[Standing[int]]:
    """Of everyone but those who withdrew before they were paired."""
    meetings = counted_meetings(tournament)
    listed = set(tournament.active).union(*[sides for sides, _ in meetings])
    table = rank(sorted(listed), meetings)
    if tournament.settings.format is Format.KNOCKOUT:
        return _by_round_reached(table, tournament.rounds)
    return table


def seeds(tournament: Tournament) -> dict[int, int]:
    """Each seeded entrant's seed, from 1."""
    seeded = [number for each in tournament.rounds for number in each.seeds]
    return {number: seed for seed, number in enumerate(seeded, 1)}


def winners(tournament: Tournament) -> list[int]:
    """Of a tournament that has finished. A knockout that was cut short has none."""
    last = tournament.latest
    if last and last.kind is RoundKind.KNOCKOUT:
        return [p.winner for p in last.pairings if p.winner and last.bracket_size == 2]
    return [line.who for line in standings(tournament) if line.place == 1 and line.tally.wins]


def _by_round_reached(table: list[Standing[int]], rounds: Iterable[Round]) -> list[Standing[int]]:
    reached: dict[int, int] = {}
    for each in rounds:
        for pairing in each.pairings:
            for number in pairing.entrants:
                reached[number] = each.number + (number == pairing.winner)

    def key(line: Standing[int]) -> int:
        return -reached.get(line.who, 0)

    placed: list[Standing[int]] = []
    for _, level in groupby(sorted(table, key=key), key):
        place = len(placed) + 1
        placed += [line._replace(place=place) for line in level]
    return placed
