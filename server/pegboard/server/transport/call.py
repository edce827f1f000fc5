"""One call, as either transport hands it to the dispatcher."""

from collections.abc import Coroutine, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple, TypeVar

from google.protobuf.message import DecodeError, Message

from pegboard.server.common import metrics
from pegboard.server.common.errors import Reason, Refusal, bad_request
from pegboard.server.common.rpc import Rpc
from pegboard.server.limits.meter import Meter

T = TypeVar("T")

_LARGEST_MESSAGE = 256 * 1024
_LARGEST_WITH_A_FILE = 6 * 1024 * 1024  # 4 MB, even as base64 in JSON
_CALLS_IN_A_STREAM = 3


class Call(NamedTuple):
    """A program on this machine has no limits, so its call has no address and no meter."""

    rpc: Rpc
    authorization: str
    language: str
    address: str | None
    meter: Meter | None

    def metered(self, work: Coroutine[Any, Any, T]) -> Coroutine[Any, Any, T]:
        return self.meter.run(work) if self.meter else work

    async def wait_in_queue(self) -> None:
        """Do this before reading the request. Raises `Refusal`."""
        if self.meter:
            is_stream = self.rpc.method.server_streaming
            await self.meter.queue.enter(_CALLS_IN_A_STREAM if is_stream else 1)


@contextmanager
def counted(rpc: Rpc) -> Iterator[None]:
    """Count a call in the metrics when it ends. `CANCELLED` means that the client left first."""
    method, reason = rpc.method.name, "CANCELLED"
    if is_stream := rpc.method.server_streaming:
        metrics.OPEN_STREAMS.labels(method).inc()
    try:
        yield
        reason = "OK"
    except Refusal as refusal:
        reason = refusal.reason.name
        if limit := refusal.facts.get("limit"):
            metrics.LIMITS_HIT.labels(limit).inc()
        raise
    finally:
        metrics.CALLS.labels(method, reason).inc()
        if is_stream:
            metrics.OPEN_STREAMS.labels(method).dec()


def largest_request(rpc: Rpc) -> int:
    return (
        _LARGEST_WITH_A_FILE if "data" in rpc.method.input_type.fields_by_name else _LARGEST_MESSAGE
    )


def check_size(rpc: Rpc, data: bytes) -> None:
    if len(data) > (most := largest_request(rpc)):
        sentence = f"The message has {len(data):,} bytes. The most is {most:,}."
        raise Refusal(Reason.MESSAGE_TOO_LARGE, sentence, size=len(data), most=most)


def read_request(rpc: Rpc, data: bytes) -> Message:
    check_size(rpc, data)
    try:
        return rpc.request_type.FromString(data)
    except DecodeError:
        name = rpc.request_type.DESCRIPTOR.full_name
        raise bad_request("", f"The message is not a {name}.") from None


def encoded(response: Message | bytes) -> bytes:
    return response if isinstance(response, bytes) else response.SerializeToString()
