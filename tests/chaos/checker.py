"""Holding what the clients were told against what the store has. Each check is a promise."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple

from tests.chaos import actions, clocks, results, sightings
from tests.chaos.replay import Replay
from tests.chaos.standings import check_standings

PROMISES = {
    "actions": "Every acknowledged action is in its log once",
    "events": "Every viewer saw the log's events, without gaps",
    "rules": "Every log replays under the rules",
    "results": "Every result is counted once",
    "clocks": "Nobody lost on time through an outage",
    "finish": "Every game finished",
    "errors": "No client or server met an unexpected error",
    "faults": "Every kind of fault happened",
}


class Breach(NamedTuple):
    promise: str
    detail: str


@dataclass
class Verdict:
    breaches: list[Breach] = field(default_factory=list)
    counts: Counter[str] = field(default_factory=Counter)

    def add(self, promise, details, about=""):
        self.breaches += [Breach(promise, about + detail) for detail in details]


def check(run):
    ledger, archive, verdict = run.ledger, run.archive, Verdict()
    missing = ledger.matches.keys() - archive.matches.keys()
    verdict.add("actions", [f"Match {match} is not in the store." for match in missing])
    summaries = [_check_match(match, run, verdict) for match in archive.matches]
    summaries = [summary for summary in summaries if summary]

    verdict.add("results", results.check_ratings(summaries, archive.ratings))
    verdict.add("results", results.check_histories(summaries, archive.histories))
    if state := ledger.tournament:
        fixtures = [summary for summary in summaries if summary.invitation.HasField("fixture")]
        verdict.add("results", check_standings(state, fixtures, state.tournament.settings.rounds))
        verdict.counts["tournament games"] = len(fixtures)
    verdict.add("errors", ledger.complaints)
    verdict.add("faults", [f"{k} never happened." for k in run.kinds if not ledger.inflicted[k]])
    return verdict


def _check_match(match, run, verdict):
    """Returns the match's summary, if it replays."""
    ledger, log, about = run.ledger, run.archive.matches[match], f"Match {match}: "
    told = ledger.matches[match]
    try:
        final = Replay(match, log)
    except RuntimeError as error:
        verdict.add("rules", [f"{error} {error.__cause__}"])
        return None
    verdict.add("rules", final.check_outcomes(), about)
    verdict.add("actions", actions.check(told.sent, final), about)
    verdict.add("events", sightings.check(told.seen, final), about)
    verdict.add("clocks", clocks.check(final, told.absentee, ledger.outages), about)
    if not final.summary.results or not final.summary.result:
        verdict.add("finish", [f"it stopped at entry {len(log)}, unfinished."], about)
    elif match in run.archive.unpacked:
        verdict.add("finish", ["it has ended, but was never closed."], about)
    verdict.counts += _counts(final, told)
    return final.summary


def _counts(final, told):
    summary, games = final.summary, len(final.summary.results)
    kinds = Counter(record.WhichOneof("kind") for record in final.records)
    return Counter(
        {
            "games": games,
            "timed games": games * bool(summary.options.clock),
            "rated games": games * summary.invitation.rated,
            "games with muggins": games * (summary.options.rules.counting.name == "MUGGINS"),
            "games against the house": games * any(each.is_house for each in summary.sitters),
            "games with a spectator": games * any(viewer.seat is None for viewer in told.seen),
            "updates checked": sum(map(len, told.seen.values())),
            "clocks restarted after an outage": kinds["clocks_restarted"],
            "clocks that ran out": kinds["timed_out"],
        }
    )
