"""Every RPC of every service, bound to Connect and gRPC-Web."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from contextvars import ContextVar
from typing import Any

from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.message import Message
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from pegboard.server.common.errors import Refusal, bad_request, quote
from pegboard.server.common.rpc import Rpc, Service, rpcs_of
from pegboard.server.transport.call import Call, counted, encoded, largest_request
from pegboard.server.transport.dispatcher import Dispatcher
from pegboard.server.transport.http.errors import ErrorInterceptor, error_response
from pegboard.server.transport.http.queueing import peer_of, queued, queued_receive
from pegboard.server.transport.http.requests import CODECS, Body
from pegboard.server.transport.http.responses import GZIP, JsonEncoder

Context = RequestContext[Any, Any]

_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_UNARY_TYPES = ("application/json", "application/proto", *_GRPC_WEB)
_STREAM_TYPES = ("application/connect+json", "application/connect+proto", *_GRPC_WEB)

_call: ContextVar[Call] = ContextVar("call")
"""The library has no way to pass a value from the request to its endpoint."""


class _Connect(ConnectASGIApplication[None]):
    path = "/"


class Calls:
    """An ASGI application."""

    def __init__(self, services: Sequence[Service], dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._json = JsonEncoder()
        self._rpcs = {
            f"/{service.descriptor.full_name}/{rpc.method.name}": rpc
            for service in services
            for rpc in rpcs_of(service)
        }
        self._apps = {path: self._app(path, rpc) for path, rpc in self._rpcs.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if mistake := self._mistake_in(scope):
            return await queued(error_response(*mistake), self._dispatcher)(scope, receive, send)
        path, headers = scope["path"], Headers(scope=scope)
        call = self._dispatcher.new_call(self._rpcs[path], peer_of(scope), headers)
        _call.set(call)
        # The library decodes headers as UTF-8, and would tell the client of its exception.
        utf8 = [(name, value.decode("latin-1").encode()) for name, value in scope["headers"]]
        receive = queued_receive(call, headers, receive)
        await call.metered(self._apps[path]({**scope, "headers": utf8}, receive, send))
        return None

    def _app(self, path: str, rpc: Rpc) -> Any:
        """Each RPC has an application of its own, because an application has one limit on size."""
        endpoints, errors = {path: self._endpoint(rpc)}, ErrorInterceptor(largest_request(rpc))
        return _Connect(
            service=None,
            endpoints=lambda _: endpoints,
            interceptors=[errors],
            read_max_bytes=errors.largest_body,
            codecs=CODECS,
            compressions=[GZIP],
        )

    def _mistake_in(self, scope: Scope) -> tuple[int, Refusal] | None:
        """The mistakes of a first try with curl, to which the library gives a status alone."""
        rpc = self._rpcs.get(scope["path"])
        if rpc is None:
            sentence = f"There is no call {quote(scope['path'].rpartition('/')[2])} at this path."
            return 404, bad_request("", f"{sentence} A path is like {next(iter(self._rpcs))}.")
        if scope["method"] != "POST":
            return 405, bad_request("", "Every call is a POST. With curl, add --json '{}'.")
        kind = Headers(scope=scope).get("content-type", "").partition(";")[0].strip().lower()
        if kind in (_STREAM_TYPES if rpc.method.server_streaming else _UNARY_TYPES):
            return None
        if rpc.method.client_streaming:
            return 400, _needs_grpc(rpc)
        if rpc.method.server_streaming:
            return 415, bad_request(
                "",
                f"{rpc.method.name} is a stream. Send 'content-type: {_STREAM_TYPES[0]}', and "
                "before the message a zero byte and its length in four bytes, highest first.",
            )
        return 415, bad_request("", f"Send the header 'content-type: {_UNARY_TYPES[0]}'.")

    def _endpoint(self, rpc: Rpc) -> Any:
        def both_ways(*_: object) -> AsyncIterator[bytes]:
            raise _needs_grpc(rpc)

        if rpc.method.client_streaming:
            return Endpoint.bidi_stream(_describe(rpc, StreamType.BIDI_STREAM), both_ways)
        if rpc.method.server_streaming:
            return Endpoint.server_stream(_describe(rpc, StreamType.SERVER_STREAM), self._stream)
        return Endpoint.unary(_describe(rpc, StreamType.UNARY), self._answer)

    async def _encode(self, rpc: Rpc, body: Body, response: Message | bytes) -> bytes:
        return await self._json.encode(rpc, response) if body.is_json else encoded(response)

    async def _answer(self, body: Body, _: Context) -> bytes:
        call = _call.get()
        with counted(call.rpc):
            response = await self._dispatcher.answer(call, body.read(call.rpc))
        return await self._encode(call.rpc, body, response)

    async def _stream(self, body: Body, context: Context) -> AsyncGenerator[bytes, None]:
        """The dispatcher pushes and the library pulls, so the dispatcher gets a task of its own."""
        context.response_headers["x-accel-buffering"] = "no"  # or nginx holds messages back
        call = _call.get()
        outgoing: asyncio.Queue[bytes | None] = asyncio.Queue()

        async def send(response: Message | bytes) -> None:
            outgoing.put_nowait(await self._encode(call.rpc, body, response))
            await outgoing.join()  # so that a slow reader holds the stream back, as with gRPC

        async def push() -> None:
            with counted(call.rpc):
                await self._dispatcher.stream(call, body.read(call.rpc), send)

        stream = asyncio.create_task(push())
        stream.add_done_callback(lambda _: outgoing.put_nowait(None))
        try:
            while (response := await outgoing.get()) is not None:
                yield response
                outgoing.task_done()
            stream.result()
        finally:
            stream.cancel()
            await asyncio.wait([stream])
            if not stream.cancelled():
                stream.exception()  # or asyncio logs the refusal of a stream whose client has left
            del stream  # its error holds the handler, and the library keeps this frame in a cycle


def _describe(rpc: Rpc, stream_type: StreamType) -> MethodInfo[Any, Any]:
    return MethodInfo(
        name=rpc.method.name,
        service_name=rpc.method.containing_service.full_name,
        input=Body,
        output=bytes,
        idempotency_level=IdempotencyLevel.IDEMPOTENT,
        stream_type=stream_type,
    )


def _needs_grpc(rpc: Rpc) -> Refusal:
    return bad_request(
        "",
        f"{rpc.method.name} streams both ways, which HTTP/1.1 cannot. Use Watch and Act here, "
        f"or {rpc.method.name} on the gRPC port.",
    )
