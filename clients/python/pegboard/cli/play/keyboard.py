"""Lines from standard input, read beside the event loop so that feed can interrupt a question."""

import asyncio
import os
import sys
import threading
from contextlib import suppress

LAST_LOOK_SECONDS = 3
"""For how long a script whose input has ended still waits for feed."""

_CHUNK = 4096


class Keyboard:
    def __init__(self) -> None:
        self.is_terminal = os.isatty(0)
        self._unread = b""
        self._next: asyncio.Future[str | None] | None = None

    def next_line(self) -> asyncio.Future[str | None]:
        """The same line until it is taken. None is the end of the input."""
        if self._next is None:
            self._next = asyncio.get_running_loop().create_future()
            # A daemon, because nothing can wake a thread that waits for a key.
            threading.Thread(target=self._deliver, args=[self._next], daemon=True).start()
        return self._next

    def take(self) -> str | None:
        line, self._next = self.next_line().result(), None
        return line

    def forget_typing(self) -> None:
        """Half a line that is no longer on the screen must not begin the next answer."""
        if self.is_terminal and sys.platform != "win32":
            import termios

            with suppress(termios.error):
                termios.tcflush(0, termios.TCIFLUSH)

    def forget_typed_ahead(self) -> None:
        """Drop the lines that nobody has taken, but not the end of the input."""
        self.forget_typing()
        self._unread = b""
        if self._next and self._next.done() and self._next.result() is not None:
            self._next = None

    def _deliver(self, future: asyncio.Future[str | None]) -> None:
        line = self._read_line()
        with suppress(RuntimeError):  # the loop has closed
            future.get_loop().call_soon_threadsafe(future.set_result, line)

    def _read_line(self) -> str | None:
        while b"\n" not in self._unread and (chunk := _read()):
            self._unread = self._unread[:_CHUNK] + chunk
        if not self._unread:
            return None
        line, _, self._unread = self._unread.partition(b"\n")
        try:
            text = line.decode("utf-8-sig")
        except UnicodeDecodeError:
            text = line.decode(sys.stdin.encoding, "replace")
        return text.strip()


def _read() -> bytes:
    # Not through the buffer: Python aborts at exit if a thread still holds its lock.
    with suppress(OSError, AttributeError):  # a terminal that hung up, or no input at all
        return bytes(sys.stdin.buffer.raw.read(_CHUNK) or b"")  # type: ignore[union-attr]
    return b""
