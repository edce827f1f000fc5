"""Each viewer's updates are the log's events as that viewer may see them, one after another."""

from pegboard.engine.views import event_for


def check(seen, final):
    for viewer, sightings in seen.items():
        if trouble := _first_trouble(viewer.seat, sightings, final):
            yield f"{viewer.name} {trouble}"
        elif final.summary.result and final.points.get(sightings[-1].point) != len(final.steps) - 1:
            yield f"{viewer.name} was never told how it ended."
    seats = {viewer.seat for viewer in seen}
    for seat, sitter in enumerate(final.summary.sitters):
        if not sitter.is_house and seat not in seats:
            yield f"{sitter.name} was never told of it."


def _first_trouble(seat, sightings, final):
    before = None
    for sighting in sightings:
        point, last_event, events = sighting
        if point not in final.points or final.steps[final.points[point]].last_event != last_event:
            return f"was shown {point}, which the log has never been."
        first = last_event - len(events)
        due = [event_for(event, seat) for event in final.events[first:last_event]]
        if _typed(events) != _typed(due):
            return f"was told other events than the log has, from {first + 1} to {last_event}."
        if not _follows(before, sighting, final, seat):
            return f"went from event {before.last_event if before else 0} to event {first + 1}."
        before = sighting
    return None


def _follows(before, sighting, final, seat):
    first = sighting.last_event - len(sighting.events)
    if before is None:  # a player's new stream opens with a match as it stands
        return first == 0 or (seat is not None and not sighting.events)
    return final.points[before.point] <= final.points[sighting.point] and first == before.last_event


def _typed(events):
    """Events are tuples, and two kinds can have equal fields."""
    return [(type(event), event) for event in events]
