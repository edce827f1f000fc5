import pytest
from google.protobuf import json_format

from pegboard.codec import decode_update, encode_update
from pegboard.conformance.later_version import from_a_later_version
from pegboard.engine import Ending, Match, MatchOptions, Ready, ResignMatch, Seat
from pegboard.engine.shuffle import Secrets
from pegboard.engine.views import update_for
from pegboard.v1 import play_service_pb2 as pb


def whole_match():
    match, events = Match.invite(MatchOptions(), Secrets.from_seed("1")), []
    for seat, action in [*((seat, Ready()) for seat in Seat), (Seat.FIRST, ResignMatch())]:
        match, more = match.act(seat, action)
        events += more
    return encode_update(update_for(match, Seat.FIRST, events))


def as_we_read_it(response):
    return type(response).FromString(from_a_later_version(response).SerializeToString())


def test_new_events_leave_the_numbers_without_gaps_and_the_old_ones_in_order():
    update = whole_match()
    unknown, notice = as_we_read_it(pb.WatchResponse(notices=[{"update": update}])).notices
    assert unknown.WhichOneof("kind") is None
    later = notice.update
    assert [event.number for event in later.events] == list(range(1, later.last_event + 1))
    kinds = [event.WhichOneof("kind") for event in later.events]
    assert None in kinds
    assert list(filter(None, kinds)) == [event.WhichOneof("kind") for event in update.events]
    assert kinds[-1] == "match_ended"


def test_the_sdk_reads_an_unknown_ending_as_the_nearest_that_it_knows():
    later = as_we_read_it(pb.WatchResponse(notices=[{"update": whole_match()}])).notices[-1].update
    assert decode_update(later).match.result.ending is Ending.RESIGNED
    later.match.result.ClearField("winner")
    assert decode_update(later).match.result.ending is Ending.CALLED_OFF


def test_the_heartbeat_still_comes_first():
    later = as_we_read_it(pb.PlayResponse(notices=[{"heartbeat": {}}]))
    assert [notice.WhichOneof("kind") for notice in later.notices] == ["heartbeat", None]


def test_in_json_they_have_names_that_a_strict_parser_refuses():
    text = json_format.MessageToJson(
        from_a_later_version(pb.WatchResponse(notices=[{"update": whole_match()}]))
    )
    assert all(name in text for name in ("laterField", "laterKind", "ENDING_LATER"))
    with pytest.raises(json_format.ParseError):
        json_format.Parse(text, pb.WatchResponse())
