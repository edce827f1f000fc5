"""Fitting connectrpc and uvicorn to our messages.

The server and conformance's relay share this, so that a client under test is sent what a server
would send.
"""

import asyncio
import json
import socket
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import uvicorn
from connectrpc.errors import ErrorDetail
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from protobuf import wkt
from uvicorn.protocols.http.auto import AutoHTTPProtocol


class EmbeddedServer(uvicorn.Server):
    """It runs in the caller's event loop, and leaves signals to the caller."""

    def __init__(self, app: Any, listener: socket.socket, **options: Any) -> None:
        connections: set[asyncio.Transport] = set()

        class Connection(AutoHTTPProtocol):  # type: ignore[misc, valid-type]
            def connection_made(self, transport: asyncio.Transport) -> None:
                connections.add(transport)
                self._tracked = transport
                super().connection_made(transport)

            def connection_lost(self, error: Exception | None) -> None:
                connections.discard(self._tracked)
                super().connection_lost(error)

        # uvicorn's log would have a line for each stranger's bad request.
        options |= {"log_config": None, "log_level": "critical", "access_log": False}
        super().__init__(uvicorn.Config(app, http=Connection, lifespan="off", ws="none", **options))
        self._connections = connections
        self._serving = asyncio.create_task(self.serve([listener]))

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()

    async def close(self, grace_seconds: float) -> None:
        """After that time it drops clients that have stopped reading, or are still sending."""
        self.should_exit = True
        await asyncio.wait([self._serving], timeout=grace_seconds)
        for connection in list(self._connections):
            connection.abort()
        await self._serving


json_text = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode


def json_fields(message: Message) -> dict[str, Any]:
    # Seat 0 and a count of 0 would otherwise be left out, and look like no answer.
    return MessageToDict(message, always_print_fields_with_no_presence=True)


class Detail(ErrorDetail):
    """The library has protobuf classes of its own, and this carries one of ours."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._detail = detail

    def value(self, desc_or_registry: object = None) -> Any:
        """Goes beside the base64 as "debug", which is where curl's users can read the reason."""
        return wkt.Struct.from_python(MessageToDict(self._detail))
