"""Counting calls, in the same way for both doors."""

from collections.abc import Iterator
from contextlib import contextmanager

from pegboard.server.common import metrics
from pegboard.server.common.errors import Refusal
from pegboard.server.common.rpc import Rpc


@contextmanager
def counted(rpc: Rpc) -> Iterator[None]:
    """A call counts when it ends. `CANCELLED` means that the client left first."""
    method, reason = rpc.method.name, "CANCELLED"
    if is_stream := rpc.method.server_streaming:
        metrics.OPEN_STREAMS.add(method)
    try:
        yield
        reason = "OK"
    except Refusal as refusal:
        reason = refusal.reason.name
        if limit := refusal.facts.get("limit"):
            metrics.LIMITS_HIT.add(limit)
        raise
    finally:
        metrics.CALLS.add(method, reason)
        if is_stream:
            metrics.OPEN_STREAMS.add(method, by=-1)
