import asyncio
import signal

import pytest
from grpc_health.v1.health_pb2 import HealthCheckRequest, HealthCheckResponse
from grpc_health.v1.health_pb2_grpc import HealthStub

from pegboard.client import Client
from pegboard.engine import Clock
from pegboard.server.store.heartbeats import BEAT_SECONDS
from tests.processes import RedisProcess, WebServerProcess
from tests.server.kit import Club, refusal, until
from tests.server.operating.kit import get
from tests.server.wire import FIRST, Duel, Stream


async def grpc_health(client):
    response = await HealthStub(client._connection.channel).Check(HealthCheckRequest())
    return HealthCheckResponse.ServingStatus.Name(response.status)


async def until_readiness(url, answer):
    async def is_so():
        return await get(f"{url}/readyz") == answer

    await until(is_so)


async def test_after_sigterm_it_is_not_ready_but_serves_until_the_time_is_up(tmp_path):
    with WebServerProcess(tmp_path, None, "--drain-seconds", "600") as server:
        async with Client(server.address) as ana:
            assert await get(f"{server.url}/readyz") == (200, "ok\n")
            server.process.terminate()
            await until_readiness(server.url, (503, "draining\n"))
            assert await get(f"{server.url}/healthz") == (200, "ok\n")
            assert await grpc_health(ana) == "NOT_SERVING"
            await ana.sign_up("Ana")
            stream = await Stream.open(ana)

            server.process.send_signal(signal.SIGINT)  # Ctrl-C does not wait
            assert (await refusal(stream.answer())).reason == "SHUTTING_DOWN"
        assert server.process.wait() == 0


async def test_readiness_follows_the_store(tmp_path, server_log):
    with RedisProcess(tmp_path) as redis:
        async with Club(redis.url) as club:
            server = await club.open_server()
            url = f"http://127.0.0.1:{server.open_http('127.0.0.1', 0)}"
            redis.kill()
            await until_readiness(url, (503, "the store does not answer\n"))
            assert await get(f"{url}/healthz") == (200, "ok\n")
            redis.start()
            await until_readiness(url, (200, "ok\n"))


async def sign_up_slowly(server, client):
    """A call that is in progress, and the event that lets the store take it."""
    reached, go_on, append = asyncio.Event(), asyncio.Event(), server.store.append

    async def slow_append(*arguments):
        reached.set()
        await go_on.wait()
        return await append(*arguments)

    server.store.append = slow_append
    signing_up = asyncio.create_task(client.sign_up("Ivo"))
    await reached.wait()
    return signing_up, go_on


@pytest.mark.parametrize("transport", ["grpc", "http"])
async def test_a_call_in_progress_is_answered_though_the_port_has_closed(club, ana, transport):
    server, stream = club.servers[0], await Stream.open(ana)
    url = f"http://127.0.0.1:{server.open_http('127.0.0.1', 0)}"
    async with Client(url if transport == "http" else server.address, patience=0) as ivo:
        signing_up, go_on = await sign_up_slowly(server, ivo)
        stopping = asyncio.create_task(club.close_server(server))
        assert (await refusal(stream.answer())).reason == "SHUTTING_DOWN"
        await until_readiness(url, None)
        go_on.set()
        assert (await signing_up).name == "Ivo"
        await stopping


async def test_a_clock_that_runs_out_while_its_server_stops_starts_afresh(redis_url, server_log):
    async with Club(redis_url) as club:
        leaving, staying = await club.open_server(), await club.open_server()
        ana, cedo = await club.player("Ana"), await club.player("Čedo", server=staying)
        duel = await Duel.start(ana, cedo, clock=Clock(5))
        await club.pass_time(1)
        await duel.move(2)
        await club.pass_time(4.5)

        signing_up, go_on = await sign_up_slowly(leaving, await club.client())
        stopping = asyncio.create_task(club.close_server(leaving))
        await until(leaving.why_not_ready)
        await club.pass_time(1)  # her time is up, while her server lives on but turns her away
        await asyncio.sleep(2 * BEAT_SECONDS)  # a chance for it to claim that all is well
        await club.pass_time(0.1)
        go_on.set()
        await asyncio.gather(signing_up, stopping)
        assert not any(line["event"] == "timed_out" for line in server_log)
        await club.pass_time(2)

        async def has_time_again():
            await club.pass_time(0.1)
            return any(line["event"] == "grace" for line in server_log)

        await until(has_time_again)
        duel.players = (await club.client(ana.token), cedo)
        update = await duel.view(FIRST)
        assert not update.result and update.prompt.seconds_left > 4
        await duel.move(1)
