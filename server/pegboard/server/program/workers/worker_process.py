"""One worker as the supervisor sees it. When its process ends, another takes its place."""

import asyncio
import multiprocessing
import signal
import sys
import threading
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from typing import Any

import structlog

from pegboard.server.program.settings import Settings
from pegboard.server.program.workers.worker import STOP_SECONDS, work
from pegboard.server.transport.ports import CannotListen

log = structlog.get_logger()

_SPAWN = multiprocessing.get_context("spawn")  # gRPC's threads do not survive a fork
_FIRST_PAUSE, _LONGEST_PAUSE = 0.25, 10


class WorkerProcess:
    def __init__(self, settings: Settings, number: int) -> None:
        self.number = number
        self._settings = settings
        self._process: BaseProcess
        self._pipe: Connection
        self._lock = threading.Lock()
        """Scrapes come on threads of their own, and use the pipe only while `_is_listening`."""
        self._is_listening = False
        self._is_report_pending = False

    def spawn(self) -> None:
        if sys.platform == "win32":
            raise CannotListen("--workers needs Linux.")
        ours, theirs = _SPAWN.Pipe()
        process = _SPAWN.Process(target=work, args=(self._settings, self.number, theirs))
        # The child inherits this, or a Ctrl-C during its imports would print a traceback.
        on_interrupt = signal.signal(signal.SIGINT, signal.SIG_IGN)
        try:
            process.start()
        finally:
            signal.signal(signal.SIGINT, on_interrupt)
            theirs.close()
        self._process, self._pipe, self._is_report_pending = process, ours, False

    async def until_listening(self) -> None:
        """Raises `CannotListen`."""
        await _readable(self._pipe.fileno())
        try:
            trouble = self._pipe.recv()
        except (EOFError, OSError):
            trouble = f"Worker {self.number} died as it started."
        if trouble:
            raise CannotListen(trouble)
        self._is_listening = True
        log.info("worker_started", worker=self.number, pid=self._process.pid)

    async def keep_running(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            await self._until_ended()
            self._close_pipe()
            status = self._process.exitcode
            log.warning("worker_ended", worker=self.number, pid=self._process.pid, status=status)
            await asyncio.sleep(pause)
            try:
                self.spawn()
                await self.until_listening()
                pause = _FIRST_PAUSE
            except (CannotListen, OSError) as error:
                log.error("worker_cannot_start", worker=self.number, cause=str(error))
                pause = min(2 * pause, _LONGEST_PAUSE)

    def drain(self) -> None:
        self._process.terminate()

    async def stop(self) -> None:
        self._close_pipe()
        try:
            await asyncio.wait_for(self._until_ended(), STOP_SECONDS)
        except TimeoutError:
            log.error("worker_killed", worker=self.number, pid=self._process.pid)
            self._process.kill()
            await self._until_ended()

    def report(self, timeout: float) -> list[Any]:
        """The worker's metrics, or none if it is down or stuck. This blocks."""
        with self._lock, suppress(EOFError, OSError):
            if self._is_listening and self._is_report_pending and self._pipe.poll():
                self._pipe.recv()  # too late for the scrape that asked for it
                self._is_report_pending = False
            if self._is_listening and not self._is_report_pending:
                self._pipe.send("report")
                if self._pipe.poll(timeout):
                    return list(self._pipe.recv())
                self._is_report_pending = True
        return []

    def _close_pipe(self) -> None:
        with self._lock:
            self._is_listening = False
            self._pipe.close()

    async def _until_ended(self) -> None:
        # The sentinel would not do, since one of the worker's own children might hold it open.
        while self._process.is_alive():  # noqa: ASYNC110
            await asyncio.sleep(0.1)


async def _readable(descriptor: int) -> None:
    loop, ready = asyncio.get_running_loop(), asyncio.Event()
    loop.add_reader(descriptor, ready.set)
    try:
        await ready.wait()
    finally:
        loop.remove_reader(descriptor)
