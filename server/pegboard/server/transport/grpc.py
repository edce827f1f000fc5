"""The gRPC port, with health and reflection."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import nullcontext
from typing import Any, NoReturn
from urllib.parse import unquote

import grpc
from google.protobuf.message import Message
from google.rpc import status_pb2
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from pegboard.server.common.errors import Refusal, bad_request
from pegboard.server.common.rpc import Rpc, Service, rpcs_of
from pegboard.server.transport.call import Call, counted, encoded, read_request
from pegboard.server.transport.dispatcher import LAST_CALL_SECONDS, Dispatcher, Requests
from pegboard.server.transport.peer import Peer
from pegboard.server.transport.ports import bind_grpc, grpc_port_refused
from pegboard.server.transport.tls import Certificate

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = (
    # Far above our own limit, so that a message over that one gets our reason and keeps its stream.
    ("grpc.max_receive_message_length", 8 * 1024 * 1024),
    # Otherwise clients that ping more often than every five minutes are dropped.
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_permit_without_calls", 1),
    # Find the clients that vanished, and free their streams.
    ("grpc.keepalive_time_ms", 60_000),
    # Requests are too small to gain from probing the bandwidth, and nothing reads channelz.
    ("grpc.http2.bdp_probe", 0),
    ("grpc.enable_channelz", 0),
)
_GRACE_SECONDS = 2


class GrpcServer:
    def __init__(
        self, services: Sequence[Service], dispatcher: Dispatcher, *, shared: bool
    ) -> None:
        self._dispatcher = dispatcher
        # Left on, as it is by default, a second server would take the same port in silence.
        self._server = grpc.aio.server(options=(*_OPTIONS, ("grpc.so_reuseport", int(shared))))
        self._names = [service.descriptor.full_name for service in services]
        self._health = health.aio.HealthServicer()
        for name, service in zip(self._names, services, strict=True):
            methods = {rpc.method.name: self._bind(rpc) for rpc in rpcs_of(service)}
            handlers = grpc.method_handlers_generic_handler(name, methods)
            self._server.add_generic_rpc_handlers([handlers])
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflected = [*self._names, health.SERVICE_NAME, reflection.SERVICE_NAME]
        reflection.enable_server_reflection(reflected, self._server)

    async def open(self, host: str, port: int, certificate: Certificate | None) -> int:
        """Returns the port, which the system chooses if it is given as 0."""

        def bind(address: str) -> int:
            if not certificate:
                return self._server.add_insecure_port(address)
            credentials = grpc.ssl_server_credentials([(certificate.key, certificate.chain)])
            return self._server.add_secure_port(address, credentials)

        try:
            port = bind_grpc(bind, host, port)
        except (RuntimeError, OSError, OverflowError, UnicodeError):
            raise grpc_port_refused(host, port) from None
        await self.report_health(serving=True)
        await self._server.start()
        return port

    async def report_health(self, *, serving: bool) -> None:
        states = health_pb2.HealthCheckResponse
        for name in ("", *self._names):
            await self._health.set(name, states.SERVING if serving else states.NOT_SERVING)

    async def close(self, last_calls: Awaitable[None]) -> None:
        """Stop listening at once, and close the connections when the last calls are answered."""
        await self._health.enter_graceful_shutdown()
        closing = asyncio.create_task(self._server.stop(LAST_CALL_SECONDS + _GRACE_SECONDS))
        await last_calls
        if not (await asyncio.wait([closing], timeout=_GRACE_SECONDS))[0]:
            await self._server.stop(None)  # the remaining clients have stopped reading
        await closing

    def _bind(self, rpc: Rpc) -> "grpc.RpcMethodHandler[Any, Any]":
        # Handlers take and give bytes, so that a message that cannot be read gets our own error.
        # Each takes a stream of requests, or gRPC would read megabytes before the call was queued.
        async def handle(stream: AsyncIterator[bytes], context: Context) -> bytes | None:
            call = self._new_call(rpc, context)
            try:
                with counted(rpc):
                    await call.wait_in_queue()
                    return await call.metered(self._serve(call, stream, context))
            except Refusal as refusal:
                await _abort(context, refusal)

        if rpc.method.server_streaming:
            return grpc.stream_stream_rpc_method_handler(handle)
        return grpc.stream_unary_rpc_method_handler(handle)

    def _new_call(self, rpc: Rpc, context: Context) -> Call:
        headers: Any = context.invocation_metadata() or ()
        peer = Peer(
            unquote(context.peer().partition(":")[2]),  # as in ipv6:%5B::1%5D:4711
            ",".join([str(value) for name, value in headers if name == "x-forwarded-for"]),
        )
        return self._dispatcher.new_call(rpc, peer, dict(reversed(headers)))

    async def _serve(
        self, call: Call, stream: AsyncIterator[bytes], context: Context
    ) -> bytes | None:
        if not call.rpc.method.server_streaming:
            return encoded(await self._dispatcher.answer(call, await _read_one(call, context)))
        writer = _Writer(context)
        try:
            if call.rpc.method.client_streaming:
                await self._dispatcher.stream(call, _read_all(call.rpc, stream), writer.send)
            else:
                await self._dispatcher.stream(call, await _read_one(call, context), writer.send)
        except Refusal:
            await writer.finish_first()
            raise
        return None


class _Writer:
    """Sends a stream's responses. The first carries the headers, and must not be cancelled:
    gRPC would send them again with the status, which fails, and the call would never end."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._first: asyncio.Task[None] | None = None

    async def send(self, response: Message | bytes) -> None:
        if self._first:
            await self._write(encoded(response))
        else:
            self._first = asyncio.create_task(self._write(encoded(response)))
            await asyncio.shield(self._first)

    async def finish_first(self) -> None:
        if self._first:
            await asyncio.wait([self._first])

    async def _write(self, data: bytes) -> None:
        try:
            await self._context.write(data)
        except (grpc.aio.BaseError, asyncio.InvalidStateError):
            raise asyncio.CancelledError from None  # the client has gone


async def _read_one(call: Call, context: Context) -> Message:
    with call.meter.queue.reading() if call.meter else nullcontext():
        data = await context.read()
    if not isinstance(data, bytes):
        raise bad_request("", "The call has no message.")
    if call.meter:
        call.meter.queue.charge(size=len(data))  # gRPC's own threads did that work
    return read_request(call.rpc, data)


async def _read_all(rpc: Rpc, stream: AsyncIterator[bytes]) -> Requests:
    async for data in stream:
        try:
            yield read_request(rpc, data)
        except Refusal as refusal:
            data = b""  # it may be megabytes, and the stream may now wait for a long time
            yield refusal.with_traceback(None)


async def _abort(context: Context, refusal: Refusal) -> NoReturn:
    # gRPC leaves this in a cycle, and its frames would keep the message until the next collection.
    refusal.__traceback__ = refusal.__context__ = None
    code = refusal.reason.code
    status = status_pb2.Status(code=code.value[0], message=refusal.sentence)
    for detail in refusal.details():
        status.details.add().Pack(detail)
    trailers = (("grpc-status-details-bin", status.SerializeToString()),)
    await context.abort(code, refusal.sentence, trailers)
