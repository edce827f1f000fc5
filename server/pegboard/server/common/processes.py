"""The process pool, for long computations such as a review or the pairing of a large field.

In a thread they would hold Python's lock, and every move on the server would wait for them.
"""

import asyncio
import multiprocessing
import os
import pkgutil
import signal
import sys
import threading
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from functools import cache
from typing import Any

_WORKERS = 2
_NICENESS = 10
_SPAWN = multiprocessing.get_context("spawn")  # gRPC's threads do not survive a fork


async def run(function: str, argument: object) -> Any:
    """Call `function`, given as `module:name` so that only the worker has to import it."""
    try:
        return await _submit(function, argument)
    except BrokenProcessPool:  # a worker was killed, perhaps for another call's use of memory
        return await _submit(function, argument)


async def run_alone(function: str, argument: object, *, megabytes: int, seconds: int) -> Any:
    """As `run`, for a stranger's file: in a process of its own, which is ended past either limit.

    Raises `BrokenProcessPool` then. Only Linux enforces the limit on memory.
    """
    pool = ProcessPoolExecutor(1, _SPAWN, _set_up_limited_worker, (megabytes, seconds))
    try:
        return await asyncio.wrap_future(pool.submit(_call, function, argument))
    finally:
        pool.shutdown(wait=False)


def stop() -> None:
    """Kill the workers. As it exits, Python would otherwise wait for whatever they are doing."""
    for worker in multiprocessing.active_children():
        worker.kill()


async def _submit(function: str, argument: object) -> Any:
    pool = _pool()
    try:
        return await asyncio.wrap_future(pool.submit(_call, function, argument))
    except BrokenProcessPool:
        if pool is _pool():
            _pool.cache_clear()
        raise


@cache
def _pool() -> ProcessPoolExecutor:
    """A worker starts only when it is first needed."""
    return ProcessPoolExecutor(_WORKERS, _SPAWN, _set_up_worker)


def _call(function: str, argument: object) -> Any:
    return pkgutil.resolve_name(function)(argument)


def _set_up_worker() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the server finishes its calls first
    if sys.platform != "win32":
        os.nice(_NICENESS)
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # or idle ones spin on the games' cores
    threading.Thread(target=_exit_with_the_server, daemon=True).start()


def _set_up_limited_worker(megabytes: int, seconds: int) -> None:
    _set_up_worker()
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)  # or a library's last words reach the server's log
    if sys.platform == "linux":
        import resource

        import psutil

        most = psutil.Process().memory_info().vms + (megabytes << 20)
        resource.setrlimit(resource.RLIMIT_AS, (most, most))
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))


def _exit_with_the_server() -> None:
    if server := multiprocessing.parent_process():
        server.join()
        os._exit(0)
