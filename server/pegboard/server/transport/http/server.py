"""Listening for HTTP, in the event loop that everything else runs in."""

from collections.abc import Awaitable, Callable, Sequence

from pegboard._connect import EmbeddedServer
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
        self._site = site(services, dispatcher, origins, why_not_ready)
        self._tls = (lambda *_: certificate.context) if certificate else None
        self._server: EmbeddedServer | None = None

    def open(self, host: str, port: int, *, shared: bool) -> int:
        """Returns the port, which the system chooses if it is given as 0."""
        try:
            listener = listen(host, port, shared=shared)
        except (OSError, OverflowError, UnicodeError):
            raise http_port_refused(host, port) from None
        self._server = EmbeddedServer(
            self._site,
            listener,
            ssl_context_factory=self._tls,
            server_header=False,
            proxy_headers=False,  # the dispatcher reads them, in the same way as for gRPC
            reset_contextvars=True,  # or a request could inherit the last one's meter
            timeout_keep_alive=_IDLE_SECONDS,
        )
        return int(listener.getsockname()[1])

    async def close(self, last_calls: Awaitable[None]) -> None:
        """Stop listening at once, and close the connections when the last calls are answered."""
        if self._server:
            self._server.should_exit = True
            await last_calls
            await self._server.close(_GRACE_SECONDS)
