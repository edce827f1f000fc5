"""The event loop on Windows, which has no uvloop.

asyncio's own closes a listening socket for good if one visitor hangs up while it is being accepted.
A phone at the edge of the wifi could so take the page away from the whole room.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")

_PAUSE_SECONDS = 0.01


async def next_visitor(
    accept: Callable[[socket.socket], Awaitable[T]], listener: socket.socket
) -> T:
    while True:
        try:
            return await accept(listener)
        except OSError:
            if listener.fileno() == -1:
                raise
        await asyncio.sleep(_PAUSE_SECONDS)


if sys.platform == "win32":

    class _Proactor(asyncio.IocpProactor):
        def accept(self, listener: socket.socket) -> asyncio.Future[Any]:
            return asyncio.ensure_future(next_visitor(super().accept, listener))

    def new_event_loop() -> asyncio.AbstractEventLoop:
        return asyncio.ProactorEventLoop(_Proactor())
