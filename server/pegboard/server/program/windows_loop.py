"""The event loop on Windows, which has no uvloop.

asyncio's own loop closes a listening socket for good if a client disconnects while it is being
accepted. One phone with poor wifi could then stop the page from being served to anyone.
"""

import asyncio
import socket
import sys
from collections.abc import Awaitable, Callable
from typing import Any, TypeVar

T = TypeVar("T")

_PAUSE_SECONDS = 0.01


async def accept_with_retries(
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
            return asyncio.ensure_future(accept_with_retries(super().accept, listener))

    def new_event_loop() -> asyncio.AbstractEventLoop:
        return asyncio.ProactorEventLoop(_Proactor())
