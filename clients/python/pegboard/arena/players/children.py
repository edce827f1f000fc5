"""Processes that are spoken to in lines, and killed if they take too long."""

import os
import subprocess
import threading
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path

from pegboard._processes import NAMES_AN_ERROR, CannotRun, kill_group, start_group
from pegboard.arena.players.player import Stopped
from pegboard.arena.players.sandbox import BOT_ENVIRONMENT, MEGABYTES, Sandbox, megabytes_used
from pegboard.bots import BotError

Log = Callable[[str], object]
Stage = Callable[[], tuple[object, float]]
"""For an answer that takes many steps: a mark that changes with each, and its time limit."""

_TICK = 0.05
_LONGEST_LINE = 1 << 20
_SECONDS_TO_LEAVE = 1
_MOST_OUTPUT_MEGABYTES = 4


class Child:
    def __init__(
        self, command: Sequence[str], folder: Path | None, log: Log, sandbox: Sandbox | None
    ) -> None:
        if sandbox and folder:
            command = sandbox.around(command, folder)
        try:
            self._process = start_group(
                command,
                env=_environment(),
                stdin=subprocess.PIPE,
                output=subprocess.PIPE,
                folder=folder,
            )
        except CannotRun as error:
            raise BotError(str(error)) from None
        self._log = log
        self._last_lines: deque[str] = deque(maxlen=15)
        self._wait: Stage | None = None
        self._is_capped = sandbox is not None
        self._written = 0
        self._broken_limit = ""
        self._killing = threading.Lock()
        self._killed = threading.Event()
        self._listener = threading.Thread(target=self._listen, daemon=True)
        self._listener.start()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def is_running(self) -> bool:
        return not self._killed.is_set() and self._process.poll() is None

    def ask(self, line: bytes, limit: float | Stage, *, has_answer: bool = True) -> bytes:
        """Send a line, and return the next that starts with a brace. Raises `Stopped`."""
        stdin, stdout = self._process.stdin, self._process.stdout
        assert stdin and stdout
        self._written = 0
        self._wait = limit if callable(limit) else lambda: (None, limit)
        try:
            with suppress(OSError, ValueError):  # it has gone, as the next lines report
                stdin.write(line + b"\n")
                stdin.flush()
                if not has_answer:
                    return b""
                while answer := stdout.readline(_LONGEST_LINE):
                    if answer.lstrip().startswith(b"{"):
                        return answer
                    self._note_output(answer.decode(errors="replace"))
        finally:
            self._wait = None
        self.close()
        if self._broken_limit:
            raise Stopped(self._broken_limit)
        raise Stopped(f"Its process ended with status {self._process.returncode}.{self._cause()}")

    def close_input(self) -> None:
        """End its input, which tells it to exit. One that is busy is killed."""
        if self._wait:
            self.kill()
        with suppress(OSError):
            assert self._process.stdin
            self._process.stdin.close()

    def close(self, seconds: float = _SECONDS_TO_LEAVE) -> None:
        """Give it a moment to exit, then see that it has."""
        self.close_input()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(seconds)
        self.kill()
        self._process.wait()
        self._listener.join(_SECONDS_TO_LEAVE)
        assert self._process.stdout
        self._process.stdout.close()

    def kill(self) -> None:
        with self._killing:
            if self._killed.is_set():
                return
            self._killed.set()
            kill_group(self._process)

    def _cause(self) -> str:
        lines = [line for line in list(self._last_lines) if line]
        lines = [line for line in lines if NAMES_AN_ERROR.search(line)] or lines
        return f" It said: {lines[-1]}" if lines else ""

    def _watch(self) -> None:
        # Ticks are counted rather than read from a clock, so that nobody loses on time because
        # the arena was suspended or the laptop slept.
        watched, mark, ticks = None, None, 0
        for tick in count(1):
            if self._killed.wait(_TICK):
                return
            if self._is_capped and tick % 5 == 0 and megabytes_used(self._process.pid) > MEGABYTES:
                self._stop_for(f"It used more than {MEGABYTES:,} MB of memory.")
            if (wait := self._wait) is None:
                continue
            progress, seconds = wait()
            ticks = ticks + 1 if wait is watched and progress == mark else 0
            watched, mark = wait, progress
            if ticks * _TICK >= seconds:
                self._stop_for(f"It gave no answer in {seconds:g} s.")

    def _stop_for(self, broken_limit: str) -> None:
        self._broken_limit = self._broken_limit or broken_limit
        self.kill()

    def _note_output(self, line: str) -> None:
        self._log(line)
        self._written += len(line)
        if self._is_capped and self._written > _MOST_OUTPUT_MEGABYTES << 20:
            self._stop_for(f"It printed more than {_MOST_OUTPUT_MEGABYTES} MB in one move.")

    def _listen(self) -> None:
        assert self._process.stderr
        with self._process.stderr as stderr:
            while line := stderr.readline(_LONGEST_LINE).decode(errors="replace"):
                self._last_lines.append(line.strip()[:200])
                self._note_output(line)


class Children:
    """Every process of a run, so that none outlives it. Any thread may start one."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._children: list[Child] = []
        self._is_closed = False

    def start(
        self, command: Sequence[str], folder: Path | None, log: Log, sandbox: Sandbox | None = None
    ) -> Child:
        with self._lock:
            if self._is_closed:
                raise Stopped("The run is over.")
            self._children.append(child := Child(command, folder, log, sandbox))
            return child

    def end(self, child: Child) -> None:
        child.close(0)
        with self._lock, suppress(ValueError):
            self._children.remove(child)

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            children, self._children = self._children, []
        for child in children:
            child.close_input()
        for child in children:
            child.close()


def _environment() -> dict[str, str]:
    # Ours may hold a token.
    inherited = {k: v for k, v in os.environ.items() if not k.startswith("PEGBOARD_")}
    return {"OMP_NUM_THREADS": "1"} | inherited | BOT_ENVIRONMENT
