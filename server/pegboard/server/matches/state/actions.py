"""Judging an action: a pure function of the match's history, the caller and the time."""

from itertools import islice, pairwise

from pegboard.engine import (
    Action,
    Decline,
    Discard,
    IllegalMove,
    ResignGame,
    ResignMatch,
    Seat,
)
from pegboard.server.common.errors import Reason, Refusal, bad_request
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.history import Change, History, head_of
from pegboard.server.players.player import Player

_UNPROMPTED = Decline | ResignGame | ResignMatch


class Repeat(Exception):
    """The action was taken before, and gets its first answer again."""

    def __init__(self, event_number: int) -> None:
        self.event_number = event_number


def judge(history: History, player: Player, prompt_id: str, action: Action, now: float) -> Change:
    """Raises `Repeat`, `Refusal` or `IllegalMove` if there is nothing to store."""
    seat = seat_for(history, player)
    if isinstance(action, _UNPROMPTED):
        try:
            return history.propose_action(seat, action, now)
        except IllegalMove:
            _check_not_repeat(history, seat, action)
            raise

    open_prompt = history.prompts[seat]
    if prompt_id and prompt_id != open_prompt:
        raise _answer_old_prompt(history, seat, prompt_id, action)
    if open_prompt and not prompt_id:
        raise bad_request("prompt_id", "Name the prompt that this answers, in prompt_id.")
    return history.propose_action(seat, action, now)


def seat_for(history: History, player: Player) -> Seat:
    seat = history.summary.seat_of(player)
    if seat is None:
        raise Refusal(Reason.NOT_YOUR_SEAT, "You have no seat in this match.")
    return seat


def _answer_old_prompt(history: History, seat: Seat, prompt_id: str, action: Action) -> Exception:
    head = head_of(prompt_id)
    opened = history.step_at(head)
    if opened is None or prompt_id not in opened.prompts:
        return Refusal(
            Reason.PROMPT_UNKNOWN,
            "This match has had no such prompt. Answer the one in your latest update.",
        )
    if prompt_id != opened.prompts[seat]:
        return Refusal(Reason.NOT_YOUR_SEAT, "That prompt is the other seat's.")

    steps = pairwise(islice(history.steps, head.length - 1, None))
    before, closing = next(pair for pair in steps if pair[1].prompts[seat] != prompt_id)
    record = MatchEntry.FromString(closing.entry.data)
    if record.timed_out and (record.seat == seat or not history.summary.has_started):
        return Refusal(Reason.TOO_LATE, "The time for that ran out.")
    if record.seat != seat:
        return Refusal(Reason.PROMPT_SPENT, "That prompt has been withdrawn: its game is over.")
    if _same(entries.read_action(record), action):
        return Repeat(before.last_event + 1)
    return Refusal(Reason.PROMPT_SPENT, "That prompt has had another answer, which stands.")


def _check_not_repeat(history: History, seat: Seat, action: Action) -> None:
    # Each of these ends a game or the match, so the game's result says whether to look at all.
    if not history.match.results and not history.match.result:
        return
    for step, before in pairwise(reversed(history.steps)):
        record = MatchEntry.FromString(step.entry.data)
        if record.seat == seat and entries.read_action(record) == action:
            raise Repeat(before.last_event + 1)


def _same(first: Action | None, second: Action) -> bool:
    if isinstance(first, Discard) and isinstance(second, Discard):
        return sorted(first.cards) == sorted(second.cards)
    return first == second
