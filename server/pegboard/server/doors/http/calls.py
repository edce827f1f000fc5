"""Every RPC of every service, bound to Connect and gRPC-Web."""

import asyncio
from collections.abc import AsyncGenerator, AsyncIterator, Sequence
from typing import Any

from connectrpc.method import IdempotencyLevel, MethodInfo, StreamType
from connectrpc.request import RequestContext
from connectrpc.server import ConnectASGIApplication, Endpoint
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from starlette.datastructures import Headers
from starlette.types import Receive, Scope, Send

from pegboard.server.doors.counting import counted
from pegboard.server.doors.http.bodies import CODECS, Body
from pegboard.server.doors.http.errors import LARGEST_BODY, InOurWords, turn_away
from pegboard.server.doors.porter import Porter
from pegboard.server.doors.rpc import Rpc, Service, rpcs_of
from pegboard.server.doors.visitor import Visitor
from pegboard.server.errors import Refusal, bad_request, quote

Context = RequestContext[Any, Any]

_GRPC_WEB = ("application/grpc-web", "application/grpc-web+proto", "application/grpc-web+json")
_UNARY_TYPES = ("application/json", "application/proto", *_GRPC_WEB)
_STREAM_TYPES = ("application/connect+json", "application/connect+proto", *_GRPC_WEB)


class _Connect(ConnectASGIApplication[None]):
    path = "/"


class Calls:
    """An ASGI application."""

    def __init__(self, services: Sequence[Service], porter: Porter) -> None:
        self._porter = porter
        self._rpcs = {
            f"/{service.descriptor.full_name}/{rpc.method.name}": rpc
            for service in services
            for rpc in rpcs_of(service)
        }
        endpoints = {path: self._bind(rpc) for path, rpc in self._rpcs.items()}
        self._connect: Any = _Connect(
            service=None,
            endpoints=lambda _: endpoints,
            interceptors=[InOurWords()],
            read_max_bytes=LARGEST_BODY,
            codecs=CODECS,
        )

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # The library takes headers for UTF-8, and would tell the client of its exception.
        headers = [(name, value.decode("latin-1").encode()) for name, value in scope["headers"]]
        if objection := self._objection(scope):
            await turn_away(*objection)(scope, receive, send)
        else:
            await self._connect({**scope, "headers": headers}, receive, send)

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
                return await self._porter.call(rpc, _visitor(context), body.read(rpc))

        def streaming(body: Body, context: Context) -> AsyncIterator[Message]:
            return self._responses(rpc, _visitor(context), body)

        def both_ways(*_: object) -> AsyncIterator[Message]:
            raise _needs_grpc(rpc)

        if rpc.method.client_streaming:
            return Endpoint.bidi_stream(_describe(rpc, StreamType.BIDI_STREAM), both_ways)
        if rpc.method.server_streaming:
            return Endpoint.server_stream(_describe(rpc, StreamType.SERVER_STREAM), streaming)
        return Endpoint.unary(_describe(rpc, StreamType.UNARY), unary)

    async def _responses(
        self, rpc: Rpc, visitor: Visitor, body: Body
    ) -> AsyncGenerator[Message, None]:
        """The porter pushes and the library pulls, so the porter gets a task of its own."""
        outgoing: asyncio.Queue[Message | None] = asyncio.Queue()

        async def send(response: Message) -> None:
            outgoing.put_nowait(response)
            await outgoing.join()  # so that a slow reader holds the stream back, as with gRPC

        async def push() -> None:
            with counted(rpc):
                await self._porter.stream(rpc, visitor, body.read(rpc), send)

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


def _describe(rpc: Rpc, stream_type: StreamType) -> MethodInfo[Any, Any]:
    return MethodInfo(
        name=rpc.method.name,
        service_name=rpc.method.containing_service.full_name,
        input=Body,
        output=GetMessageClass(rpc.method.output_type),
        idempotency_level=IdempotencyLevel.IDEMPOTENT,
        stream_type=stream_type,
    )


def _visitor(context: Context) -> Visitor:
    headers = context.request_headers
    forwarded_for = ",".join(headers.getall("x-forwarded-for"))
    return Visitor(headers.get("authorization") or "", context.client_address or "", forwarded_for)


def _needs_grpc(rpc: Rpc) -> Refusal:
    return bad_request(
        "",
        f"{rpc.method.name} streams both ways, which HTTP/1.1 cannot. Use Watch and Act here, "
        f"or {rpc.method.name} on the gRPC port.",
    )
