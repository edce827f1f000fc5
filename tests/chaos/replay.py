"""One history of a match, played through the engine, in the terms that clients were given."""

from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.history import History


class Replay:
    def __init__(self, match_id, log):
        """Raises `RuntimeError` at an entry that breaks a rule."""
        self.records = [MatchEntry.FromString(entry.data) for entry in log]
        history = History(match_id, log[0])
        self.points = {history.point: 0}
        """Each resume point's place in the log."""
        self.actions = {}
        """By the number of the first event that each caused: its seat, prompt id and action."""
        self.clocks_run_out = []
        """The seat, when its clock had started, and its deadline."""
        for place, (entry, record) in enumerate(zip(log[1:], self.records[1:], strict=True), 1):
            before, match, seat = history.steps[-1], history.match, record.seat
            history.replay(entry)
            self.points[history.point] = place
            if action := entries.read_action(record):
                self.actions[before.last_event + 1] = seat, before.prompts[seat], action
            elif record.timed_out and match.game:
                clock = seat, match.clocks[seat].started_at, match.deadline(seat)
                self.clocks_run_out.append(clock)
        self.steps, self.events = history.steps, history.events
        self.match, self.summary = history.match, history.summary

    def check_outcomes(self):
        """Lists and ratings go by the outcomes that the log notes, and never replay it."""
        if (self.summary.results, self.summary.result) != (self.match.results, self.match.result):
            yield "the outcome in its log is not the one that its moves lead to."
