"""gRPC-Web in base64. It is the only form in which Google's library can read a stream."""

import binascii
import re
from base64 import b64decode, b64encode

from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_TEXT = "application/grpc-web-text"
_BINARY = "application/grpc-web"
_BAD_FRAME = b"\xff" * 5  # no frame starts like this, so the library refuses the request


class WithGrpcWebText:
    """Wraps an ASGI application that speaks binary gRPC-Web."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        kind = Headers(scope=scope).get("content-type", "")
        if not kind.startswith(_TEXT):
            return await self._app(scope, receive, send)
        scope = dict(scope)
        MutableHeaders(scope=scope)["content-type"] = _BINARY + kind.removeprefix(_TEXT)
        return await self._app(scope, _decoding(receive), _encoding(send))


def _decoding(receive: Receive) -> Receive:
    rest = b""

    async def decoded() -> Message:
        nonlocal rest
        message = await receive()
        if message["type"] != "http.request":
            return message
        text = rest + message.get("body", b"")
        whole = len(text) - len(text) % 4 if message.get("more_body") else len(text)
        text, rest = text[:whole], text[whole:]
        try:
            # A sender may pad each piece that it writes.
            pieces = re.split(rb"(?<==)(?!=)", text)
            body = b"".join(b64decode(piece, validate=True) for piece in pieces)
        except binascii.Error:
            body = _BAD_FRAME
        return {**message, "body": body}

    return decoded


def _encoding(send: Send) -> Send:
    is_grpc_web = False

    async def encoded(message: Message) -> None:
        nonlocal is_grpc_web
        if message["type"] == "http.response.start":
            headers = MutableHeaders(scope=message)
            if is_grpc_web := headers.get("content-type", "").startswith(_BINARY):
                headers["content-type"] = _TEXT + headers["content-type"].removeprefix(_BINARY)
        elif is_grpc_web:
            message["body"] = b64encode(message.get("body", b""))
        await send(message)

    return encoded
