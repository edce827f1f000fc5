import asyncio
import gzip
import json
from types import SimpleNamespace

import pytest
from google.protobuf.json_format import MessageToDict

from pegboard.engine import Length, MatchOptions
from pegboard.server.transport.http import responses
from pegboard.server.transport.http.responses import JsonEncoder
from pegboard.v1.match_service_pb2 import GetMatchResponse
from pegboard.v1.play_service_pb2 import WatchResponse
from tests.server.kit import play_until
from tests.server.transport.http.kit import Call, fetch, frame, opened


def as_json(message):
    return MessageToDict(message, always_print_fields_with_no_presence=True)


async def test_a_large_answer_is_the_same_in_json_as_in_binary(server, ana):
    async with ana.play() as session:
        await ana.challenge("random", MatchOptions(games=1, length=Length.FIXED))
        ended = await play_until(session)
    call = Call("MatchService.GetMatch", {"matchId": ended.match_id, "withEvents": True})

    async def answer(codec, encoding):
        headers = {"content-type": f"application/{codec}", "accept-encoding": encoding}
        return (await fetch(server, call.path, call.encoded(codec), headers)).body

    binary = await answer("proto", "identity")
    assert len(binary) > responses._SMALL_BYTES
    expected = as_json(GetMatchResponse.FromString(binary))
    assert json.loads(await answer("json", "identity")) == expected
    assert json.loads(gzip.decompress(await answer("json", "gzip"))) == expected


@pytest.mark.parametrize("at_once", [1, 10])
async def test_large_answers_take_one_small_step_for_each_pass_of_the_loop(monkeypatch, at_once):
    refused = {"answer": {"refused": {"message": "Čedo" * 20, "facts": {"limit": "1"}}}}
    response = WatchResponse(notices=[refused] * 60)
    fields, encoder, done = responses.json_fields, JsonEncoder(), []
    monkeypatch.setattr(responses, "json_fields", lambda each: done.append(1) or fields(each))
    monkeypatch.setattr(responses, "time", SimpleNamespace(perf_counter=lambda: len(done)))

    texts = asyncio.gather(*[encoder.encode(None, response) for _ in range(at_once)])
    while not texts.done():
        before = len(done)
        await asyncio.sleep(0)
        assert len(done) - before <= 1
    assert [json.loads(text) for text in texts.result()] == [as_json(response)] * at_once


async def test_a_binary_stream_is_sent_as_it_was_encoded(server, ana, monkeypatch):
    monkeypatch.setattr(responses, "GetMessageClass", None)  # nothing can be parsed back
    invited = await ana.invite_anyone()
    call = Call("PlayService.Watch", {}, ana.token)
    headers = {"content-type": "application/connect+proto", **call.headers}
    async with opened(server, call.path, frame(b""), headers) as reply:
        notices = WatchResponse.FromString((await reply.chunk())[5:]).notices
    assert notices[-1].update.match.id == invited.match_id
