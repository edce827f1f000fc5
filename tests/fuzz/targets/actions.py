"""Actions, against matches at every stage.

An input is a byte that picks the match and a byte that picks how far it has got, and then a
`PlayRequest`. Each action's `match_id` says who sends it.
"""

import copy
import re
from functools import cache
from random import Random

from google.protobuf.message import DecodeError

from pegboard.codec import decode_action, encode_action
from pegboard.engine import (
    DECK,
    CallMuggins,
    CardError,
    Claim,
    Counting,
    Decline,
    Discard,
    IllegalMove,
    Move,
    OnTimeout,
    PlayCard,
    Ready,
    ResignGame,
    ResignMatch,
    Seat,
    view_for,
)
from pegboard.server.common.errors import Refusal, refusal_for
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.actions import Repeat, judge
from pegboard.server.matches.state.history import History
from pegboard.server.players.player import Player
from pegboard.server.store import Entry
from pegboard.v1.play_service_pb2 import ActRequest, PlayRequest
from tests.engine.record.kit import options, some_move
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show

_SEATED = Player("a", "Ana"), Player("c", "Čedo")
_CALLERS = {"a": _SEATED[0], "c": _SEATED[1], "l": _SEATED[0]._replace(only_in="a tournament")}
_STRANGER = Player("s", "Stranger")
_CLOCK, _DIRECTOR = "t", "d"
_MATCHES = (
    options(counting=Counting.AUTOMATIC, on_timeout=OnTimeout.FORFEIT),
    options(counting=Counting.MANUAL),
    options(counting=Counting.MUGGINS, games=2),
)
_NOW = 1000.0

WORDS = [*ODD_TEXT, b"\xff\xff\xff\xff\x07", b"\xff" * 9 + b"\x01"]


