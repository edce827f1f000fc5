"""The client under test, as a process."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import IO

from pegboard.client import ClientError

_LINES_KEPT = 12
_LONGEST_LINE = 300
_BYTES_READ = 16_384
_CAUSE = re.compile("(error|exception|panic):", re.IGNORECASE)


class Program:
    def __init__(self, process: subprocess.Popen[bytes], output: IO[bytes]) -> None:
        self._process = process
        self._output = output

    @property
    def exit_status(self) -> int | None:
        return self._process.poll()

    def stop(self) -> None:
        """And whatever it has started: `go run` and `npm run` are only the client's parents."""
        if sys.platform == "win32":
            whole_tree = ["taskkill", "/F", "/T", "/PID", str(self._process.pid)]
            subprocess.run(whole_tree, capture_output=True, check=False)
        else:
            with suppress(OSError):  # all of them have exited
                os.killpg(self._process.pid, signal.SIGKILL)
        self._process.wait()

    def last_lines(self) -> tuple[str, ...]:
        """Of standard output and standard error together."""
        self._output.seek(max(self._output.seek(0, os.SEEK_END) - _BYTES_READ, 0))
        text = self._output.read().decode(errors="replace").expandtabs(4)
        lines = [line.rstrip()[:_LONGEST_LINE] for line in text.splitlines() if line.strip()]
        earlier, last = lines[:-_LINES_KEPT], lines[-_LINES_KEPT:]
        # Go and Java name the error first, and bury it under a stack trace.
        causes = [line for line in earlier if _CAUSE.search(line)]
        return (causes[-1], "...", *last) if causes else tuple(last)


@contextmanager
def running(command: Sequence[str], settings: Mapping[str, str]) -> Iterator[Program]:
    with tempfile.TemporaryFile("a+b") as output:
        try:
            process = subprocess.Popen(
                [shutil.which(command[0]) or command[0], *command[1:]],  # npm is npm.cmd on Windows
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                env={"PYTHONUNBUFFERED": "1", **os.environ, **settings},
                start_new_session=True,
            )
        except OSError as error:
            raise ClientError(
                f"{command[0]} cannot be run: {error.strerror}. Check its path, and give the "
                "program and its arguments as separate words."
            ) from None
        program = Program(process, output)
        try:
            yield program
        finally:
            program.stop()
