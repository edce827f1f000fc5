"""Listening for HTTP, in the event loop that everything else runs in."""

import asyncio
import socket
from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import uvicorn

from pegboard.server.addresses import join_address
from pegboard.server.doors.grpc_door import CannotListen
from pegboard.server.doors.http.site import site
from pegboard.server.doors.porter import Porter
from pegboard.server.doors.rpc import Service

_GRACE_SECONDS = 1
_IDLE_SECONDS = 75  # longer than a proxy keeps a connection, so that it is the one to close it


class _Uvicorn(uvicorn.Server):
    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()  # they stop the whole server, which then closes this door


class HttpDoor:
    def __init__(self, services: Sequence[Service], porter: Porter, origins: Sequence[str]) -> None:
        config = uvicorn.Config(
            site(services, porter, origins),
            lifespan="off",
            ws="none",
            # Its log would be a line for each stranger's bad request. Faults go to our own.
            log_config=None,
            log_level="critical",
            access_log=False,
            server_header=False,
            proxy_headers=False,  # the porter reads them, in the same way for both doors
            timeout_keep_alive=_IDLE_SECONDS,
        )
        self._server = _Uvicorn(config)
        self._serving: asyncio.Task[None] | None = None

    def open(self, host: str, port: int) -> int:
        """Returns the port, which the system chooses if it is given as 0."""
        try:
            listener = _listen(host.strip("[]"), port)
        except (OSError, OverflowError):
            raise CannotListen(
                f"Cannot listen for HTTP on {join_address(host, port)}. If another program has "
                "that port, choose a different one with --http-port, or do without: --no-http."
            ) from None
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return int(listener.getsockname()[1])

    async def close(self) -> None:
        if self._serving:
            self._server.should_exit = True
            await asyncio.wait([self._serving], timeout=_GRACE_SECONDS)
            # Those that are left have stopped reading, or never finished their request.
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()
            await self._serving


def _listen(host: str, port: int) -> socket.socket:
    families = {found[0] for found in socket.getaddrinfo(host, None)}
    family = socket.AF_INET if socket.AF_INET in families else socket.AF_INET6
    listener = socket.create_server(
        (host, port), family=family, dualstack_ipv6=host == "::" and socket.has_dualstack_ipv6()
    )
    # Connections inherit this. Without it, a response's body waits for its headers to be heard.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
