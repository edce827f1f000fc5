"""Only the absentee runs out of time, and even that clock never runs through an outage."""

from pegboard.server.store.heartbeats import BEAT_SECONDS

_UNNOTICED_SECONDS = BEAT_SECONDS
"""Servers learn of an outage by their heartbeats, so its two ends are blurred by this much."""


def check(final, absentee, outages):
    for seat, started_at, deadline in final.clocks_run_out:
        during = [each.fault for each in outages if _overlaps(each, started_at, deadline)]
        if during:
            yield f"seat {seat} ran out of time while {during[0]}."
        elif seat != absentee:
            yield f"seat {seat} ran out of time, though it answers every prompt at once."


def _overlaps(outage, started_at, deadline):
    blur = min(_UNNOTICED_SECONDS, outage.until - outage.since)
    return started_at < outage.until - blur and outage.since + blur < deadline
