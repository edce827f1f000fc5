import asyncio
import json
from base64 import b64decode, b64encode

import pytest

from pegboard.v1.player_service_pb2 import ListHouseBotsResponse
from tests.server.kit import until
from tests.server.transport.http.kit import (
    Call,
    Refused,
    by_connect,
    by_grpc_web,
    fetch,
    frame,
    opened,
    post_json,
    watch,
)

JSON = {"content-type": "application/json"}
HOUSE_BOTS = "/pegboard.v1.PlayerService/ListHouseBots"
SPECTATE = "/pegboard.v1.PlayService/Spectate"


async def test_a_whole_game_can_be_played_in_json_and_zeros_are_printed(server):
    token = (await post_json(server, "PlayerService.SignUp", {"name": "Ana"}))["token"]
    bot = (await post_json(server, "PlayerService.ListHouseBots", b""))["players"][0]["name"]
    wish = {"house_bot": bot, "options": {"target": 61}}
    update = (await post_json(server, "MatchService.CreateMatch", wish, token))["update"]
    match = {"matchId": update["match"]["id"]}
    counts = set()

    while "result" not in update["match"]:
        if prompt := update.get("prompt"):
            action = {"ready": {}}
            if "discard" in prompt:
                action = {"discard": {"cards": prompt["discard"]["cards"][:2]}}
                counts.add(update["view"]["count"])
            elif "play" in prompt:
                action = {"play": {"card": prompt["play"]["cards"][0]}}
            request = {**match, "promptId": prompt["id"], "action": action}
            assert "eventNumber" in await post_json(server, "PlayService.Act", request, token)
        update = (await post_json(server, "MatchService.GetMatch", match, token))["update"]

    assert max(update["match"]["results"][0]["scores"]) == 61
    assert (update["seat"], counts) == (0, {0})


async def test_every_rpc_of_every_service_is_there(server):
    for service in server.services:
        for method in service.descriptor.methods:
            if not method.client_streaming:
                call = Call(f"{service.descriptor.name}.{method.name}", {}, "forged")
                assert (await by_connect(server, call)).code == "UNAUTHENTICATED"


async def test_curl_can_read_the_reason_and_facts_without_decoding_anything(server):
    error = await post_json(server, "MatchService.GetMatch", {"matchId": "none"})
    info = error["details"][0]["debug"]
    assert (info["reason"], info["metadata"]) == ("MATCH_NOT_FOUND", {"match_id": "none"})


@pytest.mark.parametrize(
    ("body", "field", "words"),
    [
        (b"{houseBot: 'steady'}", "", "not a JSON object"),
        (b"[]", "", "not a JSON object"),
        (b"[" * 100_000, "", "not a JSON object"),
        ({"housebot": "steady"}, "housebot", "It has requestId, options, houseBot"),
        ({"options": {"target": "high"}}, "options.target", "cannot be '\"high\"'"),
        ({"options": {"target": 1e400}}, "options.target", "cannot be"),
        ({"options": {"counting": "muggins"}}, "options.counting", "COUNTING_MUGGINS"),
        ({"options": {"clock": {"seconds": 3}}}, "options.clock.seconds", "perMoveSeconds"),
        ({"options": 5}, "options", "cannot be '5'"),
        ({"seed": "\ud800"}, "seed", "cannot be"),
        ({"\ud800": 1}, "\\ud800", "no field"),
        ({"anyone": {}, "withCode": {}}, "", "only one"),
    ],
    ids=lambda value: ascii(value)[:30],
)
async def test_a_slip_in_json_is_named(server, body, field, words):
    refused = await by_connect(server, Call("MatchService.CreateMatch", body), "json")
    assert (refused.reason, refused.facts) == ("BAD_REQUEST", {"field": field})
    assert words in refused.sentence


@pytest.mark.parametrize(
    ("method", "path", "headers", "status", "words"),
    [
        ("GET", HOUSE_BOTS, {}, 405, "POST"),
        ("POST", HOUSE_BOTS, {"content-type": "text/plain"}, 415, "application/json"),
        ("POST", HOUSE_BOTS, {"content-type": "application/grpc"}, 415, "application/json"),
        ("POST", HOUSE_BOTS, {**JSON, "content-encoding": "gzip"}, 400, "gzip"),
        ("POST", HOUSE_BOTS, {**JSON, "content-encoding": "lzw"}, 501, "gzip"),
        ("POST", HOUSE_BOTS, {**JSON, "authorization": "Bearer \xff"}, 401, "token"),
        ("POST", "/pegboard.v1.PlayerService/Shuffle", JSON, 404, "no call 'Shuffle'"),
        ("POST", "/pegboard.v1.PlayService/Watch", JSON, 415, "application/connect+json"),
        ("POST", "/pegboard.v1.PlayService/Play", JSON, 400, "Watch and Act"),
    ],
)
async def test_a_first_try_gone_wrong_is_told_what_to_do(
    server, method, path, headers, status, words
):
    reply = await fetch(server, path, b"{}", headers, method=method)
    assert reply.status == status
    assert words in Refused.of_json(json.loads(reply.body)).sentence


