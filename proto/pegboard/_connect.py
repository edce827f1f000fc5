"""Fitting connectrpc and uvicorn to our messages.

The server's HTTP door and conformance's relay share this, so that a client under test is sent what
a server would send.
"""

import json
from contextlib import AbstractContextManager, nullcontext
from typing import Any

import uvicorn
from connectrpc.errors import ErrorDetail
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import Message
from protobuf import wkt


class GuestServer(uvicorn.Server):
    """It runs in somebody else's event loop, and leaves the signals to them."""

    def capture_signals(self) -> AbstractContextManager[None]:  # type: ignore[override]
        return nullcontext()


class BinaryWriter:
    """Half of a codec. Each door adds its own `decode`."""

    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()


class JsonWriter:
    """The same, for JSON."""

    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        # Seat 0 and a count of 0 would otherwise be left out, and look like no answer.
        fields = MessageToDict(message, always_print_fields_with_no_presence=True)
        return f"{json.dumps(fields, ensure_ascii=False, separators=(',', ':'))}\n".encode()


class Detail(ErrorDetail):
    """The library has protobuf classes of its own, and this carries one of ours."""

    def __init__(self, detail: Message) -> None:
        type_url = f"type.googleapis.com/{detail.DESCRIPTOR.full_name}"
        super().__init__(wkt.Any(type_url=type_url, value=detail.SerializeToString()))
        self._detail = detail

    def value(self, desc_or_registry: object = None) -> Any:
        """Goes beside the base64 as "debug", which is where curl's users can read the reason."""
        return wkt.Struct.from_python(MessageToDict(self._detail))
