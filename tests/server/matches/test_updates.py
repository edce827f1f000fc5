"""The server joins each update from parts that its viewers share."""

import asyncio
from random import Random

import pytest

from pegboard.codec import encode_update, parts
from pegboard.engine import Clock, Counting, MatchOptions, Ready, Rules, Seat, update_for
from pegboard.server.matches.log_pb2 import Invitation, MatchEntry, Sitter
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.history import History
from pegboard.server.matches.streams import updates
from pegboard.server.matches.streams.updates import encode_ahead, write_update
from pegboard.server.store import EMPTY, new_entry
from pegboard.v1.match_pb2 import Update


def whole_match(options, random):
    invited = Invitation(
        options=entries.write_options(options),
        secret=random.randbytes(32),
        first=Sitter(player_id="ana", name="Ana"),
        second=Sitter(player_id="li", name="李"),
    )
    history, now = History("m", new_entry(MatchEntry(invited=invited).SerializeToString())), 0
    yield history, 0, now
    while (match := history.match).to_move:
        seat, now = random.choice(match.to_move), now + 1
        action = random.choice(match.game.legal_moves(seat)[:8]) if match.game else Ready(b"mine")
        history.add(change := history.propose_action(seat, action, now))
        yield history, len(change.events), now
    yield history, len(history.events), now


def check_update(history, viewer, count, now):
    events = history.events[len(history.events) - count :]
    allowed = encode_update(update_for(history.match, viewer, events, now))
    allowed.match.CopyFrom(history.summary.message)
    allowed.resume_point = history.point
    if allowed.HasField("prompt"):
        allowed.prompt.id = history.prompts[viewer]

    encoded = write_update(history, viewer, count, now)
    assert Update.FromString(encoded) == allowed
    assert len(encoded) == allowed.ByteSize(), "no field is given twice"


@pytest.mark.parametrize(
    "options", [MatchOptions(), MatchOptions(Rules(61, Counting.MUGGINS), games=3, clock=Clock(30))]
)
def test_each_viewer_gets_just_what_the_projection_allows_in_an_ordinary_encoding(options):
    for history, count, now in whole_match(options, random := Random(1)):
        for viewer in random.sample([*Seat, None], 3):
            check_update(history, viewer, count, now)


async def test_so_does_one_whose_events_were_partly_encoded_ahead(monkeypatch):
    monkeypatch.setattr(updates, "_ENCODED_AT_ONCE", 7)
    for history, _, now in whole_match(MatchOptions(Rules(61)), random := Random(2)):
        if random.random() < 0.2:
            await asyncio.gather(encode_ahead(history, EMPTY), encode_ahead(history, EMPTY))
        for viewer in (*Seat, None):
            check_update(history, viewer, random.randint(0, len(history.events)), now)
    assert len(history.encoded_events.events) > 100


async def test_other_work_goes_on_while_a_long_run_of_events_is_written(monkeypatch):
    monkeypatch.setattr(updates, "_ENCODED_AT_ONCE", 20)
    *_, (history, count, now) = whole_match(MatchOptions(), Random(3))
    event_part, stretches = parts.event_part, [0]

    def counted(*arguments):
        stretches[-1] += 1
        return event_part(*arguments)

    async def tell():
        await encode_ahead(history, EMPTY)
        write_update(history, None, count, now)

    monkeypatch.setattr(parts, "event_part", counted)
    telling = asyncio.create_task(tell())
    while not telling.done():
        stretches.append(0)
        await asyncio.sleep(0)
    assert (sum(stretches), max(stretches)) == (count, 20)
