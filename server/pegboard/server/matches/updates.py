"""All that leaves the server about a match's cards, by way of the engine's projection."""

from datetime import UTC, datetime

from pegboard.codec import encode_update
from pegboard.engine import Seat, update_for
from pegboard.engine.record import Record, record_game
from pegboard.engine.views import finished_games
from pegboard.server.matches.history import History, point_of
from pegboard.server.store import EMPTY, Head
from pegboard.v1 import match_pb2


def update_since(
    history: History, viewer: Seat | None, seen: Head | None, now: float
) -> match_pb2.Update:
    """The viewer's update, with the events after `seen`: all for EMPTY, and none if unknown."""
    events = history.events if seen == EMPTY else []
    if seen and (step := history.step_at(seen)):
        events = history.events[step.last_event :]
    summary = history.summary
    message = encode_update(update_for(history.match, viewer, events, now), summary.message)
    message.resume_point = point_of(history.head)
    if viewer is not None and (prompt_id := history.steps[-1].prompts[viewer]):
        message.prompt.id = prompt_id
    if viewer is Seat.FIRST and not summary.players[Seat.SECOND] and not summary.result:
        message.join_code = summary.invitation.join_code
    return message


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
