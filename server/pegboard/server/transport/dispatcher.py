"""What happens to every call, whichever door it came by: who is calling, limits, and errors."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import ExitStack, aclosing, nullcontext

from google.protobuf.message import DecodeError, Message

from pegboard.server.common.background import Background
from pegboard.server.common.errors import Reason, Refusal, bad_request, refusal_for
from pegboard.server.common.policy import Policy
from pegboard.server.common.rpc import Access, Rpc, token_limited, token_missing
from pegboard.server.limits import cpu
from pegboard.server.limits.rates import Limiter
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.player import Player
from pegboard.server.transport.peer import Peer

LAST_CALL_SECONDS = 10
"""How long a server that is stopping waits for the calls in hand."""
LARGEST_MESSAGE = 256 * 1024
_LARGEST_WITH_A_FILE = {"ImportRoster": 6 * 1024 * 1024}  # 4 MB, even as base64 in JSON
_ITEMS_IN_A_FAULT = 1000  # a message that could not be read may have been megabytes
_ITEMS_IN_A_QUESTION = 10  # the coach answers no faster, and to refuse the rest is work too
_USUAL_ANSWER = 64 * 1024
_ANSWER_BYTES_IN_AN_ITEM = 2048  # a large one has yet to be encoded and compressed

Requests = AsyncIterator[Message | Refusal]


class Dispatcher:
    """Its methods raise nothing but `Refusal`."""

    def __init__(self, credentials: Credentials, background: Background, policy: Policy) -> None:
        self.limiter = Limiter(policy.limits)
        self.turns = self.limiter.turns
        self._credentials = credentials
        self._background = background
        self._proxies = policy.proxies
        self._is_private = policy.is_private
        self._streams: set[asyncio.Task[object]] = set()
        self._calls: set[asyncio.Task[Message]] = set()
        self._closing = False

    def line_of(self, visitor: Peer, rpc: Rpc | None = None) -> str | None:
        """Where the call waits its turn. A hall's moves must not wait behind its bulk."""
        address = visitor.address(self._proxies)
        return f"{address}, bulk" if address and rpc and rpc.is_bulky else address

    async def call(self, rpc: Rpc, visitor: Peer, request: Message) -> Message:
        async def answer() -> Message:
            caller, line = None, self.line_of(visitor, rpc)
            cpu.charge_to(self.turns, line)
            if rpc.room:
                self.turns.charge(line, items=_ITEMS_IN_A_QUESTION)
            try:
                caller = await self._admit(rpc, visitor, request)
                with rpc.room.place(visitor.address(self._proxies)) if rpc.room else nullcontext():
                    response: Message = await rpc.handler(caller, request)
            except asyncio.CancelledError:  # by `finish_calls`: its door still owes an answer
                raise _shutting_down() from None
            except Exception as error:
                raise refusal_for(error, **_about(rpc, caller, request)) from None
            if hasattr(response, "next_page_token"):  # each row was a read of its own
                self.turns.charge(line, items=_items_in(response))
            elif line and (excess := response.ByteSize() - _USUAL_ANSWER) > 0:
                self.turns.charge(line, items=excess // _ANSWER_BYTES_IN_AN_ITEM)
            return response

        # A client that gives up must not stop a handler between two of its writes.
        self._calls.add(task := self._background.start(answer()))
        task.add_done_callback(self._calls.discard)
        return await asyncio.shield(task)

    async def stream(
        self,
        rpc: Rpc,
        visitor: Peer,
        request: Message | Requests,
        send: Callable[[Message | bytes], Awaitable[None]],
    ) -> None:
        task = asyncio.current_task()
        assert task
        self._streams.add(task)
        guard = caller = None
        bill = cpu.charge_to(self.turns, self.line_of(visitor, rpc))
        try:
            if caller := await self._admit(rpc, visitor, request):
                guard = self._background.start(self._end_when_signed_out(task, caller))
            with ExitStack() as places:
                if address := visitor.address(self._proxies):
                    places.enter_context(self.limiter.stream("address_streams", address))
                    if caller:
                        places.enter_context(self.limiter.stream("player_streams", caller.id))
                    if caller and not isinstance(request, Message):
                        request = self._paced(request, address, caller)
                async with aclosing(rpc.handler(caller, request)) as responses:
                    async for response in responses:
                        await send(response)
                        if bill.has_grown:
                            await cpu.rest()
        except asyncio.CancelledError:
            signed_out = guard and guard.done() and not guard.cancelled() and guard.result()
            if not (self._closing or signed_out):
                raise
            task.uncancel()
            raise signed_out or _shutting_down() from None
        except Exception as error:
            raise refusal_for(error, **_about(rpc, caller, request)) from None
        finally:
            self._streams.discard(task)
            if guard:
                guard.cancel()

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

    async def _end_when_signed_out(self, stream: asyncio.Task[object], caller: Player) -> Refusal:
        """A lost phone must not play on once its token has ended."""
        refusal = await self._credentials.until_signed_out(caller)
        stream.cancel()
        return refusal

    async def _admit(self, rpc: Rpc, visitor: Peer, request: Message | Requests) -> Player | None:
        if self._closing:
            raise _shutting_down()
        size = request.ByteSize() if isinstance(request, Message) else 0
        if address := visitor.address(self._proxies):
            await self.limiter.spend("address_calls_a_minute", address, size)
        caller = await self._identify(rpc, visitor.authorization)
        if address and caller:
            await self.limiter.spend("player_calls_a_minute", caller.id)
        if address and rpc.limit and not (caller and caller.is_operator):
            await self.limiter.spend(rpc.limit, address)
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
            raise token_limited(caller)
        return caller

    async def _paced(self, requests: Requests, address: str, caller: Player) -> Requests:
        async for request in requests:
            count = (
                max(_items_in(request), 1) if isinstance(request, Message) else _ITEMS_IN_A_FAULT
            )
            await self.limiter.pace("address_actions_a_minute", address, count)
            await self.limiter.pace("player_actions_a_minute", caller.id, count)
            yield request


def _about(rpc: Rpc, caller: Player | None, request: object) -> dict[str, str]:
    """For the log, should there be a fault."""
    ids = {kind: getattr(request, f"{kind}_id", "") for kind in ("match", "tournament")}
    return {"method": rpc.method.name, "player": caller.id if caller else "", **ids}


def _items_in(request: Message) -> int:
    return sum([len(value) for field, value in request.ListFields() if field.is_repeated])


def largest_request(rpc: Rpc) -> int:
    return _LARGEST_WITH_A_FILE.get(rpc.method.name, LARGEST_MESSAGE)


def check_size(rpc: Rpc, data: bytes) -> None:
    if len(data) > (most := largest_request(rpc)):
        raise Refusal(
            Reason.MESSAGE_TOO_LARGE,
            f"The message has {len(data):,} bytes. The most is {most:,}.",
            size=len(data),
            most=most,
        )


def read_request(rpc: Rpc, data: bytes) -> Message:
    check_size(rpc, data)
    try:
        return rpc.request_type.FromString(data)
    except DecodeError:
        name = rpc.request_type.DESCRIPTOR.full_name
        raise bad_request("", f"The message is not a {name}.") from None


def _shutting_down() -> Refusal:
    return Refusal(Reason.SHUTTING_DOWN, "The server is stopping. Connect again.")
