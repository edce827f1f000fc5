"""What happens to every call, whichever door it came by: who is calling, limits, and errors."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import aclosing

from google.protobuf.message import DecodeError, Message

from pegboard.server.background import Background
from pegboard.server.doors.rpc import Access, Rpc, token_limited, token_missing
from pegboard.server.errors import Reason, Refusal, bad_request, refusal_for
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.player import Player

LARGEST_MESSAGE = 256 * 1024


class Porter:
    """Its methods raise nothing but `Refusal`."""

    def __init__(self, credentials: Credentials, background: Background) -> None:
        self._credentials = credentials
        self._background = background
        self._streams: set[asyncio.Task[object]] = set()
        self._closing = False

    async def call(self, rpc: Rpc, authorization: str, request: Message) -> Message:
        async def answer() -> Message:
            try:
                response: Message = await rpc.handler(
                    await self._admit(rpc, authorization), request
                )
            except Exception as error:
                raise refusal_for(error) from None
            return response

        # A client that gives up must not stop a handler between two of its writes.
        return await asyncio.shield(self._background.start(answer()))

    async def stream(
        self,
        rpc: Rpc,
        authorization: str,
        request: Message | AsyncIterator[Message | Refusal],
        send: Callable[[Message], Awaitable[None]],
    ) -> None:
        task = asyncio.current_task()
        assert task
        self._streams.add(task)
        try:
            caller = await self._admit(rpc, authorization)
            async with aclosing(rpc.handler(caller, request)) as responses:
                async for response in responses:
                    await send(response)
        except asyncio.CancelledError:
            if not self._closing:
                raise
            task.uncancel()
            raise _shutting_down() from None
        except Exception as error:
            raise refusal_for(error) from None
        finally:
            self._streams.discard(task)

    def close(self) -> None:
        """Turn new calls away and end every stream, so that clients go elsewhere at once."""
        self._closing = True
        for task in self._streams:
            task.cancel()

    async def _admit(self, rpc: Rpc, authorization: str) -> Player | None:
        if self._closing:
            raise _shutting_down()
        if not authorization and rpc.access is Access.ANYONE:
            return None
        scheme, _, token = authorization.strip().partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise token_missing()
        caller = await self._credentials.by_token(token.strip())
        if caller.only_in and rpc.access is Access.SIGNED_IN:
            raise token_limited(caller)
        return caller


def check_size(data: bytes) -> None:
    if len(data) > LARGEST_MESSAGE:
        raise Refusal(
            Reason.MESSAGE_TOO_LARGE,
            f"The message has {len(data):,} bytes. The most is {LARGEST_MESSAGE:,}.",
            size=len(data),
            most=LARGEST_MESSAGE,
        )


def read_request(rpc: Rpc, data: bytes) -> Message:
    check_size(data)
    try:
        return rpc.request_type.FromString(data)
    except DecodeError:
        name = rpc.request_type.DESCRIPTOR.full_name
        raise bad_request("", f"The message is not a {name}.") from None


def _shutting_down() -> Refusal:
    return Refusal(Reason.SHUTTING_DOWN, "The server is stopping. Connect again.")
