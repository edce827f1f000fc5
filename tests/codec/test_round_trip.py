"""What is encoded, sent and decoded is what it was."""

from random import Random
from typing import get_args

import pytest

from pegboard.codec import (
    decode_action,
    decode_options,
    decode_update,
    encode_action,
    encode_options,
    encode_update,
)
from pegboard.engine import (
    Action,
    Clock,
    Counting,
    Decline,
    Event,
    Length,
    Match,
    MatchOptions,
    NextDealer,
    OnTimeout,
    Ready,
    ResignGame,
    ResignMatch,
    Rules,
    Seat,
    Secrets,
    update_for,
)
from pegboard.v1 import action_pb2, event_pb2, game_pb2

OPTIONS = [
    MatchOptions(),
    MatchOptions(Rules(61, Counting.MANUAL), 2, Length.FIXED, Seat.FIRST, NextDealer.ALTERNATE),
    MatchOptions(Rules(61, Counting.MUGGINS), 5, clock=Clock(1.5, 20, OnTimeout.MOVE)),
    MatchOptions(first_dealer=Seat.SECOND, clock=Clock(30)),
]


def sent(message):
    return type(message).FromString(message.SerializeToString())


def whole_match(options, random):
    """Each step's action (None for a timeout), match, events and time."""
    match, now = Match.invite(options, Secrets.ending_in(random.randbytes(8), options.games), 60), 0
    yield None, match, [], now
    while match.to_move:
        seat, now, action = random.choice(match.to_move), now + random.random(), None
        if match.game and options.clock and random.random() < 0.02:
            match, events = match.time_out(seat, now)
        else:
            if not match.game:
                action = Ready(random.randbytes(seat * 3))
            elif options.games == 5 and random.random() < 0.02:
                action = ResignGame(match.game.number)
            else:
                action = random.choice(match.game.legal_moves(seat)[:8])
            match, events = match.act(seat, action, now)
        yield action, match, events, now


@pytest.fixture(scope="module")
def steps():
    steps = [step for options in OPTIONS for step in whole_match(options, Random(1))]
    invited, playing = steps[0][1], steps[2][1]
    for match, action in [(invited, Decline()), (playing, ResignMatch())]:
        steps.append((action, *match.act(Seat.FIRST, action), 0))
    return [*steps, (None, *invited.time_out(Seat.FIRST, 60), 60), (None, *playing.call_off(), 0)]


@pytest.mark.parametrize("viewer", [*Seat, None])
def test_every_update_of_whole_matches(steps, viewer):
    for _, match, events, now in steps:
        update = update_for(match, viewer, events, now)
        assert decode_update(sent(encode_update(update))) == update
    assert {type(event) for _, _, events, _ in steps for event in events} == set(get_args(Event))


def test_every_action(steps):
    actions = [action for action, *_ in steps if action]
    assert [decode_action(sent(encode_action(action))) for action in actions] == actions
    assert set(map(type, actions)) == set(get_args(Action))


def test_options_and_their_defaults():
    assert [decode_options(sent(encode_options(options))) for options in OPTIONS] == OPTIONS
    assert decode_options(game_pb2.MatchOptions()) == MatchOptions()


def test_what_a_newer_server_adds_is_passed_over(steps):
    _, match, events, _ = steps[2]
    update = update_for(match, Seat.FIRST, events)
    message, unknown_kind = encode_update(update), b"\xfa\x06\x00"
    message.events.extend([event_pb2.Event.FromString(unknown_kind)])
    message.events.add(scored={"reason": 99})
    message.prompt.ParseFromString(unknown_kind)
    decoded = decode_update(sent(message))
    assert (decoded.events, decoded.view, decoded.prompt) == (update.events, update.view, None)
    assert decode_action(action_pb2.Action.FromString(unknown_kind)) is None
