"""Being told to stop."""

import asyncio
import os
import signal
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
            threading.Thread(
                target=self._when_input_ends, args=[_take_input()], daemon=True
            ).start()

    async def linger(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self.hurried.wait(), seconds)

    def _set(self, event: asyncio.Event) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(event.set)

    def _when_input_ends(self, pipe: int) -> None:
        """The pipe closes however the parent dies, and on every system."""
        while os.read(pipe, 1024):
            pass
        self.hurry()


def _take_input() -> int:
    """Move it out of everyone's way.

    On Windows, all who touch a pipe wait behind a thread that is reading it. NumPy touches standard
    input as it loads, and so does each program that we start.
    """
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe
