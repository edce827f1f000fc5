"""The foot of the screen, where the table and the question stand while the story grows above.

In a terminal they are rubbed out and drawn again. Anywhere else they simply stay.
"""

import math
import time

from rich.console import RenderableType
from rich.segment import SegmentLines

from pegboard.cli.output import console, fitted, plain
from pegboard.cli.words.results import word_time

_CLOCK_WIDTH = 8


class Screen:
    def __init__(self, *, may_redraw: bool = True) -> None:
        terminal = console()
        obeys = terminal.is_terminal and not (terminal.is_dumb_terminal or terminal.legacy_windows)
        self.is_live = may_redraw and obeys
        self._lines = 0
        self._is_asking = False

    def draw(self, what: RenderableType, style: str = "") -> None:
        lines = console().render_lines(
            plain(what, style) if isinstance(what, str) else what, pad=False
        )
        console().print(SegmentLines(lines, new_lines=True))
        self._lines += len(lines)

    def ask(self, deadline: float | None) -> None:
        """Open the line to type on. `deadline` is by `time.monotonic`."""
        self._is_asking = True
        console().print(f"{_clock(deadline)}> ", end="", style="bold")

    def tick(self, deadline: float | None) -> None:
        """Rewrite the clock, and leave alone whatever is being typed after it."""
        if self.is_live and self._is_asking and deadline is not None:
            self._write(f"\x1b7\r{_clock(deadline)}\x1b8")

    def answered(self, typed: str, *, was_echoed: bool) -> None:
        self._is_asking = False
        if not was_echoed:
            console().print(fitted(typed, console().width - _CLOCK_WIDTH - 3))
        self._lines += max(math.ceil(len(typed) / console().width), 1) if was_echoed else 1

    def clear(self) -> None:
        if self.is_live and (self._lines or self._is_asking):
            self._write(f"\r\x1b[{self._lines}A\x1b[J" if self._lines else "\r\x1b[J")
            self._is_asking = False
        self.keep()

    def keep(self) -> None:
        """What was drawn becomes part of the story."""
        if self._is_asking:
            console().print()
        self._lines, self._is_asking = 0, False

    def _write(self, codes: str) -> None:
        console().file.write(codes)
        console().file.flush()


def _clock(deadline: float | None) -> str:
    if deadline is None:
        return ""
    return f"[{word_time(deadline - time.monotonic())}]".ljust(_CLOCK_WIDTH)
