"""All that leaves the server about a match's cards, by way of the engine's projection."""

import asyncio
from datetime import UTC, datetime

from pegboard.codec import parts
from pegboard.engine import Seat
from pegboard.engine.events import Event
from pegboard.engine.record import Record, record_game
from pegboard.engine.views import (
    clock_views,
    event_for,
    finished_games,
    own_cards,
    seconds_left,
    view_for,
)
from pegboard.server.limits import cpu
from pegboard.server.matches.state.history import EncodedEvents, EncodedUpdate, History
from pegboard.server.store import EMPTY, Head
from pegboard.v1.match_pb2 import Update

_USUAL_EVENTS = 50
"""More than any one move brings."""
_WRITTEN_AT_ONCE = 500
"""About a game's. A match of 100 games has 40,000."""


def update_since(history: History, viewer: Seat | None, seen: Head | None, now: float) -> Update:
    return Update.FromString(write_update(history, viewer, events_since(history, seen), now))


def events_since(history: History, seen: Head | None) -> int:
    """How many come after `seen`: all for EMPTY, and none if it is unknown."""
    if seen and (step := history.step_at(seen)):
        return len(history.events) - step.last_event
    return len(history.events) if seen == EMPTY else 0


async def write_ahead(history: History, seen: Head | None) -> None:
    """Before an update that may be long, since every game waits while one is written."""
    if events_since(history, seen) > _WRITTEN_AT_ONCE:
        ahead = history.written_ahead = history.written_ahead or EncodedEvents([], [])
        while len(history.events) - (start := len(ahead.events)) > _WRITTEN_AT_ONCE:
            with cpu.measured():
                _add_events(ahead, history.events[start : start + _WRITTEN_AT_ONCE], start + 1)
            await asyncio.sleep(0)


def write_update(history: History, viewer: Seat | None, event_count: int, now: float) -> bytes:
    """An encoded `Update`, with that many of the latest events."""
    if event_count <= _USUAL_EVENTS:
        return _write(history, viewer, event_count, now)
    with cpu.measured():
        return _write(history, viewer, event_count, now)


def _write(history: History, viewer: Seat | None, event_count: int, now: float) -> bytes:
    """A seat's update is a spectator's, with its own cards and prompt added.

    So the two seats and any number of spectators share most of the work.
    """
    match, told = history.match, history.told
    if told is None or told.event_count != event_count:
        told = history.told = _tell_everyone(history, event_count)
    events, with_hidden_cards = told.written
    if with_hidden_cards and viewer is not None:
        events, first = events.copy(), match.last_event - event_count + 1
        for number in with_hidden_cards:
            event = event_for(history.events[number - 1], viewer)
            events[number - first] = parts.event_part(event, number, viewer)
    update = told.start + b"".join(events)
    if match.options.clock:
        update += parts.clocks_part(clock_views(match, now))
    if viewer is None:
        return update + parts.view_part(told.table) if match.game else update
    update += parts.seat_part(viewer)
    if match.game:
        update += parts.view_part(told.table, *own_cards(match.game, viewer))
    else:
        update += parts.join_code_part(history.summary.open_join_code)
    if ask := match.ask(viewer):
        update += parts.prompt_part(history.prompts[viewer], ask, seconds_left(match, viewer, now))
    return update


def _tell_everyone(history: History, event_count: int) -> EncodedUpdate:
    match, known = history.match, history.match.last_event - event_count
    start = history.summary.encoded + parts.place_part(match.last_event, history.point)
    table = parts.write_table(view_for(match.game, None)) if match.game else b""
    if (ahead := history.written_ahead) and known < len(ahead.events):
        written = EncodedEvents(
            ahead.events[known:], [n for n in ahead.with_hidden_cards if n > known]
        )
        known = len(ahead.events)
    else:
        written = EncodedEvents([], [])
    _add_events(written, history.events[known:], known + 1)
    return EncodedUpdate(event_count, start, table, written)


def _add_events(written: EncodedEvents, events: list[Event], first_number: int) -> None:
    encoded, with_hidden_cards = written
    for number, event in enumerate(events, first_number):
        public = event_for(event, None)
        encoded.append(parts.event_part(public, number, None))
        if public is not event:
            with_hidden_cards.append(number)


def records_of(history: History) -> list[Record]:
    """The games that have ended, with every card."""
    return [record_of(history, events) for events in finished_games(history.events)]


def record_of(history: History, game: list[Event]) -> Record:
    summary = history.summary
    first, second = (player.name if player else "" for player in summary.players)
    date = datetime.fromtimestamp(summary.created_at, UTC).date().isoformat()
    return record_game(
        game,
        rules=summary.options.rules,
        players=(first, second),
        commitment=summary.secrets.commitment,
        randomness=(summary.randomness[0] or b"", summary.randomness[1] or b""),
        tags={"Date": date, "Match": summary.id},
    )
