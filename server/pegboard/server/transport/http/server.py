"""Listening for HTTP, in the event loop that everything else runs in."""

import asyncio
from collections.abc import Awaitable, Callable, Sequence

import uvicorn

from pegboard._connect import GuestServer
from pegboard.server.common.rpc import Service
from pegboard.server.transport.dispatcher import Dispatcher
from pegboard.server.transport.http.site import site
from pegboard.server.transport.ports import http_port_refused, listen
from pegboard.server.transport.tls import Certificate

_GRACE_SECONDS = 1
_IDLE_SECONDS = 75  # longer than a proxy keeps a connection, so that it is the one to close it


class HttpServer:
    def __init__(
        self,
        services: Sequence[Service],
        dispatcher: Dispatcher,
        origins: Sequence[str],
        why_not_ready: Callable[[], str | None],
        certificate: Certificate | None,
    ) -> None:
        config = uvicorn.Config(
            site(services, dispatcher, origins, why_not_ready),
            ssl_context_factory=(lambda *_: certificate.context) if certificate else None,
            lifespan="off",
            ws="none",
            # Its log would be a line for each stranger's bad request. Faults go to our own.
            log_config=None,
            log_level="critical",
            access_log=False,
            server_header=False,
            proxy_headers=False,  # the dispatcher reads them, in the same way for both doors
            timeout_keep_alive=_IDLE_SECONDS,
        )
        self._server = GuestServer(config)
        self._serving: asyncio.Task[None] | None = None

    def open(self, host: str, port: int, *, shared: bool) -> int:
        """Returns the port, which the system chooses if it is given as 0."""
        try:
            listener = listen(host, port, shared=shared)
        except (OSError, OverflowError, UnicodeError):
            raise http_port_refused(host, port) from None
        self._serving = asyncio.create_task(self._server.serve([listener]))
        return int(listener.getsockname()[1])

    async def close(self, calls_in_hand: Awaitable[None]) -> None:
        """It stops listening at once, and hangs up when those calls have been answered."""
        if self._serving:
            self._server.should_exit = True
            await calls_in_hand
            await asyncio.wait([self._serving], timeout=_GRACE_SECONDS)
            # Those that are left have stopped reading, or never finished their request.
            for connection in list(self._server.server_state.connections):
                connection.transport.abort()
            await self._serving
