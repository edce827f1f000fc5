"""The process that starts and replaces the workers. It serves no player itself."""

import asyncio
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from typing import Any

from pegboard.server.program.metrics_port import exposed
from pegboard.server.program.settings import Settings
from pegboard.server.program.stopping import Stopping
from pegboard.server.program.welcome import Ports, welcome
from pegboard.server.program.workers.worker_process import WorkerProcess
from pegboard.server.transport import ports
from pegboard.server.transport.ports import CannotListen

_REPORT_SECONDS = 3


def check_possible(store: str, system: str = sys.platform) -> None:
    """Raises `CannotListen`."""
    # Windows cannot share a port. macOS and the BSDs can, but give one worker every connection.
    if system != "linux":
        raise CannotListen(
            "--workers needs Linux: this system cannot share out one port's connections. "
            "Run several servers on the same Redis instead, each with its own --port."
        )
    if not store.startswith(("redis://", "rediss://", "unix://")):
        raise CannotListen(
            "--workers needs Redis, since SQLite is for one process. "
            "Add --store redis://HOST:PORT, or leave out --workers."
        )


async def supervise(settings: Settings) -> None:
    """Raises `CannotListen`, unless every worker starts."""
    check_possible(settings.store)
    stopping = Stopping()
    stopping.watch_terminal(with_parent=settings.with_parent)
    with ExitStack() as stack:
        taken = _reserve(settings, stack)
        http = settings.http and replace(settings.http, port=taken.http)
        settings = replace(settings, port=taken.grpc, http=http)
        workers = [WorkerProcess(settings, number + 1) for number in range(settings.workers)]
        url = None
        if (port := settings.metrics_port) is not None:
            url = stack.enter_context(
                exposed(settings.metrics_host, port, lambda: _reports(workers))
            )

        started: list[WorkerProcess] = []
        try:
            for worker in workers:
                worker.spawn()
                started.append(worker)
            for worker in workers:
                await worker.until_listening()
            print(welcome(settings, taken, url), flush=True)
            await _keep_running(workers, stopping)
            for worker in workers:
                worker.drain()
            await stopping.wait_unless_urgent(settings.drain_seconds)
        finally:
            await asyncio.gather(*[worker.stop() for worker in started])


def _reserve(settings: Settings, stack: ExitStack) -> Ports:
    def hold(port: int, refused: ports.Refused = ports.http_port_refused) -> int:
        holder = stack.enter_context(ports.reserve(settings.host, port, refused))
        return int(holder.getsockname()[1])

    grpc_port = hold(settings.port, ports.grpc_port_refused)
    if settings.http is None:
        return Ports(grpc_port)
    return Ports(grpc_port, *ports.take_http_port(hold, settings.http.port, settings.port))


async def _keep_running(workers: list[WorkerProcess], stopping: Stopping) -> None:
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(worker.keep_running()) for worker in workers]
        await stopping.requested.wait()
        for task in tasks:
            task.cancel()


def _reports(workers: list[WorkerProcess]) -> dict[int, list[Any]]:
    with ThreadPoolExecutor(len(workers)) as threads:
        return dict(
            threads.map(lambda worker: (worker.number, worker.report(_REPORT_SECONDS)), workers)
        )
