"""What a director should know after an act."""

from collections.abc import Iterator

from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import places
from pegboard.server.tournaments.formats.schedule import next_kind
from pegboard.server.tournaments.lookups import where
from pegboard.server.tournaments.rounds import Pairing, Round, RoundKind
from pegboard.server.tournaments.settings import Format
from pegboard.server.tournaments.tournament import Tournament


def after(tournament: Tournament, entry: pb.TournamentEntry) -> Iterator[str]:
    """`entry` has been applied, and no round has been paired since."""
    if entry.drops_round:
        yield f"Nobody had played in round {len(tournament.rounds) + 1}, so it is dropped."
    if not (latest := tournament.latest):
        return
    match entry.WhichOneof("kind"):
        case "entered" | "reinstated":
            yield _late_entry(tournament, latest)
        case "withdrawn" if entry.results:
            yield from _withdrawal(tournament, entry, latest)
        case "settings_changed":
            yield from _fewer_rounds(tournament, latest)
        case None if any(result.is_correction for result in entry.results):
            yield from _correction(tournament, entry, latest)


def _late_entry(tournament: Tournament, latest: Round) -> str:
    if not latest.has_scores and not latest.is_complete and latest.kind is not RoundKind.MAKE_UP:
        return f"Round {latest.number} is paired already. To bring them into it, pair it again."
    if next_kind(tournament) is RoundKind.MAIN:
        return f"They will be paired from round {latest.number + 1}. Missed rounds score nothing."
    return (
        "No round is left for them to be paired in. To give them one, raise the number of rounds."
    )


def _withdrawal(tournament: Tournament, entry: pb.TournamentEntry, latest: Round) -> Iterator[str]:
    pairing = tournament.pairings[entry.results[0].pairing_id]
    winner = tournament.entrants[pairing.entrants[entry.results[0].winner]].name
    yield f"{where(pairing)} goes to {winner} by forfeit. If it was played, correct that."
    if not latest.has_scores and not latest.is_complete:
        yield f"To leave them out of round {latest.number} instead, pair it again before it begins."


def _fewer_rounds(tournament: Tournament, latest: Round) -> Iterator[str]:
    has_set_rounds = tournament.settings.format in (Format.QUALIFYING, Format.SWISS)
    is_over = latest.kind is RoundKind.MAIN and latest.number > tournament.settings.rounds
    if has_set_rounds and is_over:
        remedy = (
            "It has begun, so it stands." if latest.has_scores else "To drop it, pair it again."
        )
        yield f"Round {latest.number} is paired already. {remedy}"


def _correction(tournament: Tournament, entry: pb.TournamentEntry, latest: Round) -> Iterator[str]:
    yield "The standings" + " and ratings" * tournament.settings.rated + " are corrected."
    corrected = [tournament.pairings[id_] for id_ in {each.pairing_id for each in entry.results}]
    earlier = [pairing for pairing in corrected if pairing.round is not latest]
    effects = [e for pairing in earlier if (e := _effect(tournament, pairing, latest))]
    for number, effect in dict.fromkeys(effects):
        can_pair_again = number == latest.number and not latest.has_scores
        remedy = "To follow the correction, pair it again before its games begin."
        yield f"{effect} {remedy if can_pair_again else 'Its games have begun, so it stands.'}"
    if not effects:
        yield "No pairing already made depends on it."


def _effect(tournament: Tournament, pairing: Pairing, latest: Round) -> tuple[int, str] | None:
    """The round that was paired on the old result, and what is wrong with it."""
    number = pairing.round.number + 1
    if pairing.round.kind is RoundKind.KNOCKOUT:
        following = {n for p in tournament.rounds[number - 1].pairings for n in p.entrants}
        if went_on := following.intersection(pairing.entrants) - {pairing.winner}:
            name = tournament.entrants[went_on.pop()].name
            return number, f"Round {number} has {name}, who no longer won {where(pairing).lower()}."
        if pairing.winner and pairing.winner not in following:
            name = tournament.entrants[pairing.winner].name
            return number, f"Round {number} is without {name}, who won {where(pairing).lower()}."
        return None
    if knockout := tournament.rounds_of(RoundKind.KNOCKOUT):
        first = knockout[0]
        standing = set(tournament.active).union(first.seeds)
        order = [line.who for line in places.standings(tournament) if line.who in standing]
        if order[: len(first.seeds)] != first.seeds:
            return first.number, f"Round {first.number} was seeded by the old standings."
    elif tournament.settings.format is Format.SWISS:
        return latest.number, f"Round {latest.number} was paired by the old standings."
    return None
