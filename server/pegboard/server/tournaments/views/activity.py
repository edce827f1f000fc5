"""The entries of the log as sentences, which say who did what."""

import json

from pegboard.server.tournaments import log_pb2 as pb
from pegboard.server.tournaments.lookups import reported_scores, where
from pegboard.server.tournaments.rounds import Pairing
from pegboard.server.tournaments.scoring import How, Result
from pegboard.server.tournaments.tournament import Tournament, read_result

_ENDINGS = {
    How.RESIGNED: " by resignation",
    How.OUT_OF_TIME: " on time",
    How.NO_SHOW: " by a no-show",
    How.FORFEIT: " by forfeit",
}
_MOST_LISTED = 50


def is_listed(entry: pb.TournamentEntry) -> bool:
    return entry.HasField("actor") or entry.HasField("paired")


def describe(tournament: Tournament, place: int) -> str:
    """What the entry at that place in the log did."""
    entry = tournament.log[place]
    sentences = [_describe_kind(tournament, entry, place)]
    for stored in entry.results[:_MOST_LISTED]:
        pairing = tournament.pairings[stored.pairing_id]
        result = _describe_result(tournament, pairing, read_result(stored))
        game = where(pairing, pairing.games[stored.game - 1])
        sentences.append(
            f"{f'Corrected {game.lower()}' if stored.is_correction else game}: {result}."
        )
    if len(entry.results) > _MOST_LISTED:
        sentences.append(f"And {len(entry.results) - _MOST_LISTED} more results.")
    return " ".join(filter(None, sentences))


def _describe_kind(tournament: Tournament, entry: pb.TournamentEntry, place: int) -> str:
    def name(number: int) -> str:
        return tournament.entrants[number].name

    match entry.WhichOneof("kind"):
        case "created":
            return "Created the tournament."
        case "settings_changed":
            return f"Changed {_changes(tournament, place)}."
        case "entered":
            names = [new.name for new in entry.entered.entrants]
            more = f" and {len(names) - _MOST_LISTED} more" * (len(names) > _MOST_LISTED)
            return f"Entered {', '.join(names[:_MOST_LISTED])}{more}."
        case "withdrawn":
            return f"Withdrew {name(entry.withdrawn.entrant)}."
        case "reinstated":
            return f"Brought {name(entry.reinstated)} back."
        case "started":
            return "Started the tournament."
        case "paired":
            return f"Paired round {_round_at(tournament, place)}."
        case "begun":
            return f"Started round {_round_at(tournament, place)}."
        case "unpaired":
            return f"Asked for round {_round_at(tournament, place) + 1} to be paired again."
        case "reported":
            report, pairing = entry.reported, tournament.pairings[entry.reported.pairing_id]
            said = reported_scores(tournament, pairing, report.scores)
            return "Confirmed." if entry.results else f"Reported {where(pairing).lower()}: {said}."
        case "paused":
            return "Paused every clock." if entry.paused else "Started the clocks again."
        case "director_set":
            verb = "Named {} a director." if entry.director_set.is_director else "Removed {}."
            return verb.format(entry.director_set.player.name)
        case "venue_set":
            change = entry.venue_set
            what = (
                name(change.entrant)
                if change.entrant
                else where(tournament.pairings[change.pairing_id]).lower()
            )
            return f"Moved {what} {'to real cards' if change.over_the_board else 'online'}."
        case "code_issued":
            return f"Gave {name(entry.code_issued)} a new code."
        case "director_code_issued":
            return f"Gave the director {entry.director_code_issued.name} a new code."
        case "finished":
            return "Ended the tournament." if entry.finished else "Took the tournament up again."
    return ""


def _describe_result(tournament: Tournament, pairing: Pairing, result: Result | None) -> str:
    if result is None:
        return "no result yet"
    names = [tournament.entrants[number].name for number in pairing.entrants]
    if result.winner is None:
        return f"{names[0]} and {names[1]} both lost{_ENDINGS[result.how]}"
    sides = result.winner, 1 - result.winner
    scores = " " + "-".join(str(result.scores[side]) for side in sides) if result.scores else ""
    return f"{names[sides[0]]} beat {names[sides[1]]}{scores}{_ENDINGS.get(result.how, '')}"


def _round_at(tournament: Tournament, place: int) -> int:
    so_far = tournament.log[: place + 1]
    return sum(
        e.HasField("paired") + e.restores_round - e.HasField("unpaired") - e.drops_round
        for e in so_far
    )


def _changes(tournament: Tournament, place: int) -> str:
    texts = [e.settings_changed or e.created.settings for e in tournament.log[: place + 1]]
    old, new = map(json.loads, list(filter(None, texts))[-2:])
    return ", ".join(
        f"{name} to {json.dumps(value, ensure_ascii=False)}"
        for name, value in new.items()
        if value != old.get(name)
    )