def seeds():
    endings = [Decline(), ResignGame(1), ResignGame(2), ResignMatch()]
    for number in range(len(_MATCHES)):
        _, requests = _played(number)
        for stage in [*range(0, 20, 2), *range(len(requests) - 2, len(requests) + 1)]:
            lately = requests[max(stage - 1, 0) : stage + 2]
            ending = ActRequest(match_id="a", action=encode_action(endings[stage // 2 % 4]))
            upset = ActRequest(match_id=_CLOCK if stage % 4 else _DIRECTOR)
            for actions in ([*lately, ending], [upset, *lately]):
                yield bytes([number, stage]) + PlayRequest(actions=actions).SerializeToString()


def mutated(data, random):
    """Most changes of bytes leave no message at all. These leave one that is nearly right."""
    number, stage = data[:2].ljust(2, b"\0")
    _, played = _played(number % len(_MATCHES))
    requests = list(_requests(data))
    if not requests or random.random() < 0.1:
        stage = random.randrange(len(played))
        requests = []
    place = random.randrange(len(requests) + 1)
    request = copy.copy(played[(stage + place + random.choice([0, 0, -1, -2, 1])) % len(played)])
    if random.random() < 0.3:
        request.match_id = random.choice([*_CALLERS, _STRANGER.id, _CLOCK, _DIRECTOR])
    if random.random() < 0.6:
        request.action.CopyFrom(encode_action(_any_action(random)))
    requests[place : place + random.randrange(2)] = [request]
    return bytes([number, stage]) + PlayRequest(actions=requests).SerializeToString()


def _any_action(random):
    number, cards = random.randrange(-2, 40), random.choices(DECK, k=random.choice([1, 2, 2, 3]))
    return random.choice(
        [
            *(PlayCard(cards[0]), Discard(tuple(cards)), Claim(number), CallMuggins(number)),
            *(Ready(bytes(number + 30)), Decline(), ResignGame(number % 4), ResignMatch()),
        ]
    )


def _requests(data):
    try:
        return PlayRequest.FromString(data[2:]).actions
    except DecodeError:
        return []


def check(data):
    if requests := _requests(data):
        stages, _ = _played(data[0] % len(_MATCHES))
        history = _copy(stages[data[1] % len(stages)])
        for request in requests[:20]:
            if request.match_id in (_CLOCK, _DIRECTOR):
                _interrupt(history, request.match_id)
            else:
                _act(history, _CALLERS.get(request.match_id, _STRANGER), request)


def _act(history, caller, request):
    before = _state(history)
    seat = Seat(_SEATED.index(caller)) if caller in _SEATED else None
    try:
        if (action := decode_action(request.action)) is None:
            return
        change = judge(history, caller, request.prompt_id, action, _NOW)
    except CardError as error:
        check_is_fit_to_show(refusal_for(error).message().message)
    except (Refusal, IllegalMove) as error:
        _check_refusal(refusal_for(error), history.match.game, seat, action)
    except Repeat as repeat:
        assert seat is not None and 1 <= repeat.event_number <= len(history.events)
    else:
        assert _state(history) == before
        _check_was_allowed(history, seat, request.prompt_id, action)
        first_event = len(history.events) + 1
        _store(history, change)
        try:
            judge(history, caller, request.prompt_id, action, _NOW)
        except Repeat as repeat:
            assert repeat.event_number == first_event
            return
        raise AssertionError("An action was taken twice.")
    assert _state(history) == before, "A refused action changed the match."


def _check_refusal(refusal, game, seat, action):
    check_is_fit_to_show(refusal.message().message)
    if game:
        named = set(re.findall(r"\b[2-9ATJQK][CDHS]\b", f"{refusal.sentence} {refusal.facts}"))
        hidden = {card.name for card in view_for(game, seat).unseen if card.name not in str(action)}
        assert not named & hidden, "A refusal names a card that its caller has not seen."


def _check_was_allowed(history, seat, prompt_id, action):
    assert seat is not None, "Somebody with no seat acted."
    assert not history.match.result
    if isinstance(action, Move | Ready):
        assert prompt_id and prompt_id == history.steps[-1].prompts[seat]
    if isinstance(action, Move):
        move = Discard(tuple(sorted(action.cards))) if isinstance(action, Discard) else action
        assert move in history.match.game.legal_moves(seat)


def _interrupt(history, by):
    if not history.match.result:
        record = entries.new_record(_NOW, history.match.to_move[0])
        setattr(record, "timed_out" if by == _CLOCK else "called_off", True)
        _store(history, history.propose(record))


def _store(history, change):
    """As another process would read it. Ids are counted, so a saved input keeps its prompts."""
    events = len(history.events)
    history.replay(Entry(len(history.steps).to_bytes(6), change.step.entry.data))
    assert (history.match, history.events[events:]) == (change.match, change.events)
    assert history.summary == change.summary


def _state(history):
    return history.match, history.summary, history.head, len(history.steps), len(history.events)


def _copy(history):
    other = copy.copy(history)
    other.steps, other.events = list(history.steps), list(history.events)
    return other


@cache
def _played(number):
    """A whole match: its history before each action and after the last, and those actions."""
    record, random = entries.new_record(_NOW), Random(number)
    invitation = record.invited
    invitation.options.CopyFrom(entries.write_options(_MATCHES[number]))
    invitation.first.CopyFrom(entries.write_sitter(_SEATED[0]))
    invitation.second.CopyFrom(entries.write_sitter(_SEATED[1]))
    invitation.secret, invitation.expires_ms = random.randbytes(32), 2_000_000
    history = History("a match", Entry(bytes(6), record.SerializeToString()))
    stages, requests = [_copy(history)], []
    while not history.match.result:
        game, seat = history.match.game, random.choice(history.match.to_move)
        action = some_move(game, seat, random) if game else Ready(b"luck")
        caller, prompt_id = _SEATED[seat], history.steps[-1].prompts[seat]
        _store(history, judge(history, caller, prompt_id, action, _NOW))
        stages.append(_copy(history))
        requests.append(
            ActRequest(match_id=caller.id, prompt_id=prompt_id, action=encode_action(action))
        )
    return stages, requests
