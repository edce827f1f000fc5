"""One server process, from opening its store to a signal."""

import asyncio
import gc
import os
import signal
import sys
import threading
from collections.abc import Callable, Coroutine
from contextlib import suppress
from typing import Any

import structlog

from pegboard.server.addresses import hosts_to_join, is_loopback, join_address, local_url
from pegboard.server.app import App
from pegboard.server.doors.grpc_door import CannotListen
from pegboard.server.doors.http.options import HttpOptions
from pegboard.server.policy import Policy
from pegboard.server.store import open_store
from pegboard.server.store.opening import without_password

log = structlog.get_logger()


def run(main: Coroutine[Any, Any, None]) -> None:
    if sys.platform == "win32":
        asyncio.run(main)
    else:
        import uvloop

        uvloop.run(main)


async def serve(
    host: str,
    port: int,
    store_address: str,
    *,
    with_parent: bool,
    http: HttpOptions | None,
    policy: Policy,
) -> None:
    stopping, loop = asyncio.Event(), asyncio.get_running_loop()

    def stop(*_: object) -> None:
        with suppress(RuntimeError):  # the loop has closed
            loop.call_soon_threadsafe(stopping.set)

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, stop)
    if with_parent:
        threading.Thread(target=_when_input_ends, args=(stop,), daemon=True).start()

    store = await open_store(store_address)
    app = App(store, policy=policy)
    try:
        usual_http_port = port and port + 1
        port = await app.start(host, port)
        http_line = _open_http(app, host, usual_http_port, http) if http else None
        _spare_the_collector()
        print(_welcome(host, port, without_password(store_address), http_line), flush=True)
        await stopping.wait()
        log.info("stopping")
    finally:
        await app.stop()
        await store.close()


def _open_http(app: App, host: str, usual_port: int, http: HttpOptions) -> str:
    """Returns the line to print, which ends with the address."""
    remark = ""
    try:
        port = app.open_http(host, usual_port if http.port is None else http.port, http.origins)
    except CannotListen:
        if http.port is not None:
            raise
        remark = f"Port {usual_port} is not free. "
        port = app.open_http(host, 0, http.origins)
    app.urls.public, app.urls.local = http.public_url, local_url(host, port)
    return f"{remark}Browsers and curl use {app.urls.local or f'http://{join_address(host, port)}'}"


def _welcome(host: str, port: int, store: str, http_line: str | None) -> str:
    # The SDK's private server reads the address from the end of the first line.
    lines = [
        f"Pegboard is listening on {join_address(host, port)}",
        *([http_line] if http_line else []),
        f"Games are kept in {store}",
        "",
    ]
    lines += [f"  pegboard play --server {join_address(h, port)}" for h in hosts_to_join(host)]
    if is_loopback(host):
        lines += ["", "Only this machine can join. To let others in, add --host 0.0.0.0"]
    return "\n".join(lines)


def _when_input_ends(stop: Callable[[], None]) -> None:
    """The pipe closes however the parent dies, and on every system."""
    while os.read(sys.stdin.fileno(), 1024):
        pass
    stop()


def _spare_the_collector() -> None:
    """Moves make many small values and few cycles, so Python's default looks far too often."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 20)
