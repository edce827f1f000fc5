"""The terms of a rated match, which must give neither player an edge or a way out."""

from dataclasses import replace

from pegboard.engine import Clock, MatchOptions, OptionsError

_USUAL_SECONDS = 600


def rated_options(options: MatchOptions, *, against_house: bool = False) -> MatchOptions:
    if options.first_dealer is not None:
        raise OptionsError("In a rated match the players cut for the first deal.")
    clock = options.clock or Clock(_USUAL_SECONDS)
    if against_house:
        per_move = min(clock.per_move_seconds, _USUAL_SECONDS)
        clock = Clock(per_move, min(clock.reserve_seconds, _USUAL_SECONDS), clock.on_timeout)
    return replace(options, clock=clock)
