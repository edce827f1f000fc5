"""What happens to every call, over gRPC or HTTP: finding the caller, limits, and errors."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from contextlib import ExitStack, aclosing, nullcontext

from google.protobuf.message import Message

from pegboard.server.common.background import Background
from pegboard.server.common.errors import Reason, Refusal, refusal_for
from pegboard.server.common.language import use_language
from pegboard.server.common.policy import Policy
from pegboard.server.common.rpc import Access, Rpc, token_limited, token_missing
from pegboard.server.limits.meter import Meter, meter_new_tasks
from pegboard.server.limits.rates import Limiter
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.player import Player
from pegboard.server.presence.presence import Presence
from pegboard.server.transport.call import Call
from pegboard.server.transport.peer import Peer

LAST_CALL_SECONDS = 10
"""How long a server that is stopping waits for the calls in progress."""
_ACTIONS_IN_A_BAD_MESSAGE = 1000  # a message that could not be read may have been megabytes

Requests = AsyncIterator[Message | Refusal]
Send = Callable[[Message | bytes], Awaitable[None]]


class Dispatcher:
    """Its methods raise nothing but `Refusal`."""

    def __init__(
        self, credentials: Credentials, presence: Presence, background: Background, policy: Policy
    ) -> None:
        self.limiter = Limiter(policy.limits)
        self._credentials = credentials
        self._presence = presence
        self._background = background
        self._proxies = policy.proxies
        self._is_private = policy.is_private
        self._streams: set[asyncio.Task[object]] = set()
        self._calls: set[asyncio.Task[Message | bytes]] = set()
        self._closing = False
        meter_new_tasks()

    def address_of(self, peer: Peer) -> str | None:
        return peer.address(self._proxies)

    def new_call(self, rpc: Rpc, peer: Peer, headers: Mapping[str, str]) -> Call:
        address = self.address_of(peer)
        meter = Meter(self.limiter.queue(address, is_bulk=rpc.is_bulk)) if address else None
        return Call(
            rpc,
            headers.get("authorization", ""),
            headers.get("accept-language", ""),
            address,
            meter,
        )

    async def answer(self, call: Call, request: Message) -> Message | bytes:
        # It has its own task, or a client that gives up could stop a handler between two writes.
        self._calls.add(task := self._background.start_for_call(self._answer(call, request)))
        task.add_done_callback(self._calls.discard)
        return await asyncio.shield(task)

    async def stream(self, call: Call, request: Message | Requests, send: Send) -> None:
        task = asyncio.current_task()
        assert task
        self._streams.add(task)
        guard = caller = None
        try:
            if caller := await self._admit(call, request):
                guard = self._background.start(self._end_when_signed_out(task, caller))
            with ExitStack() as counts:
                if caller:
                    counts.enter_context(self._presence.streaming(caller.id))
                if call.address:
                    counts.enter_context(self.limiter.stream("address_streams", call.address))
                if call.address and caller:
                    counts.enter_context(self.limiter.stream("player_streams", caller.id))
                    if not isinstance(request, Message):
                        request = self._paced(call, caller, request)
                async with aclosing(call.rpc.handler(caller, request)) as responses:
                    async for response in responses:
                        await send(response)
                        if call.meter:
                            await call.meter.next_message()
        except asyncio.CancelledError:
            signed_out = guard and guard.done() and not guard.cancelled() and guard.result()
            if not (self._closing or signed_out):
                raise
            task.uncancel()
            raise signed_out or _shutting_down() from None
        except Exception as error:
            raise refusal_for(error, **_about(call.rpc, caller, request)) from None
        finally:
            self._streams.discard(task)
            if guard:
                guard.cancel()
            del task, guard  # or each would be in a cycle with the error that ends it

    def close(self) -> None:
        """Turn new calls away and end every stream, so that clients go elsewhere at once."""
        self._closing = True
        for task in self._streams:
            task.cancel()

    async def finish_calls(self) -> None:
        if self._calls:
            await asyncio.wait(self._calls, timeout=LAST_CALL_SECONDS)
        for call in self._calls:
            call.cancel()

    async def _answer(self, call: Call, request: Message) -> Message | bytes:
        rpc, caller = call.rpc, None
        try:
            caller = await self._admit(call, request)
            with self.limiter.waiting_for_coach(call.address) if rpc.asks_coach else nullcontext():
                response: Message | bytes = await rpc.handler(caller, request)
                return response
        except asyncio.CancelledError:  # by `finish_calls`, and the client still needs an answer
            raise _shutting_down() from None
        except Exception as error:
            raise refusal_for(error, **_about(rpc, caller, request)) from None

    async def _end_when_signed_out(self, stream: asyncio.Task[object], caller: Player) -> Refusal:
        """A lost phone must not play on once its token has ended."""
        refusal = await self._credentials.until_signed_out(caller)
        stream.cancel()
        return refusal

    async def _admit(self, call: Call, request: Message | Requests) -> Player | None:
        if self._closing:
            raise _shutting_down()
        rpc, address = call.rpc, call.address
        use_language(call.language)
        if address:
            size = request.ByteSize() if isinstance(request, Message) else 0
            await self.limiter.spend("address_calls_a_minute", address, size)
        caller = await self._identify(rpc, call.authorization)
        if address and caller:
            await self.limiter.spend("player_calls_a_minute", caller.id)
        if address and rpc.limit and not (caller and caller.is_operator):
            await self.limiter.spend(rpc.limit, address)
        if caller:
            await self._presence.note_call(caller.id)
        return caller

    async def _identify(self, rpc: Rpc, authorization: str) -> Player | None:
        is_public = rpc.access is Access.SPECTATOR and not self._is_private
        if not authorization and (is_public or rpc.access is Access.ANYONE):
            return None
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise token_missing()
        caller = await self._credentials.by_token(token.strip())
        if rpc.access is Access.OPERATOR and not caller.is_operator:
            raise Refusal(Reason.NOT_OPERATOR, "Only the server's operator can do that.")
        if caller.only_in and rpc.access is Access.SIGNED_IN:
            raise token_limited(caller.only_in)
        return caller

    async def _paced(self, call: Call, caller: Player, requests: Requests) -> Requests:
        assert call.address and call.meter
        async for request in requests:
            count = _actions_in(request)
            await self.limiter.pace("address_actions_a_minute", call.address, count)
            await self.limiter.pace("player_actions_a_minute", caller.id, count)
            await call.meter.next_message(actions=count)
            yield request


def _about(rpc: Rpc, caller: Player | None, request: object) -> dict[str, str]:
    """The ids to log with a fault."""
    ids = {kind: getattr(request, f"{kind}_id", "") for kind in ("match", "tournament")}
    return {"method": rpc.method.name, "player": caller.id if caller else "", **ids}


def _actions_in(request: Message | Refusal) -> int:
    """Each item of a list counts as an action, and so does a message that has none."""
    if isinstance(request, Refusal):
        return _ACTIONS_IN_A_BAD_MESSAGE
    return sum([len(value) for field, value in request.ListFields() if field.is_repeated]) or 1


def _shutting_down() -> Refusal:
    return Refusal(Reason.SHUTTING_DOWN, "The server is stopping. Connect again.")
