"""What a director should know after a command."""

from collections.abc import Iterator

from pegboard.server.common.language import tr
from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.formats import format_of, is_finished
from pegboard.server.tournaments.lookups import where
from pegboard.server.tournaments.rounds import Pairing, Round, RoundKind
from pegboard.server.tournaments.tournament import Tournament


def after(tournament: Tournament, entry: pb.TournamentEntry) -> Iterator[str]:
    """`entry` has been applied, and no round has been paired since."""
    if entry.drops_round:
        yield tr(
            "No game had been finished in round {count}, so it is dropped.",
            count=len(tournament.rounds) + 1,
        )
    if entry.HasField("unpaired") and is_finished(tournament):
        yield tr("No round is left to pair, so the tournament has finished.")
    if not (latest := tournament.latest):
        return
    match entry.WhichOneof("kind"):
        case "entered" | "reinstated" | "withdrawn" | "anchor_set" if tournament.is_on_paper:
            yield tr(
                "The schedule is as it was. To change it, reseat from the next game, and "
                "print it again."
            )
        case "cards_entered" if not tournament.is_on_paper:
            yield from _correction(tournament, [tournament.rounds[0].pairings[0]], latest)
        case "entered" | "reinstated":
            yield _late_entry(tournament, latest)
        case "withdrawn":
            yield from _withdrawal(tournament, entry, latest)
        case "settings_changed" if tournament.is_on_paper:
            if len(tournament.rounds_of(RoundKind.MAIN)) > tournament.settings.rounds:
                first = tournament.settings.rounds + 1
                yield tr(
                    "More rounds are paired already. To drop them, reseat from game {first}.",
                    first=first,
                )
        case "settings_changed":
            yield from _fewer_rounds(tournament, latest)
        case None if any(result.is_correction for result in entry.results):
            ids = {each.pairing_id for each in entry.results}
            yield from _correction(tournament, [tournament.pairings[id_] for id_ in ids], latest)


def _late_entry(tournament: Tournament, latest: Round) -> str:
    if not latest.has_scores and not latest.is_complete and latest.kind is not RoundKind.MAKE_UP:
        return tr(
            "Round {number} is paired already. To bring them into it, pair it again.",
            number=latest.number,
        )
    if format_of(tournament).has_round_for_latecomer():
        return tr(
            "They will be paired from round {number}. Missed rounds score nothing.",
            number=latest.number + 1,
        )
    return tr(
        "No round is left for them to be paired in. To give them one, raise the number of rounds."
    )


def _withdrawal(tournament: Tournament, entry: pb.TournamentEntry, latest: Round) -> Iterator[str]:
    for pairing in latest.pairings:
        if entry.withdrawn.entrant in pairing.entrants and pairing.reported_games:
            yield tr(
                "{place} is not forfeited, as it has a reported score. Enter it.",
                place=where(pairing),
            )
    if not entry.results or not entry.results[0].HasField("winner"):
        return
    pairing = tournament.pairings[entry.results[0].pairing_id]
    winner = tournament.entrants[pairing.entrants[entry.results[0].winner]].name
    yield tr(
        "{place} goes to {winner} by forfeit. If it was played, correct that.",
        place=where(pairing),
        winner=winner,
    )
    if not latest.has_scores and not latest.is_complete:
        yield tr(
            "To leave them out of round {number} instead, pair it again before it begins.",
            number=latest.number,
        )


def _fewer_rounds(tournament: Tournament, latest: Round) -> Iterator[str]:
    if format_of(tournament).is_surplus(latest):
        if latest.has_scores:
            yield tr(
                "Round {number} is paired already. It has begun, so it stands.",
                number=latest.number,
            )
        else:
            yield tr(
                "Round {number} is paired already. To drop it, pair it again.", number=latest.number
            )


def _correction(tournament: Tournament, corrected: list[Pairing], latest: Round) -> Iterator[str]:
    is_rated = tournament.settings.rated
    yield (
        tr("The standings and ratings are corrected.")
        if is_rated
        else tr("The standings are corrected.")
    )
    earlier = [pairing for pairing in corrected if pairing.round is not latest]
    rules = format_of(tournament)
    effects = [e for pairing in earlier if (e := rules.effect_of_correcting(pairing))]
    for number, effect in dict.fromkeys(effects):
        can_pair_again = number == latest.number and not latest.has_scores
        if can_pair_again:
            yield tr(
                "{effect} To follow the correction, pair it again before its games begin.",
                effect=effect,
            )
        else:
            yield tr("{effect} Its games have begun, so it stands.", effect=effect)
    if not effects:
        yield tr("No pairing already made depends on it.")
