import asyncio
import json
import subprocess

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub
from grpc_reflection.v1alpha.reflection_pb2 import ServerReflectionRequest
from grpc_reflection.v1alpha.reflection_pb2_grpc import ServerReflectionStub

from pegboard.server.transport.call import encoded
from tests.processes import program
from tests.server.kit import ids, refusal, until
from tests.server.wire import METHODS, Duel, Stream, call

SERVICES = {method.containing_service.full_name for method in METHODS.values()}


async def test_health_follows_the_store(redis_club):
    health = HealthStub((await redis_club.client())._connection.channel)

    async def all_are(status):
        checks = [health.Check(HealthCheckRequest(service=name)) for name in ("", *SERVICES)]
        return all(response.status == status for response in await asyncio.gather(*checks))

    assert await all_are(HealthCheckResponse.SERVING)
    await redis_club.relay.go_down()
    await until(lambda: all_are(HealthCheckResponse.NOT_SERVING))
    redis_club.relay.come_back()
    await until(lambda: all_are(HealthCheckResponse.SERVING))


async def test_reflection_names_and_describes_every_service(ana):
    requests = [ServerReflectionRequest(list_services="")]
    requests += [ServerReflectionRequest(file_containing_symbol=name) for name in SERVICES]
    stream = ServerReflectionStub(ana._connection.channel).ServerReflectionInfo(iter(requests))
    listed, *described = [response async for response in stream]
    assert {service.name for service in listed.list_services_response.service} > SERVICES
    assert all(response.file_descriptor_response.file_descriptor_proto for response in described)


async def test_stopping_ends_each_stream_with_a_reason(club, ana, cedo):
    duel = await Duel.start(ana, cedo)
    streams = [await Stream.open(ana), await Stream.open(ana, "Watch")]
    streams.append(await Stream.open(ana, "Spectate", match_id=duel.id))
    await club.close_server(club.servers[0])
    for stream in streams:
        assert (await refusal(stream.answer())).reason == "SHUTTING_DOWN"


async def test_so_does_stopping_while_a_streams_first_message_is_being_sent(club, ana, monkeypatch):
    def stop_soon(response):
        asyncio.get_running_loop().call_soon(club.servers[0]._dispatcher.close)
        return encoded(response)

    monkeypatch.setattr("pegboard.server.transport.grpc.encoded", stop_soon)
    stream = await Stream.open(ana, "Watch")
    assert (await refusal(stream.answer())).reason == "SHUTTING_DOWN"


async def test_streams_that_are_dropped_leave_nothing_behind(club, ana, cedo):
    duel, followers = await Duel.start(ana, cedo), club.servers[0].store._followers
    streams = [await Stream.open(ana, method) for method in ("Play", "Watch")]
    streams.append(await Stream.open(ana, "Spectate", match_id=duel.id))
    assert followers.names
    for stream in streams:
        stream.call.cancel()
    await until(lambda: not followers.names)


async def test_a_caller_that_gives_up_does_not_stop_a_call_between_its_writes(club, ana):
    store, has_begun, may_go_on = club.servers[0].store, asyncio.Event(), asyncio.Event()

    async def slow_append(*entry):
        has_begun.set()
        await may_go_on.wait()
        return await append(*entry)

    append, store.append = store.append, slow_append
    inviting = asyncio.create_task(ana.invite_with_code())
    await has_begun.wait()
    inviting.cancel()
    assert await ids(ana.unfinished()) == []
    may_go_on.set()
    await until(lambda: ids(ana.unfinished()))


async def test_anyone_may_score_a_hand(club):
    stranger, hand = await club.client(), ["5h", "♣5", "5S", "JD"]
    assert (await call(stranger, "ScoreHand", hand=hand, starter="5D")).points == 29
    assert (await call(stranger, "ScoreHand", hand=hand)).points == 14
    for fields in ({"hand": hand[:3]}, {"hand": hand, "starter": "5H"}, {"hand": ["ZZ"] * 4}):
        assert (await refusal(call(stranger, "ScoreHand", **fields))).reason == "BAD_CARDS"


@pytest.mark.slow
def test_grpcurl_alone_can_sign_up_and_play(server_address):
    def command(method, request, token):
        header = ["-H", f"authorization: Bearer {token}"] if token else []
        place = [server_address, method if "." in method else _path(method)]
        return [program("grpcurl"), "-plaintext", *header, "-d", json.dumps(request), *place]

    def grpcurl(method, request, token=None):
        done = subprocess.run(command(method, request, token), capture_output=True, text=True)
        return done.stderr if done.returncode else json.loads(done.stdout)

    assert grpcurl("grpc.health.v1.Health/Check", {}) == {"status": "SERVING"}
    token = grpcurl("SignUp", {"name": "Čedo"})["token"]
    assert "Code: AlreadyExists" in (refused := grpcurl("SignUp", {"name": "čedo"}))
    assert "ERROR_REASON_NAME_TAKEN" in refused

    update = grpcurl("CreateMatch", {"house_bot": "greedy"}, token)["update"]
    match = {"match_id": update["match"]["id"]}
    ready = {**match, "prompt_id": update["prompt"]["id"], "action": {"ready": {}}}
    assert list(grpcurl("Act", ready, token).values()) in ([1], [2])  # its event's number
    while "view" not in (update := grpcurl("GetMatch", match, token)["update"]):
        pass
    assert len(update["prompt"]["discard"]["cards"]) == 6
    grpcurl("Act", {**match, "action": {"resign_match": {}}}, token)
    assert grpcurl("Spectate", match)["notices"][-1]["update"]["match"]["stage"] == "STAGE_FINISHED"


def _path(method):
    return f"{METHODS[method].containing_service.full_name}/{method}"
