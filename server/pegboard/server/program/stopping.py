"""The signals that stop a server."""

import asyncio
import os
import signal
import threading
from contextlib import suppress


class Stopping:
    """SIGTERM leaves time for a load balancer to notice. Ctrl-C does not wait for that.

    Create it in the event loop. Then any thread may call `stop` or `stop_now`.
    """

    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.requested, self._urgent = asyncio.Event(), asyncio.Event()
        signal.signal(signal.SIGTERM, self.stop)

    def stop(self, *_: object) -> None:
        self._set(self.requested)

    def stop_now(self, *_: object) -> None:
        self._set(self._urgent)
        self._set(self.requested)

    def watch_terminal(self, *, with_parent: bool) -> None:
        signal.signal(signal.SIGINT, self.stop_now)
        if with_parent:
            threading.Thread(
                target=self._when_input_ends, args=[_take_input()], daemon=True
            ).start()

    async def wait_unless_urgent(self, seconds: float) -> None:
        with suppress(TimeoutError):
            await asyncio.wait_for(self._urgent.wait(), seconds)

    def _set(self, event: asyncio.Event) -> None:
        with suppress(RuntimeError):  # the loop has closed
            self._loop.call_soon_threadsafe(event.set)

    def _when_input_ends(self, pipe: int) -> None:
        """The pipe closes however the parent dies, and on every system."""
        while os.read(pipe, 1024):
            pass
        self.stop_now()


def _take_input() -> int:
    """Move standard input to another descriptor, and return that.

    On Windows, any use of a pipe blocks while a thread is reading it. NumPy uses standard input as
    it loads, and so does each program that we start.
    """
    pipe, nothing = os.dup(0), os.open(os.devnull, os.O_RDONLY)
    os.dup2(nothing, 0)
    os.close(nothing)
    return pipe
