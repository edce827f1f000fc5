"""Which invitations a bot accepts."""

from collections.abc import Collection
from dataclasses import dataclass

from pegboard.client.update import MatchUpdate
from pegboard.engine import Counting
from pegboard.v1.match_pb2 import ACCESS_NAMED

_MOST_TIMED = 4


@dataclass(frozen=True, kw_only=True)
class Terms:
    """The defaults keep a stranger from winning by the clock, or by the counting."""

    rated: bool | None = None
    """True for rated matches alone, and False for unrated ones alone."""
    least_clock: float = 10
    """Seconds for a move."""
    counts: bool = False
    """Whether it plays rated matches in which the players count."""
    most_at_once: int | None = None
    """By default, four that are timed and any number that are not."""
    players: Collection[str] = ()
    """By name. By default, anyone."""

    def objection(self, invitation: MatchUpdate, playing: Collection[MatchUpdate]) -> str:
        """Empty if there is none, as for a tournament's game or a match that the bot asked for."""
        match, options, seat = (
            invitation.message.match,
            invitation.engine.match.options,
            invitation.seat,
        )
        is_challenge = match.access == ACCESS_NAMED and (seat == 1 or match.rematch_of)
        if seat is None or not is_challenge or match.HasField("tournament"):
            return ""
        name = invitation.names[seat.other].casefold()
        if self.players and name not in map(str.casefold, self.players):
            return "I play only certain players."
        if self.rated not in (None, match.rated):
            return f"I play only {'rated' if self.rated else 'unrated'} matches."
        if options.clock and options.clock.per_move_seconds < self.least_clock:
            return f"I need at least {self.least_clock:g} seconds a move."
        if match.rated and not self.counts and options.rules.counting is not Counting.AUTOMATIC:
            return "I play rated matches only with automatic counting."
        if self.most_at_once is not None:
            is_busy = len(playing) >= self.most_at_once
        else:
            timed = [each for each in playing if each.engine.match.options.clock]
            is_busy = options.clock is not None and len(timed) >= _MOST_TIMED
        return "I am playing as many matches as I can. Try again soon." if is_busy else ""
