"""What a director's command would discard, so that they can be asked first.

Each function takes the tournament before the entry is added. The sentences also serve as notes
afterwards, for a client that did not ask.
"""

from collections.abc import Container, Iterable, Iterator

from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.lookups import reported_scores, where
from pegboard.server.tournaments.rounds import Game, Pairing, Round
from pegboard.server.tournaments.tournament import Tournament


def online_games_ended(
    tournament: Tournament, entry: pb.TournamentEntry
) -> list[tuple[Pairing, Game]]:
    """The games whose matches the entry would call off, whether they have begun or not."""
    if entry.results:
        given = {(result.pairing_id, result.game) for result in entry.results}
        pairings = [tournament.pairings[id_] for id_ in sorted({id_ for id_, _ in given})]
        return [(p, g) for p, g in tournament.online_games(pairings) if (p.id, g.number) in given]
    if entry.venue_set.pairing_id:
        return tournament.online_games([tournament.pairings[entry.venue_set.pairing_id]])
    ends_the_round = entry.finished or entry.HasField("unpaired")
    return tournament.online_games(tournament.current_pairings) if ends_the_round else []


def warnings(
    tournament: Tournament, entry: pb.TournamentEntry, under_way: Container[str]
) -> Iterator[str]:
    """`under_way` has the ids of the matches that have begun."""
    begun = [
        pairing
        for pairing, game in online_games_ended(tournament, entry)
        if tournament.match_id(pairing, game) in under_way
    ]
    for place in dict.fromkeys(map(where, begun)):
        yield tr("{place}: this calls off an online game that is under way.", place=place)
    for result in entry.results:
        pairing = tournament.pairings[result.pairing_id]
        game = pairing.games[result.game - 1]
        if tuple(result.scores) not in game.reports.values():
            yield from _reports(tournament, pairing, [game], tr("This discards that report."))
    if entry.venue_set.pairing_id:
        pairing = tournament.pairings[entry.venue_set.pairing_id]
        yield from _reports(
            tournament, pairing, pairing.open_games, tr("This discards that report.")
        )
    for pairing in tournament.current_pairings if entry.finished else ():
        fate = tr("It is not confirmed, so it counts only if you enter it.")
        yield from _reports(tournament, pairing, pairing.open_games, fate)
    if entry.HasField("unpaired"):
        dropped = tournament.rounds[-1 - entry.unpaired.earlier_rounds]
        yield from _pairing_again(tournament, dropped, entry.unpaired)
        is_surplus = format_of(tournament).is_surplus(dropped) and not tournament.settings.playoff
        if is_surplus or len(tournament.active) < 2:
            yield tr("Round {number} is dropped, and not paired again.", number=dropped.number)


def _reports(
    tournament: Tournament, pairing: Pairing, games: Iterable[Game], fate: str
) -> Iterator[str]:
    for game in games:
        for side, scores in game.reports.items():
            name = tournament.entrants[pairing.entrants[side]].name
            said = reported_scores(tournament, pairing, scores)
            yield tr(
                "{place}: {name} reported {said}. {fate}",
                place=where(pairing, game),
                name=name,
                said=said,
                fate=fate,
            )


def _pairing_again(tournament: Tournament, latest: Round, unpaired: pb.Unpaired) -> Iterator[str]:
    kept = [set(pair.entrants) for pair in unpaired.fixed]
    for pairing in (each for each in latest.pairings if each.table):
        first, second = (tournament.entrants[number] for number in pairing.entrants)
        if first.withdrawn or second.withdrawn:
            continue  # leaving them out, with their forfeit, is the purpose of pairing again
        if pairing.is_fixed and set(pairing.entrants) not in kept:
            yield tr(
                "{name} and {other_name} were to meet. This drops that pair.",
                name=first.name,
                other_name=second.name,
            )
        if pairing.results_in:
            yield tr("{place}: this discards its forfeit or no-show.", place=where(pairing))
