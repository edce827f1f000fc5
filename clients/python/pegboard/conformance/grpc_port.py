"""The relay's gRPC port."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, asynccontextmanager, suppress
from typing import Any, NoReturn

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.rpc.status_pb2 import Status
from grpc_reflection.v1alpha import reflection

from pegboard.conformance.relay import Relay
from pegboard.conformance.services import HOST, SERVICES, CallFailed, cannot_listen, just

Context = grpc.aio.ServicerContext[Any, Any]

_OPTIONS = (
    ("grpc.so_reuseport", 0),
    ("grpc.http2.min_ping_interval_without_data_ms", 5000),
    ("grpc.keepalive_permit_without_calls", 1),
)
_GRACE_SECONDS = 0.2


@asynccontextmanager
async def serve_grpc(relay: Relay, port: int) -> AsyncIterator[int]:
    """Gives the port, which the system chooses if it is given as 0."""
    server = grpc.aio.server(options=_OPTIONS)
    for service in SERVICES:
        methods = {method.name: _bind(relay, method) for method in service.methods}
        handlers = grpc.method_handlers_generic_handler(service.full_name, methods)
        server.add_generic_rpc_handlers([handlers])
    reflection.enable_server_reflection([service.full_name for service in SERVICES], server)
    try:
        port = server.add_insecure_port(f"{HOST}:{port}")
    except RuntimeError:
        raise cannot_listen(port) from None
    await server.start()
    try:
        yield port
    finally:
        await server.stop(_GRACE_SECONDS)


def _bind(relay: Relay, method: MethodDescriptor) -> "grpc.RpcMethodHandler[Any, Any]":
    async def unary(request: Message, context: Context) -> Message:
        try:
            return await relay.call(method, _authorization(context), request)
        except CallFailed as failure:
            await _abort(context, failure)

    async def streaming(request: Any, context: Context) -> None:
        requests = request if method.client_streaming else just(request)
        try:
            async with aclosing(relay.stream(method, _authorization(context), requests)) as stream:
                with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):  # the client has gone
                    async for response in stream:
                        await context.write(response)
        except CallFailed as failure:
            await _abort(context, failure)

    read = GetMessageClass(method.input_type).FromString
    if method.client_streaming:
        return grpc.stream_stream_rpc_method_handler(streaming, read, _write)
    if method.server_streaming:
        return grpc.unary_stream_rpc_method_handler(streaming, read, _write)
    return grpc.unary_unary_rpc_method_handler(unary, read, _write)


def _write(response: Message) -> bytes:
    return response.SerializeToString()


def _authorization(context: Context) -> str:
    headers: Any = context.invocation_metadata() or ()
    return next((str(value) for name, value in headers if name == "authorization"), "")


async def _abort(context: Context, failure: CallFailed) -> NoReturn:
    status = Status(code=failure.code.value[0], message=str(failure))
    for detail in failure.details:
        status.details.add().Pack(detail)
    trailers = (("grpc-status-details-bin", status.SerializeToString()),)
    await context.abort(failure.code, status.message, trailers)
