"""What a call can raise. Each error's text is a sentence that a person can act on."""

from collections.abc import Mapping

import grpc
from google.rpc import status_pb2

from pegboard.v1 import error_pb2

_PASSING = frozenset({"STORE_UNAVAILABLE", "SHUTTING_DOWN", "READER_TOO_SLOW", "RATE_LIMITED"})
# What gRPC itself reports when a connection fails or dies, depending on the moment.
_CONNECTION_CODES = frozenset(
    {
        grpc.StatusCode.UNAVAILABLE,
        grpc.StatusCode.DEADLINE_EXCEEDED,
        grpc.StatusCode.CANCELLED,
        grpc.StatusCode.INTERNAL,
        grpc.StatusCode.UNKNOWN,
    }
)


class ClientError(Exception):
    """Any error of this package."""


class NoServer(ClientError):
    """No server answered, for as long as the client was willing to wait."""


class ServerError(ClientError):
    """The server refused, and nothing has changed."""

    def __init__(self, reason: str, message: str, facts: Mapping[str, str] | None = None) -> None:
        super().__init__(reason, message, facts)
        self.reason = reason
        """A name from error.proto without its prefix, such as "NAME_TAKEN"."""
        self.message = message
        self.facts = dict(facts or {})

    def __str__(self) -> str:
        return self.message


def will_pass(error: ClientError) -> bool:
    """Whether the same call is worth making again."""
    return error.reason in _PASSING if isinstance(error, ServerError) else type(error) is NoServer


def from_message(error: error_pb2.Error) -> ServerError:
    known = error_pb2.ErrorReason.DESCRIPTOR.values_by_number.get(error.reason)
    reason = known.name.removeprefix("ERROR_REASON_") if known else "UNSPECIFIED"
    return ServerError(reason, error.message, dict(error.facts))


def refusal_in(error: grpc.aio.AioRpcError) -> error_pb2.Error | None:
    """None if the error is not the server's own word."""
    trailers = error.trailing_metadata()
    if isinstance(details := trailers and trailers.get("grpc-status-details-bin"), bytes):
        for detail in status_pb2.Status.FromString(details).details:
            if detail.Unpack(message := error_pb2.Error()):
                return message
    return None


def from_call(error: grpc.aio.AioRpcError, address: str) -> ClientError:
    if refusal := refusal_in(error):
        return from_message(refusal)
    if error.code() in _CONNECTION_CODES:
        return no_server(address)
    if error.code() is grpc.StatusCode.UNIMPLEMENTED:
        sentence = f"What answers at {address} is not Pegboard, or is too old for this call."
        return ServerError("UNSPECIFIED", sentence)
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
        return ServerError("MESSAGE_TOO_LARGE", f"The message is too large: {error.details()}")
    return ServerError("UNSPECIFIED", f"{address} answered {error.code().name}: {error.details()}")


def no_server(address: str) -> NoServer:
    return NoServer(f"No server answers at {address}. Start one with `pegboard-server`.")
