"""When a clock has really run out. An action is in time until its timeout is stored."""

from pegboard.engine import Seat
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.history import Change, History
from pegboard.server.matches.state.summary import READY_SECONDS
from pegboard.server.store.heartbeats import ServerHeartbeats, is_in_the_future


def judge_deadline(heartbeats: ServerHeartbeats, history: History, now: float) -> Change | None:
    """A timeout, a period of grace, or nothing yet."""
    running = history.match.next_deadline()
    if running is None:
        return None
    if is_in_the_future(_latest_start(history), now):
        return _restart(history, now)
    if now < running[0]:
        return None
    deadline, seat = running
    started_at = history.match.clocks[seat].started_at if history.match.game else None
    if heartbeats.lapsed_since(deadline - READY_SECONDS if started_at is None else started_at):
        return _restart(history, now)
    if not heartbeats.all_heard_after(deadline):
        return None
    record = entries.new_record(now, seat)
    record.timed_out = True
    return history.propose(record)


def spare_reserve(
    heartbeats: ServerHeartbeats, seat: Seat, history: History, now: float
) -> Change | None:
    """Restart the clock of a seat whose move would draw on its reserve because of a lapse."""
    clock, running = history.match.options.clock, history.match.clocks[seat]
    if not clock or not history.match.game or history.match.prompts[seat] is None:
        return None
    if not running.reserve_seconds or running.started_at is None:
        return None
    if now - running.started_at > clock.per_move_seconds and heartbeats.lapsed_since(
        running.started_at
    ):
        return _restart(history, now)
    return None


def _latest_start(history: History) -> float:
    if not history.match.game:
        return history.summary.expiry_set_at
    return max([clock.started_at or 0 for clock in history.match.clocks])


def _restart(history: History, now: float) -> Change:
    record = entries.new_record(now)
    record.clocks_restarted = True
    return history.propose(record)
