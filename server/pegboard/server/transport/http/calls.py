"""Every RPC of every service, bound to Connect and gRPC-Web."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from typing import Any

from connectrpc.compression.gzip import GzipCompression
from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from pegboard.server.common.errors import Refusal, bad_request, quote
from pegboard.server.common.rpc import Rpc, Service, rpcs_of
from pegboard.server.limits import cpu
from pegboard.server.transport.counting import counted
from pegboard.server.transport.dispatcher import Dispatcher, largest_request
from pegboard.server.transport.http.bodies import CODECS, Body
from pegboard.server.transport.http.errors import InOurWords, turn_away
from pegboard.server.transport.http.in_turn import in_turn, receiving_in_turn
from pegboard.server.transport.peer import Peer

Context = RequestContext[Any, Any]

_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_UNARY_TYPES = ("application/json", "application/proto", *_GRPC_WEB)
_STREAM_TYPES = ("application/connect+json", "application/connect+proto", *_GRPC_WEB)


class _Connect(ConnectASGIApplication[None]):
    path = "/"


class Calls:
    """An ASGI application."""

    def __init__(self, services: Sequence[Service], dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._rpcs = {
            f"/{service.descriptor.full_name}/{rpc.method.name}": rpc
            for service in services
            for rpc in rpcs_of(service)
        }
        self._apps = {path: self._app(path, rpc) for path, rpc in self._rpcs.items()}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The library takes headers for UTF-8, and would tell the client of its exception.
        headers = [(name, value.decode("latin-1").encode()) for name, value in scope["headers"]]
        if objection := self._objection(scope):
            await in_turn(turn_away(*objection), self._dispatcher)(scope, receive, send)
        else:
            receive = receiving_in_turn(self._rpcs[scope["path"]], scope, receive, self._dispatcher)
            await self._apps[scope["path"]]({**scope, "headers": headers}, receive, send)

    def _app(self, path: str, rpc: Rpc) -> Any:
        """One for each RPC, because an application has one limit on size."""
        endpoints, in_our_words = {path: self._bind(rpc)}, InOurWords(largest_request(rpc))
        return _Connect(
            service=None,
            endpoints=lambda _: endpoints,
            interceptors=[in_our_words],
            read_max_bytes=in_our_words.largest_body,
            codecs=CODECS,
            compressions=[GzipCompression(level=1)],  # the quickest, since every game waits for it
        )

    def _bill(self, rpc: Rpc, context: Context) -> Peer:
        """From the request's own task, in which the library also writes the response."""
        visitor = _visitor(context)
        cpu.charge_to(self._dispatcher.turns, self._dispatcher.line_of(visitor, rpc))
        return visitor

    def _objection(self, scope: Scope) -> tuple[int, Refusal] | None:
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

    def _bind(self, rpc: Rpc) -> Any:
        async def unary(body: Body, context: Context) -> Message:
            with counted(rpc):
                return await self._dispatcher.call(rpc, self._bill(rpc, context), _read(rpc, body))

        def streaming(body: Body, context: Context) -> AsyncIterator[Message]:
            context.response_headers["x-accel-buffering"] = "no"  # or nginx holds messages back
            return self._responses(rpc, self._bill(rpc, context), body)

        def both_ways(*_: object) -> AsyncIterator[Message]:
            raise _needs_grpc(rpc)

        if rpc.method.client_streaming:
            return Endpoint.bidi_stream(_describe(rpc, StreamType.BIDI_STREAM), both_ways)
        if rpc.method.server_streaming:
            return Endpoint.server_stream(_describe(rpc, StreamType.SERVER_STREAM), streaming)
        return Endpoint.unary(_describe(rpc, StreamType.UNARY), unary)

    async def _responses(
        self, rpc: Rpc, visitor: Peer, body: Body
    ) -> AsyncGenerator[Message, None]:
        """The dispatcher pushes and the library pulls, so the dispatcher gets a task of its own."""
        outgoing: asyncio.Queue[Message | None] = asyncio.Queue()

        async def send(response: Message | bytes) -> None:
            if isinstance(response, bytes):
                response = GetMessageClass(rpc.method.output_type).FromString(response)
            outgoing.put_nowait(response)
            await outgoing.join()  # so that a slow reader holds the stream back, as with gRPC

        async def push() -> None:
            with counted(rpc):
                await self._dispatcher.stream(rpc, visitor, _read(rpc, body), send)

        stream = asyncio.create_task(push())
        stream.add_done_callback(lambda _: outgoing.put_nowait(None))
        try:
            while (response := await outgoing.get()) is not None:
                yield response
                outgoing.task_done()
            stream.result()
        finally:
            stream.cancel()
            await asyncio.gather(stream, return_exceptions=True)


def _read(rpc: Rpc, body: Body) -> Message:
    """JSON can be a thousand times the work of the binary form."""
    with cpu.measured():
        return body.read(rpc)


def _describe(rpc: Rpc, stream_type: StreamType) -> MethodInfo[Any, Any]:
    return MethodInfo(
        name=rpc.method.name,
        service_name=rpc.method.containing_service.full_name,
        input=Body,
        output=GetMessageClass(rpc.method.output_type),
        idempotency_level=IdempotencyLevel.IDEMPOTENT,
        stream_type=stream_type,
    )


def _visitor(context: Context) -> Peer:
    headers = context.request_headers
    forwarded_for = ",".join(headers.getall("x-forwarded-for"))
    return Peer(headers.get("authorization") or "", context.client_address or "", forwarded_for)


def _needs_grpc(rpc: Rpc) -> Refusal:
    return bad_request(
        "",
        f"{rpc.method.name} streams both ways, which HTTP/1.1 cannot. Use Watch and Act here, "
        f"or {rpc.method.name} on the gRPC port.",
    )
