"""What the server's log and its metrics say of a match. They name ids, and never a card."""

import structlog

from pegboard.engine.events import TimedOut
from pegboard.server.common import metrics
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state.history import Change, History

log = structlog.get_logger()


def note(history: History, change: Change) -> None:
    """Only the process that stored a change calls this, so each thing is told once."""
    before, after = history.summary, change.summary
    has_timed_out = bool(change.events) and isinstance(change.events[0], TimedOut)
    if after is before and change.events and not has_timed_out:
        return  # an ordinary move

    record = MatchEntry.FromString(change.step.entry.data)
    players = [sitter.player_id for sitter in after.sitters]
    seated = list(filter(None, players))
    if has_timed_out:
        metrics.TIMEOUTS.inc()
        log.info("timed_out", match=after.id, player=players[record.seat])
    if record.clocks_restarted:
        metrics.GRACES.inc()
        log.info("grace", match=after.id, players=seated)
    if change.match.game and not history.match.game:
        metrics.MATCHES_STARTED.inc()
        log.info("match_started", match=after.id, players=seated)
    if after.result and not before.result:
        ending = after.result.ending.name
        winner = None if after.result.winner is None else players[after.result.winner]
        metrics.MATCHES_ENDED.labels(ending).inc()
        log.info("match_ended", match=after.id, players=seated, ending=ending, winner=winner)
