"""The terms of a rated match, which must give neither player an edge or a way out."""

from dataclasses import replace

from pegboard.engine import Clock, MatchOptions, OptionsError

_USUAL_SECONDS = 600


def rated_options(options: MatchOptions, *, against_house: bool = False) -> MatchOptions:
    if options.first_dealer is not None:
        raise OptionsError("In a rated match the players cut for the first deal.")
    clock = options.clock or Clock(_USUAL_SECONDS)
    if against_house and max(clock.per_move_seconds, clock.reserve_seconds) > _USUAL_SECONDS:
        raise OptionsError(
            "A rated match against the house gives at most ten minutes a move, and ten in reserve."
        )
    return replace(options, clock=clock)
