"""What a failover excuses: the very entries that its primary had and its replica lacked."""

from collections import Counter
from typing import NamedTuple

from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.store.redis.node import TIMEOUT_SECONDS
from tests.chaos.actions import is_in
from tests.chaos.faults import LOSSY
from tests.chaos.ledger import Loss
from tests.chaos.replay import Replay
from tests.chaos.tails import is_within

_ON_THE_WAY_SECONDS = 2 * TIMEOUT_SECONDS
"""An entry bears the time at which it was judged, and may then wait behind another batch."""


class Branch(NamedTuple):
    """The match as it was on the primary that failed."""

    replay: Replay
    kept: int
    loss: Loss

    def lost_action(self, sent):
        last_kept = self.replay.steps[self.kept - 1].last_event
        return is_in(sent, self.replay) and sent.event_number > last_kept


def lost_branches(match, log, losses):
    """The branches, and what is wrong with any tail that no failover can explain."""
    branches, doubts = [], []
    for loss in reversed(losses):
        if not (tail := loss.tails.get(match)):
            continue
        if doubt := _doubt(match, tail, loss):
            doubts.append(doubt)
        elif tail.kept:  # otherwise the invitation itself was lost, and nobody may have heard of it
            log = log[: tail.kept] + tail.lost
            branches.append(Branch(Replay(match, log), tail.kept, loss))
    return branches, doubts


def count_tails(losses):
    tails = [tail for loss in losses for tail in loss.tails.values()]
    return {"matches taken back": len(tails), "entries lost": sum(len(t.lost) for t in tails)}


def count(sent, branches):
    counts = Counter()
    for branch in branches:
        acknowledged = [each for each in sent if 0 < each.answered_at < branch.loss.until]
        counts["acknowledged actions lost"] += sum(map(branch.lost_action, acknowledged))
        counts["endings lost"] += bool(branch.replay.summary.result)
    return counts


def check_something_was_lost(run, counts):
    if LOSSY in run.kinds and not counts["acknowledged actions lost"]:
        yield "No failover lost an acknowledged action."


def _doubt(match, tail, loss):
    if not is_within(f"match/{match}", loss.slots):
        return "it lost entries, but was not on the primary that failed."
    for entry in tail.lost:
        written_at = MatchEntry.FromString(entry.data).time_ms / 1000
        if not loss.since - _ON_THE_WAY_SECONDS <= written_at <= loss.until:
            return "it lost an entry that was not written while the replica was cut off."
    return None
