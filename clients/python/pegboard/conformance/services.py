"""What the relay and its two ports share: the services, and how their calls fail."""

from collections.abc import AsyncIterator
from importlib import import_module
from pkgutil import iter_modules

import grpc
from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor
from google.protobuf.message import Message
from google.rpc.error_details_pb2 import ErrorInfo

from pegboard import v1
from pegboard.client import ClientError
from pegboard.v1 import error_pb2

HOST = "127.0.0.1"

SERVICES: list[ServiceDescriptor] = [
    service
    for module in iter_modules(v1.__path__)
    if module.name.endswith("_service_pb2")
    for service in import_module(
        f"{v1.__name__}.{module.name}"
    ).DESCRIPTOR.services_by_name.values()
]


def path_of(method: MethodDescriptor) -> str:
    return f"/{method.containing_service.full_name}/{method.name}"


def reason_of(error: error_pb2.Error) -> str:
    return error_pb2.ErrorReason.Name(error.reason).removeprefix("ERROR_REASON_")


async def just(request: Message) -> AsyncIterator[Message]:
    yield request


def cannot_listen(port: int) -> ClientError:
    return ClientError(
        f"Cannot listen on {HOST}:{port}. Stop the program that has that port, or choose another."
    )


class CallFailed(Exception):
    """Without an `error`, it is the connection that failed and not the server that refused."""

    def __init__(
        self,
        error: error_pb2.Error | None = None,
        code: grpc.StatusCode = grpc.StatusCode.UNAVAILABLE,
        sentence: str = "The connection was lost.",
    ) -> None:
        super().__init__(error.message if error else sentence)
        self.error = error
        self.code = code
        self.details: tuple[Message, ...] = ()
        if error:
            info = ErrorInfo(reason=reason_of(error), domain="pegboard", metadata=error.facts)
            self.details = info, error
