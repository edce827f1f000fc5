import asyncio
import os
import signal
import socket
import sys
from contextlib import AsyncExitStack

import pytest

from pegboard.client import Client
from pegboard.engine import Ending
from pegboard.server.program.workers.supervisor import check_possible
from pegboard.server.transport import ports
from tests.processes import WebServerProcess, free_port
from tests.server.kit import until
from tests.server.operating.kit import JSON_LOGS, Scrape, get, logged, metrics_url, play_the_house
from tests.server.program.test_main import run_server

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Workers need Linux.")

TWO_WORKERS = ("--workers", "2", "--metrics-port", "0", *JSON_LOGS)


def pids(server):
    return [line["pid"] for line in logged(server, "worker_started")]


async def test_workers_share_both_ports_and_one_that_dies_is_replaced(tmp_path, redis_url):
    any_ports = "--port", "0", "--http-port", "0"
    with WebServerProcess(tmp_path, redis_url, *TWO_WORKERS, *any_ports) as server:
        url = metrics_url(server)
        for transport, call in (server.address, "get_server"), (server.url, "house_bots"):
            async with AsyncExitStack() as clients:
                for _ in range(30):  # the odds that one worker gets them all are 1 in 500 million
                    await getattr(await clients.enter_async_context(Client(transport)), call)()
        scrape = await Scrape.of(url)
        for method in "GetServer", "ListHouseBots":
            shares = [scrape.total("pegboard_calls_total", method=method, worker=n) for n in "12"]
            assert sum(shares) == 30 and all(shares)

        os.kill(pids(server)[0], signal.SIGKILL)
        await until(lambda: len(pids(server)) == 3)
        assert [line["status"] for line in logged(server, "worker_ended")] == [-signal.SIGKILL]
        assert (await play_the_house(server.address)).result.ending is Ending.PEGGED_OUT
        scrape = await Scrape.of(url)
        assert scrape.total("pegboard_ready") == 2
        assert scrape.total("pegboard_matches_ended_total", ending="PEGGED_OUT") == 1

        os.kill(stuck := pids(server)[1], signal.SIGSTOP)
        try:
            assert (await Scrape.of(url)).workers == {"1"}
        finally:
            os.kill(stuck, signal.SIGCONT)

        async def both_report():
            return (await Scrape.of(url)).workers == {"1", "2"}

        await until(both_report)
        assert server.stop() == 0
    assert sorted(line["worker"] for line in logged(server, "stopping")) == [1, 2]


async def test_no_other_server_gets_the_ports_and_no_worker_outlives_its_parent(
    tmp_path, redis_url
):
    with WebServerProcess(tmp_path, redis_url, *TWO_WORKERS, "--drain-seconds", "600") as server:
        same_http = "--port", "0", "--http-port", server.url.rpartition(":")[2]
        for flags in (
            ("--port", str(server.port)),
            ("--port", str(server.port), "--workers", "2"),
            (*same_http, "--workers", "2"),
        ):
            second = await asyncio.to_thread(run_server, tmp_path, "--store", redis_url, *flags)
            assert (second.returncode, second.stdout) == (1, "")
            assert "Cannot listen" in second.stderr

        server.process.terminate()

        async def is_draining():
            return await get(f"{server.url}/readyz") == (503, "draining\n")

        await until(is_draining)
        server.kill()  # this waits until every process that has its output has ended
        assert await get(f"{server.url}/healthz") is None


def test_a_port_is_kept_even_while_no_worker_is_listening():
    with ports.reserve("127.0.0.1", 0, ports.grpc_port_refused) as holder:
        port = holder.getsockname()[1]
        with pytest.raises(ports.CannotListen):
            ports.reserve("127.0.0.1", port, ports.grpc_port_refused)
        with ports.listen("127.0.0.1", port, shared=True) as worker:
            client = socket.create_connection(("127.0.0.1", port))
            worker.accept()[0].close()
            client.close()
    ports.reserve("127.0.0.1", port, ports.grpc_port_refused).close()  # a restart need not wait


def test_workers_need_redis(tmp_path):
    done = run_server(tmp_path, "--port", "0", "--workers", "2")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("--workers needs Redis")


@pytest.mark.parametrize("system", ["win32", "darwin"])
def test_a_system_that_cannot_share_a_port_is_told_what_to_do(system):
    with pytest.raises(ports.CannotListen, match="Run several servers"):
        check_possible("redis://localhost", system)


def test_what_stops_every_worker_from_starting_is_said_once(tmp_path):
    store = f"redis://127.0.0.1:{free_port()}"
    done = run_server(tmp_path, "--port", "0", "--workers", "2", "--store", store)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.count("Cannot use Redis") == 1 and "Traceback" not in done.stderr
