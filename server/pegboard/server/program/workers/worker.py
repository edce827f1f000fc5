"""The code that runs in a worker. Its pipe to the supervisor closes however the supervisor dies."""

import os
import signal
import threading
import time
from contextlib import suppress
from multiprocessing.connection import Connection

from pegboard.server.program.logging import set_up_logs
from pegboard.server.program.metrics_port import read_this_process
from pegboard.server.program.settings import Settings
from pegboard.server.program.stopping import Stopping
from pegboard.server.store import StoreError
from pegboard.server.transport.ports import CannotListen

STOP_SECONDS = 20
"""Longer than any orderly stop takes, once draining is over."""


def work(settings: Settings, number: int, pipe: Connection) -> None:
    """Its first message is None once it is listening, or else a sentence that says why not."""
    from pegboard.server.program import serving  # the supervisor does without gRPC and the game

    def report(sentence: str | None) -> None:
        with suppress(OSError):  # the supervisor has gone
            pipe.send(sentence)

    async def serve() -> None:
        stopping = Stopping()
        threading.Thread(target=_answer_supervisor, args=(pipe, stopping), daemon=True).start()
        await serving.serve(settings, stopping, lambda _: report(None))

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the supervisor gets it too, and passes it on
    set_up_logs(settings.log_level, settings.log_format, worker=number)
    try:
        serving.run(serve())
    except (CannotListen, StoreError) as error:
        report(str(error))


def _answer_supervisor(pipe: Connection, stopping: Stopping) -> None:
    with suppress(EOFError, OSError):
        while pipe.recv():  # each message asks for the metrics
            pipe.send(read_this_process())
    stopping.stop_now()
    time.sleep(STOP_SECONDS)
    os._exit(1)  # the event loop is stuck, and there may be no supervisor to kill it
