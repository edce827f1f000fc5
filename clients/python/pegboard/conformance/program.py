"""The client under test, as a process."""

import os
import subprocess
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import IO

from pegboard._processes import NAMES_AN_ERROR, CannotRun, kill_group, start_group
from pegboard.client import ClientError

_LINES_KEPT = 12
_LONGEST_LINE = 300
_BYTES_READ = 16_384


class Program:
    def __init__(self, process: subprocess.Popen[bytes], output: IO[bytes]) -> None:
        self._process = process
        self._output = output

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    def stop(self) -> None:
        kill_group(self._process)
        self._process.wait()

    def last_lines(self) -> tuple[str, ...]:
        """Of standard output and standard error together."""
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - _BYTES_READ, 0))
        text = self._output.read().decode(errors="replace").expandtabs(4)
        lines = [line.rstrip()[:_LONGEST_LINE] for line in text.splitlines() if line.strip()]
        earlier, last = lines[:-_LINES_KEPT], lines[-_LINES_KEPT:]
        causes = [line for line in earlier if NAMES_AN_ERROR.search(line)]
        return (causes[-1], "...", *last) if causes else tuple(last)


@contextmanager
def running(command: Sequence[str], settings: Mapping[str, str]) -> Iterator[Program]:
    with tempfile.TemporaryFile("a+b") as output:
        env = {"PYTHONUNBUFFERED": "1", **os.environ, **settings}
        # An empty setting is left unset, because many languages take an empty string for true.
        env = {name: value for name, value in env.items() if value or name not in settings}
        try:
            process = start_group(command, env=env, stdin=subprocess.DEVNULL, output=output)
        except CannotRun as error:
            raise ClientError(str(error)) from None
        program = Program(process, output)
        try:
            yield program
        finally:
            program.stop()
