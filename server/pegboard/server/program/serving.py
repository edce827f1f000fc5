"""One server process, from opening its store to a signal."""

import asyncio
import os
import sys
import time
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack, ExitStack, suppress
from typing import Any

import structlog

from pegboard.server.app import App
from pegboard.server.common import metrics, processes
from pegboard.server.common.addresses import local_url
from pegboard.server.program.garbage_collection import keep_collecting
from pegboard.server.program.metrics_port import exposed, read_this_process
from pegboard.server.program.settings import Settings
from pegboard.server.program.stopping import Stopping
from pegboard.server.program.welcome import Ports, welcome
from pegboard.server.store import StoreError, StoreUnavailable, open_store
from pegboard.server.transport.ports import take_http_port

log = structlog.get_logger()

_LAG_SECONDS = 0.1
_SWITCH_SECONDS = 0.0002
"""While a house bot thinks, a move waits this long for Python's lock, a dozen times over. The
default is 5 ms."""
_OPEN_FILES = (1_048_576, 65_536, 24_576, 10_240)
"""Limits to try in turn, because macOS reports no limit and yet refuses a high one."""
_FEW_OPEN_FILES = 4096


def run(main: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        from pegboard.server.program.windows_loop import new_event_loop

        with asyncio.Runner(loop_factory=new_event_loop) as runner:
            runner.run(main)
    else:
        import uvloop

        uvloop.run(main)


async def serve_alone(settings: Settings) -> None:
    """Serve in this process, with no workers. Raises `CannotListen` and `StoreError`."""
    stopping = Stopping()
    stopping.watch_terminal(with_parent=settings.with_parent)
    with ExitStack() as stack:
        url = None
        if (port := settings.metrics_port) is not None:
            scraped = exposed(settings.metrics_host, port, lambda: {1: read_this_process()})
            url = stack.enter_context(scraped)
        await serve(
            settings, stopping, lambda ports: print(welcome(settings, ports, url), flush=True)
        )


async def serve(
    settings: Settings, stopping: Stopping, on_listening: Callable[[Ports], None]
) -> None:
    certificate = settings.tls.read() if settings.tls else None
    _allow_many_connections()
    os.environ["PYTHONSAFEPATH"] = "1"  # or the pool's workers could import a user's random.py
    async with AsyncExitStack() as stack:
        stack.callback(processes.stop)
        store = await open_store(settings.store, accept_data_loss=settings.accept_data_loss)
        stack.push_async_callback(store.close)
        app = App(
            store,
            policy=settings.policy,
            certificate=certificate,
            shares_ports=settings.workers > 1,
        )
        stack.push_async_callback(app.stop)
        ports = await _open_ports(app, settings)
        if settings.metrics_port is not None:
            stack.callback(asyncio.create_task(_measure_lag()).cancel)
        stack.callback(asyncio.create_task(keep_collecting(app.matches)).cancel)
        sys.setswitchinterval(_SWITCH_SECONDS)
        on_listening(ports)

        await stopping.requested.wait()
        log.info("stopping")
        await app.drain()
        await stopping.wait_unless_urgent(settings.drain_seconds)


async def _open_ports(app: App, settings: Settings) -> Ports:
    host, http = settings.host, settings.http
    try:
        grpc_port = await app.start(host, settings.port)
    except StoreUnavailable as error:
        raise StoreError(f"The store failed while the server was starting. {error}") from error
    if http is None:
        return Ports(grpc_port)
    http_port, remark = take_http_port(
        lambda port: app.open_http(host, port, http.origins), http.port, settings.port
    )
    app.urls.public = http.public_url
    app.urls.local = local_url(host, http_port, "https" if settings.tls else "http")
    return Ports(grpc_port, http_port, remark)


async def _measure_lag() -> None:
    while True:
        due = time.perf_counter() + _LAG_SECONDS
        await asyncio.sleep(_LAG_SECONDS)
        metrics.LOOP_LAG.observe(max(time.perf_counter() - due, 0))


def _allow_many_connections() -> None:
    """Each connection is an open file, and a process starts with a limit of 256 or 1,024."""
    if sys.platform == "win32":  # its sockets have no such limit
        return
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if soft == resource.RLIM_INFINITY:
        return
    for most in _OPEN_FILES:
        if (wanted := most if hard == resource.RLIM_INFINITY else min(most, hard)) > soft:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                soft = wanted
    if soft < _FEW_OPEN_FILES:
        log.warning("few_open_files", most=soft, remedy="Raise the limit that `ulimit -Hn` shows.")
