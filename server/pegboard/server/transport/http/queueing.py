"""A request waits in its address's queue before any of its body is read."""

from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from pegboard.server.common.errors import Refusal
from pegboard.server.transport.call import Call, counted
from pegboard.server.transport.dispatcher import Dispatcher
from pegboard.server.transport.http.errors import LARGEST_UPLOAD
from pegboard.server.transport.peer import Peer


def peer_of(scope: Scope) -> Peer:
    forwarded_for = ",".join(Headers(scope=scope).getlist("x-forwarded-for"))
    return Peer((scope.get("client") or [""])[0], forwarded_for)


def queued(app: ASGIApp, dispatcher: Dispatcher) -> ASGIApp:
    """For a request that is not a call, and so is refused in plain text."""

    async def waiting(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            if address := dispatcher.address_of(peer_of(scope)):
                await dispatcher.limiter.queue(address).enter()
        except Refusal as refusal:
            headers = {"retry-after": refusal.facts["retry_seconds"], "cache-control": "no-store"}
            await PlainTextResponse(f"{refusal.sentence}\n", 429, headers)(scope, receive, send)
        else:
            await app(scope, receive, send)

    return waiting


def queued_receive(call: Call, headers: Headers, receive: Receive) -> Receive:
    """It raises `Refusal` inside the library, which answers in the call's own protocol."""
    if not call.meter:
        return receive
    queue, has_waited = call.meter.queue, False

    async def received() -> Message:
        nonlocal has_waited
        # A body that is too long is thrown away unseen, so its header has to be believed.
        declared = int(headers.get("content-length", 0))
        if not has_waited:
            has_waited = True
            try:
                await call.wait_in_queue()
            except Refusal:
                with counted(call.rpc):
                    raise
            queue.charge(size=min(declared, LARGEST_UPLOAD))
        message = await receive()
        if not declared or "transfer-encoding" in headers:
            queue.charge(size=len(message.get("body", b"")))
        return message

    return received
