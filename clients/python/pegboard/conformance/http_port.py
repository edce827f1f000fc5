"""The relay's HTTP port: Connect and gRPC-Web, in binary and in JSON."""

import asyncio
import json
import re
import socket
from collections.abc import AsyncIterator, MutableMapping
from contextlib import aclosing, asynccontextmanager
from contextvars import ContextVar
from typing import Any

from connectrpc.code import Code
from connectrpc.errors import ConnectError
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf import json_format
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.datastructures import Headers
from starlette.middleware.cors import CORSMiddleware
from starlette.types import ASGIApp, Receive, Scope, Send

from pegboard._connect import Detail, EmbeddedServer, json_fields, json_text
from pegboard.conformance.relay import Relay
from pegboard.conformance.services import HOST, SERVICES, CallFailed, cannot_listen, just, path_of

Context = RequestContext[Any, Any]

_GRACE_SECONDS = 0.3
_was_read: ContextVar[asyncio.Event] = ContextVar("was_read")


class _Connect(ConnectASGIApplication[None]):
    path = "/"


class _Binary:
    def name(self) -> str:
        return "proto"

    def encode(self, message: Message) -> bytes:
        return message.SerializeToString()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        return message_class.FromString(bytes(data))


class _Json:
    def name(self) -> str:
        return "json"

    def encode(self, message: Message) -> bytes:
        return f"{json_text(json_fields(message))}\n".encode()

    def decode(self, data: bytes | bytearray, message_class: type[Message]) -> Message:
        try:
            return json_format.Parse(bytes(data).strip() or b"{}", message_class())
        except json_format.ParseError as error:
            raise ConnectError(Code.INVALID_ARGUMENT, str(error)) from None


@asynccontextmanager
async def serve_http(relay: Relay, port: int) -> AsyncIterator[int]:
    """Gives the port, which the system chooses if it is given as 0."""
    try:
        listener = socket.create_server((HOST, port))
    except (OSError, OverflowError):
        raise cannot_listen(port) from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    server = EmbeddedServer(_application(relay), listener, timeout_graceful_shutdown=_GRACE_SECONDS)
    try:
        yield listener.getsockname()[1]
    finally:
        await server.close(_GRACE_SECONDS)
        listener.close()


def _application(relay: Relay) -> CORSMiddleware:
    methods = [method for service in SERVICES for method in service.methods]
    endpoints = {path_of(each): _bind(relay, each) for each in methods if not each.client_streaming}
    codecs: Any = _Binary(), _Json()
    calls: Any = _Connect(service=None, endpoints=lambda _: endpoints, codecs=codecs)
    # The page under test may be served from anywhere, and these players are thrown away.
    return CORSMiddleware(
        _noting_unread(calls, relay),
        allow_origins=["*"],
        allow_methods=["POST"],
        allow_headers=["*"],
        expose_headers=["grpc-status", "grpc-message", "grpc-status-details-bin"],
    )


def _noting_unread(calls: ASGIApp, relay: Relay) -> ASGIApp:
    """The library turns a malformed request away, and the relay would take that for silence."""

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        _was_read.set(was_read := asyncio.Event())
        status, body = 0, b""

        async def record_and_send(message: MutableMapping[str, Any]) -> None:
            nonlocal status, body
            if not was_read.is_set():
                status, body = message.get("status", status), body + message.get("body", b"")
            await send(message)

        try:
            await calls(scope, receive, record_and_send)
        finally:
            # A client that hangs up in the middle of a request is not at fault.
            is_refused = status not in (0, 499) and b'"canceled"' not in body
            if scope["method"] == "POST" and is_refused and not was_read.is_set():
                relay.could_not_read(_why_unread(scope, status, body))

    return app


def _why_unread(scope: Scope, status: int, body: bytes) -> str:
    call, kind = scope["path"].rpartition("/")[2], Headers(scope=scope).get("content-type", "")
    said = re.search(rb'"message": ?("(?:[^"\\]|\\.)*")', body)
    cause = json.loads(said[1]).partition("\n")[0] if said else f"HTTP status {status}."
    if any(m.name == call and m.server_streaming for each in SERVICES for m in each.methods):
        cause += (
            " A stream's request has the content type application/connect+json, and before the"
            " message a zero byte and its length in four bytes, highest first."
        )
    return f"Its {call}, sent as {kind or 'no content type'}, could not be read: {cause}"


def _bind(relay: Relay, method: MethodDescriptor) -> Any:
    async def unary(request: Message, context: Context) -> Message:
        _was_read.get().set()
        try:
            return await relay.call(method, _authorization(context), request)
        except CallFailed as failure:
            raise _connect_error(failure) from None

    async def streaming(request: Message, context: Context) -> AsyncIterator[Message]:
        _was_read.get().set()
        try:
            responses = relay.stream(method, _authorization(context), just(request))
            async with aclosing(responses):
                async for response in responses:
                    yield response
        except CallFailed as failure:
            raise _connect_error(failure) from None

    described: MethodInfo[Any, Any] = MethodInfo(
        name=method.name,
        service_name=method.containing_service.full_name,
        input=GetMessageClass(method.input_type),
        output=GetMessageClass(method.output_type),
        idempotency_level=IdempotencyLevel.IDEMPOTENT,
        stream_type=StreamType.SERVER_STREAM if method.server_streaming else StreamType.UNARY,
    )
    if method.server_streaming:
        return Endpoint.server_stream(described, streaming)
    return Endpoint.unary(described, unary)


def _authorization(context: Context) -> str:
    return context.request_headers.get("authorization") or ""


def _connect_error(failure: CallFailed) -> ConnectError:
    return ConnectError(Code[failure.code.name], str(failure), map(Detail, failure.details))
