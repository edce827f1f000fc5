"""Asking the coach, who has a process of its own.

A review is a long stretch of Python. In a thread it would hold Python's lock, and every move
on the server would take four times as long meanwhile.
"""

import asyncio
import os
import pickle
import signal
import sys
import traceback
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from subprocess import PIPE, Popen
from threading import Event
from typing import Any

from pegboard.engine import CardError, OptionsError
from pegboard.engine.record import RecordError
from pegboard.server.common.errors import Refusal, refusal_for

_NICENESS = 10


class Consulting:
    """The process starts at the first question. It ends with its input, however the server dies."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="coach")
        self._process: Popen[bytes] | None = None

    async def ask(self, function: str, argument: object) -> Any:
        """What that function of coach.py returns. Raises `Refusal`."""
        given_up = Event()
        reply = self._thread.submit(self._ask, (function, argument), given_up)
        try:
            await asyncio.wrap_future(reply)
        finally:
            # Only a server that is stopping gives up, and Python would wait for the thread.
            given_up.set()
            if reply.running() and (process := self._process):
                process.kill()
        match reply.result():
            case "refused", (reason, sentence, facts):
                raise Refusal(reason, sentence, **facts)
            case "failed", story:
                raise RuntimeError(f"The coach failed.\n{story}")
            case _, answer:
                return answer

    def _ask(self, question: object, given_up: Event) -> tuple[str, Any]:
        try:
            return self._exchange(question)
        except (OSError, EOFError, pickle.UnpicklingError):  # it was killed, or ran out of memory
            self._dismiss()
            if given_up.is_set():
                raise
            return self._exchange(question)

    def _exchange(self, question: object) -> tuple[str, Any]:
        command = [sys.executable, "-P", "-m", __name__]
        process = self._process = self._process or Popen(command, stdin=PIPE, stdout=PIPE)
        assert process.stdin and process.stdout
        pickle.dump(question, process.stdin)
        process.stdin.flush()
        reply: tuple[str, Any] = pickle.load(process.stdout)
        return reply

    def _dismiss(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:  # which closes its pipes, and waits for it
                process.kill()


def _answer_questions() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server finishes its calls first
    if sys.platform != "win32":
        os.nice(_NICENESS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or idle ones spin on the games' cores
    from pegboard.server.analysis import coach  # NumPy would slow the server's own start

    with suppress(EOFError, OSError):
        while True:
            function, argument = pickle.load(sys.stdin.buffer)
            reply: tuple[str, object]
            try:
                reply = "answered", getattr(coach, function)(argument)
            except (CardError, OptionsError, RecordError) as error:
                refusal = refusal_for(error)
                reply = "refused", (refusal.reason, refusal.sentence, refusal.facts)
            except Exception:
                reply = "failed", traceback.format_exc()
            pickle.dump(reply, sys.stdout.buffer)
            sys.stdout.buffer.flush()
    os._exit(0)  # nobody is left to read what could not be flushed


if __name__ == "__main__":
    _answer_questions()
