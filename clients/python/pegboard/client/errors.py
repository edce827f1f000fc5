"""What a call can raise. Each error's text is a sentence that a person can act on."""

import re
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
# Neither gRPC nor the HTTP library has a code for these, so they are known by their words.
_DISTRUST = {
    "has expired, or this machine's clock is wrong": r"has expired|certificate expired|Expired",
    "is for another name. Use the name that it was made for": (
        r"Hostname Verification|not in peer certificate|not valid for name|NotValidForName"
    ),
    "is an authority's, not a server's. Make it with basicConstraints=CA:FALSE": "CaUsedAsEnd",
    "is not trusted. If its authority is a private one, set SSL_CERT_FILE to that certificate": (
        r"CERTIFICATE_VERIFY_FAILED|invalid peer certificate"
    ),
}
_NOT_TLS = re.compile("WRONG_VERSION_NUMBER|InvalidContentType")
_HUNG_UP = re.compile("failed to connect.*(Socket closed|reset by peer)|closed before message")


class ClientError(Exception):
    """Any error of this package."""


class NoServer(ClientError):
    """No server answered, for as long as the client was willing to wait."""


class UntrustedCertificate(NoServer):
    """Something answered, but could not prove that it is the server. Nothing was sent to it."""


class StatusLost(NoServer):
    """A write met the end of its stream, and grpc.aio put its own error in place of the reason.

    That is grpc/grpc#36066. It is a race, so another try soon gets the reason.
    """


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
    if isinstance(error, ServerError):
        return error.reason in _PASSING
    return type(error) in (NoServer, StatusLost)


def retry_seconds(error: ClientError) -> int:
    """How long the server asked to be left alone, or 0."""
    asked = error.facts.get("retry_seconds", "") if isinstance(error, ServerError) else ""
    return int(asked) if asked.isdecimal() else 0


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
    if error.details() == "Internal error from Core":
        return StatusLost(f"The stream to {address} ended without a reason.")
    if error.code() in _CONNECTION_CODES:
        return _failure_to_connect(error.details() or "", address)
    if error.code() is grpc.StatusCode.UNIMPLEMENTED:
        sentence = f"What answers at {address} is not Pegboard, or is too old for this call."
        return ServerError("UNSPECIFIED", sentence)
    if error.code() is grpc.StatusCode.RESOURCE_EXHAUSTED:
        return ServerError("MESSAGE_TOO_LARGE", f"The message is too large: {error.details()}")
    return ServerError("UNSPECIFIED", f"{address} answered {error.code().name}: {error.details()}")


def _failure_to_connect(details: str, address: str) -> NoServer:
    for trouble, words in _DISTRUST.items():
        if re.search(words, details):
            return UntrustedCertificate(f"The certificate of {address} {trouble}.")
    scheme, _, place = address.rpartition("://")
    if _NOT_TLS.search(details):
        plain = f"http://{place}" if scheme == "https" else place
        return NoServer(f"{address} does not use TLS. Without encryption, it is {plain}.")
    if scheme in ("", "http") and _HUNG_UP.search(details):
        secure = f"{scheme or 'grpc'}s://{place}"
        return NoServer(f"{no_server(address)} If it is running with TLS, give {secure}.")
    return no_server(address)


def no_server(address: str) -> NoServer:
    return NoServer(f"No server answers at {address}. Start one with `pegboard-server`.")
