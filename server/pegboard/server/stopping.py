"""Being told to stop."""

import asyncio
import os
import signal
import sys
import threading
from contextlib import suppress


class Stopping:
    """SIGTERM asks, and leaves time for a load balancer to notice. Ctrl-C does not wait for that.

    Make it in the event loop. Then any thread may `ask` or `hurry`.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.asked, self.hurried = asyncio.Event(), asyncio.Event()
        signal.signal(signal.SIGTERM, self.ask)

    def ask(self, *_: object) -> None:
        self._set(self.asked)

    def hurry(self, *_: object) -> None:
        self._set(self.hurried)
        self._set(self.asked)

    def heed_terminal(self, *, with_parent: bool) -> None:
        signal.signal(signal.SIGINT, self.hurry)
        if with_parent:
            threading.Thread(target=self._when_input_ends, daemon=True).start()

    async def linger(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.hurried.wait(), seconds)

    def _set(self, event: asyncio.Event) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(event.set)

    def _when_input_ends(self) -> None:
        """The pipe closes however the parent dies, and on every system."""
        while os.read(sys.stdin.fileno(), 1024):
            pass
        self.hurry()
