"""A request waits for its address's turn before any of its body is read."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pegboard.server.common.errors import Refusal
from pegboard.server.common.rpc import Rpc
from pegboard.server.transport.counting import counted
from pegboard.server.transport.dispatcher import Dispatcher
from pegboard.server.transport.http.errors import LARGEST_UPLOAD
from pegboard.server.transport.peer import Peer

_ENCODINGS = ("content-encoding", "connect-content-encoding", "grpc-encoding")
_MOST_UNPACKED = 1000  # bytes for each byte of gzip


def in_turn(app: ASGIApp, dispatcher: Dispatcher) -> ASGIApp:
    """For what is not a call, and so has no protocol to be refused in."""

    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            await dispatcher.turns.take(dispatcher.line_of(_visitor(scope)))
        except Refusal as refusal:
            headers = {"retry-after": refusal.facts["retry_seconds"], "cache-control": "no-store"}
            await PlainTextResponse(f"{refusal.sentence}\n", 429, headers)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return waiting


def receiving_in_turn(rpc: Rpc, scope: Scope, receive: Receive, dispatcher: Dispatcher) -> Receive:
    """It raises `Refusal` inside the library, which words that as the call's protocol has it."""
    if (address := dispatcher.line_of(_visitor(scope), rpc)) is None:
        return receive
    headers = Headers(scope=scope)
    is_packed = any(headers.get(name, "identity") != "identity" for name in _ENCODINGS)
    # A body that is too long is thrown away unseen, so its header is all that there is to go by.
    declared, has_had_turn = int(headers.get("content-length", 0)), False

    def charge(size: int) -> None:
        unpacked = size * _MOST_UNPACKED if is_packed else size
        dispatcher.turns.charge(address, size=min(unpacked, LARGEST_UPLOAD))

    async def received() -> Message:
        nonlocal has_had_turn
        if not has_had_turn:
            has_had_turn = True
            try:
                await dispatcher.turns.take(address, is_stream=rpc.method.server_streaming)
            except Refusal:
                with counted(rpc):
                    raise
            charge(declared)
        message = await receive()
        if not declared or "transfer-encoding" in headers:
            charge(len(message.get("body", b"")))
        return message

    return received


def _visitor(scope: Scope) -> Peer:
    forwarded_for = ",".join(Headers(scope=scope).getlist("x-forwarded-for"))
    return Peer("", (scope.get("client") or [""])[0], forwarded_for)
