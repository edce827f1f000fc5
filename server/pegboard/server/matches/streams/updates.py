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
from pegboard.server.matches.match_log import MatchLog, MatchLogs
from pegboard.server.matches.state.history import EncodedEvents, EncodedUpdate, History
from pegboard.server.store import EMPTY, Head
from pegboard.v1.match_pb2 import Update

_ENCODED_AT_ONCE = 500
"""About a game's. A match of 100 games has 40,000."""


def update_since(history: History, viewer: Seat | None, seen: Head | None, now: float) -> Update:
    return Update.FromString(write_update(history, viewer, events_since(history, seen), now))


def events_since(history: History, seen: Head | None) -> int:
    """How many come after `seen`: all for EMPTY, and none if it is unknown."""
    if seen and (step := history.step_at(seen)):
        return len(history.events) - step.last_event
    return len(history.events) if seen == EMPTY else 0


async def read_to_show(matches: MatchLogs, match_id: str, seen: Head | None) -> MatchLog:
    """A match, for a viewer who is about to be sent every event since `seen`."""
    log = await matches.read(match_id)
    await encode_ahead(log.state, seen)
    return log


async def encode_ahead(history: History, seen: Head | None) -> None:
    """Encode a long run of events a part at a time, so that other games need not wait for it."""
    if events_since(history, seen) > _ENCODED_AT_ONCE:
        ahead = history.encoded_events = history.encoded_events or EncodedEvents([], [])
        while len(history.events) - (start := len(ahead.events)) > _ENCODED_AT_ONCE:
            _add_events(ahead, history.events[start : start + _ENCODED_AT_ONCE], start + 1)
            await asyncio.sleep(0)


def write_update(history: History, viewer: Seat | None, event_count: int, now: float) -> bytes:
    """An encoded `Update`, with that many of the latest events.

    A seat's update is a spectator's, with its own cards and prompt added, so the two seats and
    any number of spectators share most of the work.
    """
    match, shared = history.match, history.shared_update
    if shared is None or shared.event_count != event_count:
        shared = history.shared_update = _spectators_update(history, event_count)
    events, with_hidden_cards = shared.events
    if with_hidden_cards and viewer is not None:
        events, first = events.copy(), match.last_event - event_count + 1
        for number in with_hidden_cards:
            event = event_for(history.events[number - 1], viewer)
            events[number - first] = parts.event_part(event, number, viewer)
    update = shared.start + b"".join(events)
    if match.options.clock:
        update += parts.clocks_part(clock_views(match, now))
    if viewer is None:
        return update + parts.view_part(shared.table) if match.game else update
    update += parts.seat_part(viewer)
    if match.game:
        update += parts.view_part(shared.table, *own_cards(match.game, viewer))
    else:
        update += parts.join_code_part(history.summary.open_join_code)
    if ask := match.ask(viewer):
        update += parts.prompt_part(history.prompts[viewer], ask, seconds_left(match, viewer, now))
    return update


def _spectators_update(history: History, event_count: int) -> EncodedUpdate:
    match, known = history.match, history.match.last_event - event_count
    start = history.summary.encoded + parts.place_part(match.last_event, history.point)
    table = parts.write_table(view_for(match.game, None)) if match.game else b""
    if (ahead := history.encoded_events) and known < len(ahead.events):
        encoded = EncodedEvents(
            ahead.events[known:], [n for n in ahead.with_hidden_cards if n > known]
        )
        known = len(ahead.events)
    else:
        encoded = EncodedEvents([], [])
    _add_events(encoded, history.events[known:], known + 1)
    return EncodedUpdate(event_count, start, table, encoded)


def _add_events(encoded: EncodedEvents, events: list[Event], first_number: int) -> None:
    for number, event in enumerate(events, first_number):
        public = event_for(event, None)
        encoded.events.append(parts.event_part(public, number, None))
        if public is not event:
            encoded.with_hidden_cards.append(number)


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