async def test_an_unknown_compression_is_unimplemented_in_every_protocol(server):
    reply = await fetch(server, HOUSE_BOTS, b"{}", {**JSON, "content-encoding": "lzw"})
    assert json.loads(reply.body)["code"] == "unimplemented"

    headers = {"content-type": "application/connect+json", "connect-content-encoding": "lzw"}
    reply = await fetch(server, SPECTATE, frame(b"{}"), headers)
    refused = Refused.of_json(json.loads(reply.body[5:])["error"])
    assert refused.code == "UNIMPLEMENTED"
    assert "Use gzip" in refused.sentence

    for path in (HOUSE_BOTS, SPECTATE):
        headers = {"content-type": "application/grpc-web", "grpc-encoding": "lzw"}
        assert b"grpc-status: 12\r\n" in (await fetch(server, path, frame(b""), headers)).body


@pytest.mark.parametrize("kind", ["connect+proto", "grpc-web", "grpc-web-text"])
async def test_a_stream_tells_nginx_not_to_buffer_it(ana, server, kind):
    call = Call("PlayService.Watch", {}, ana.token)
    body = b64encode(frame(b"")) if kind.endswith("text") else frame(b"")
    headers = {"content-type": f"application/{kind}", **call.headers}
    async with opened(server, call.path, body, headers) as reply:
        assert reply.headers["x-accel-buffering"] == "no"


async def test_play_points_a_client_library_to_watch_and_act(club, server):
    call = Call("PlayService.Play", {}, (await club.player("Ana")).token)
    for refused in (await by_connect(server, call), await by_grpc_web(server, call)):
        assert "Use Watch and Act" in refused.sentence


async def test_a_small_body_that_unpacks_without_end_is_stopped(server):
    call = Call("PlayerService.SignUp", bytes(20_000_000), compress=True)
    assert (await by_connect(server, call)).reason == "MESSAGE_TOO_LARGE"
    assert (await by_grpc_web(server, call)).reason == "MESSAGE_TOO_LARGE"


async def test_base64_may_come_in_padded_pieces_but_must_be_base64(server):
    headers = {"content-type": "application/grpc-web-text"}
    pieces = b64encode(frame(b"")[:1]) + b64encode(frame(b"")[1:])
    async with opened(server, HOUSE_BOTS, pieces, headers) as reply:
        assert reply.headers["content-type"] == "application/grpc-web-text+proto"
        assert ListHouseBotsResponse.FromString(b64decode(await reply.chunk())[5:]).players

    reply = await fetch(server, HOUSE_BOTS, b"not base64!", headers)
    assert b"grpc-status: 3\r\n" in b64decode(reply.body)


async def notices(reply):
    return json.loads((await reply.chunk())[5:])["notices"]


async def test_a_stream_speaks_at_once_and_then_as_things_happen(club, server):
    ana, bo = await club.player("Ana"), await club.player("Bo")
    async with watch(server, ana.token) as reply:
        assert list((await notices(reply))[0]) == ["heartbeat"]
        invitation = await bo.challenge("Ana")
        while not (
            updates := [each["update"] for each in await notices(reply) if "update" in each]
        ):
            pass
        assert updates[0]["match"]["id"] == invitation.match_id


async def test_a_client_that_goes_away_frees_its_stream(club, server):
    def streams():
        return server._dispatcher._streams

    async with watch(server, (await club.player("Ana")).token) as reply:
        await notices(reply)
        assert streams()
    await until(lambda: not streams())


async def test_stopping_tells_streams_why_and_waits_for_no_straggler(club, server):
    token = (await club.player("Ana")).token
    _, straggler = await asyncio.open_connection("127.0.0.1", server.http_port)
    head = "host: club\r\ncontent-type: application/json\r\ncontent-length: 9"
    straggler.write(f"POST {HOUSE_BOTS} HTTP/1.1\r\n{head}\r\n\r\n{{".encode())
    async with watch(server, token) as reply:
        await notices(reply)
        await club.close_server(server)
        last = json.loads((await reply.chunks())[-1][5:])
    straggler.close()
    assert Refused.of_json(last["error"]).reason == "SHUTTING_DOWN"


async def test_an_allowed_origin_may_call_and_read_the_status_and_no_other_may(server):
    async def preflight(origin):
        asks = {"access-control-request-method": "POST", "origin": origin}
        asks["access-control-request-headers"] = "authorization,x-grpc-web"
        return (await fetch(server, HOUSE_BOTS, headers=asks, method="OPTIONS")).headers

    allowed = await preflight("https://club.example")
    assert allowed["access-control-allow-origin"] == "https://club.example"
    assert allowed["access-control-allow-headers"] == "authorization,x-grpc-web"
    assert "access-control-allow-origin" not in await preflight("https://other.example")

    reply = await fetch(server, HOUSE_BOTS, b"{}", {**JSON, "origin": "https://club.example"})
    assert reply.headers["access-control-allow-origin"] == "https://club.example"
    assert "grpc-status-details-bin" in reply.headers["access-control-expose-headers"]
