"""A seat's clock. Time is passed in, as seconds from any fixed moment."""

from __future__ import annotations

from typing import NamedTuple

from pegboard.engine.options import Clock

TIMEOUTS_TO_FORFEIT = 3


class SeatClock(NamedTuple):
    reserve_seconds: float = 0
    started_at: float | None = None
    """When its prompt opened, or None while it has none."""
    timeouts: int = 0
    """How many times in a row it has run out."""

    def deadline(self, clock: Clock) -> float | None:
        return (
            None
            if self.started_at is None
            else self.started_at + clock.per_move_seconds + self.reserve_seconds
        )

    def start(self, now: float) -> SeatClock:
        return SeatClock(self.reserve_seconds, now, self.timeouts)

    def stop(self, clock: Clock, now: float) -> SeatClock:
        """The seat moved: whatever it took beyond its time for a move comes off the reserve."""
        taken = 0 if self.started_at is None else now - self.started_at
        return SeatClock(max(self.reserve_seconds - max(taken - clock.per_move_seconds, 0), 0))

    def run_out(self) -> SeatClock:
        return SeatClock(timeouts=self.timeouts + 1)
