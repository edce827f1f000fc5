"""What a director should know after a command."""

from collections.abc import Iterator

from pegboard.server.players.names import name_words
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of
from pegboard.server.tournaments.lookups import where
from pegboard.server.tournaments.rounds import Round, RoundKind
from pegboard.server.tournaments.tournament import Tournament


def after(tournament: Tournament, entry: pb.TournamentEntry) -> Iterator[str]:
    """`entry` has been applied, and no round has been paired since."""
    if entry.drops_round:
        yield f"No game had been finished in round {len(tournament.rounds) + 1}, so it is dropped."
    for new in entry.entered.entrants:
        if new.member_number and name_words(new.name) != name_words(new.player.name):
            yield f"Took {new.name} for {new.player.name}, who has the same member number."
    if not (latest := tournament.latest):
        return
    match entry.WhichOneof("kind"):
        case "entered" | "reinstated":
            yield _late_entry(tournament, latest)
        case "withdrawn":
            yield from _withdrawal(tournament, entry, latest)
        case "settings_changed":
            yield from _fewer_rounds(tournament, latest)
        case None if any(result.is_correction for result in entry.results):
            yield from _correction(tournament, entry, latest)


def _late_entry(tournament: Tournament, latest: Round) -> str:
    if not latest.has_scores and not latest.is_complete and latest.kind is not RoundKind.MAKE_UP:
        return f"Round {latest.number} is paired already. To bring them into it, pair it again."
    if format_of(tournament).has_round_for_latecomer():
        return f"They will be paired from round {latest.number + 1}. Missed rounds score nothing."
    return (
        "No round is left for them to be paired in. To give them one, raise the number of rounds."
    )


def _withdrawal(tournament: Tournament, entry: pb.TournamentEntry, latest: Round) -> Iterator[str]:
    for pairing in latest.pairings:
        if entry.withdrawn.entrant in pairing.entrants and pairing.reported_games:
            yield f"{where(pairing)} is not forfeited, as it has a reported score. Enter it."
    if not entry.results or not entry.results[0].HasField("winner"):
        return
    pairing = tournament.pairings[entry.results[0].pairing_id]
    winner = tournament.entrants[pairing.entrants[entry.results[0].winner]].name
    yield f"{where(pairing)} goes to {winner} by forfeit. If it was played, correct that."
    if not latest.has_scores and not latest.is_complete:
        yield f"To leave them out of round {latest.number} instead, pair it again before it begins."


def _fewer_rounds(tournament: Tournament, latest: Round) -> Iterator[str]:
    if format_of(tournament).is_surplus(latest):
        remedy = (
            "It has begun, so it stands." if latest.has_scores else "To drop it, pair it again."
        )
        yield f"Round {latest.number} is paired already. {remedy}"


def _correction(tournament: Tournament, entry: pb.TournamentEntry, latest: Round) -> Iterator[str]:
    yield "The standings" + " and ratings" * tournament.settings.rated + " are corrected."
    corrected = [tournament.pairings[id_] for id_ in {each.pairing_id for each in entry.results}]
    earlier = [pairing for pairing in corrected if pairing.round is not latest]
    rules = format_of(tournament)
    effects = [e for pairing in earlier if (e := rules.effect_of_correcting(pairing))]
    for number, effect in dict.fromkeys(effects):
        can_pair_again = number == latest.number and not latest.has_scores
        remedy = "To follow the correction, pair it again before its games begin."
        yield f"{effect} {remedy if can_pair_again else 'Its games have begun, so it stands.'}"
    if not effects:
        yield "No pairing already made depends on it."
