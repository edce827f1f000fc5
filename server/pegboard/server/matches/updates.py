"""All that leaves the server about a match's cards, by way of the engine's projection."""

from datetime import UTC, datetime
from weakref import WeakKeyDictionary

from pegboard.codec import encode_update
from pegboard.codec.actions import fill_prompt
from pegboard.codec.updates import add_clocks, add_own_cards
from pegboard.engine import Event, Seat, update_for
from pegboard.engine.record import Record, record_game
from pegboard.engine.views import clock_views, event_for, finished_games, prompt_for, view_for
from pegboard.server.matches.history import History, point_of
from pegboard.server.store import EMPTY, Head
from pegboard.v1 import match_pb2

_last_public: WeakKeyDictionary[History, tuple[Head, int, bytes]] = WeakKeyDictionary()


def update_since(
    history: History, viewer: Seat | None, seen: Head | None, now: float
) -> match_pb2.Update:
    """The viewer's update, with the events after `seen`: all for EMPTY, and none if unknown."""
    write_update(message := match_pb2.Update(), history, viewer, seen, now)
    return message


def write_update(
    message: match_pb2.Update, history: History, viewer: Seat | None, seen: Head | None, now: float
) -> None:
    """A seat's update is a spectator's, with the seat's own cards and prompt added."""
    match, summary = history.match, history.summary
    events = history.events if seen == EMPTY else []
    if seen and (step := history.step_at(seen)):
        events = history.events[step.last_event :]
    message.MergeFromString(_public(history, events))
    add_clocks(message, clock_views(match, now))
    if viewer is None:
        return
    view = view_for(match.game, viewer) if match.game else None
    add_own_cards(message, viewer, [event_for(event, viewer) for event in events], view)
    if prompt := prompt_for(match, viewer, now):
        fill_prompt(message.prompt, prompt)
        message.prompt.id = history.steps[-1].prompts[viewer]
    if not summary.players[1] and not summary.result:
        message.join_code = summary.invitation.join_code


def _public(history: History, events: list[Event]) -> bytes:
    """Encoding costs more than the rules do, so all who are at the same place share one."""
    head, event_count, encoded = _last_public.get(history, (EMPTY, 0, b""))
    if head != history.head or event_count != len(events):
        message = encode_update(update_for(history.match, None, events), history.summary.message)
        message.ClearField("clocks")  # they run on
        message.resume_point = point_of(history.head)
        encoded = message.SerializeToString()
        _last_public[history] = history.head, len(events), encoded
    return encoded


def records_of(history: History) -> list[Record]:
    """The games that have ended, with every card."""
    summary = history.summary
    first, second = (player.name if player else "" for player in summary.players)
    randomness = summary.randomness[0] or b"", summary.randomness[1] or b""
    date = datetime.fromtimestamp(summary.created_at, UTC).date().isoformat()
    return [
        record_game(
            events,
            rules=summary.options.rules,
            players=(first, second),
            commitment=summary.secrets.commitment,
            randomness=randomness,
            tags={"Date": date, "Match": summary.id},
        )
        for events in finished_games(history.events)
    ]
