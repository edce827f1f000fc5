"""A match in which nobody moves leaves the watch list soon, and in the end is abandoned."""

import math
from dataclasses import dataclass

from pegboard.engine import Match
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.history import Change, History
from pegboard.server.matches.state.summary import Summary

IDLE_SECONDS = 600


@dataclass
class Abandoning:
    after_seconds: float
    since: float = 0
    """A match from before the store's upgrade gets its whole time from then."""

    def due(self, match: Match, summary: Summary, changed_at: float, now: float) -> float | None:
        if not match.game or match.result:
            return None
        if now < changed_at + IDLE_SECONDS:
            # To the minute, so that most moves leave the store's index of due times as it is.
            return math.ceil((changed_at + IDLE_SECONDS) / 60) * 60
        return self._abandoned_at(summary, changed_at)

    def judge(self, history: History, now: float) -> Change | None:
        match, summary = history.match, history.summary
        abandoned_at = self._abandoned_at(summary, history.changed_at)
        if not match.game or match.result or abandoned_at is None or now < abandoned_at:
            return None
        record = entries.new_record(now, match.to_move[0])
        if summary.invitation.rated and len(match.to_move) == 1:
            record.timed_out = True
        else:
            record.called_off = True
        return history.propose(record)

    def _abandoned_at(self, summary: Summary, changed_at: float) -> float | None:
        """A clock, or a tournament's director, decides for the matches that have one."""
        if summary.options.clock or summary.invitation.HasField("fixture"):
            return None
        return max(changed_at, self.since) + self.after_seconds
