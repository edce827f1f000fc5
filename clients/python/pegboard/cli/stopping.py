"""Running a command that has something to tidy up, however it is told to stop."""

import asyncio
import signal
import sys
from collections.abc import Awaitable


def run_until_stopped(work: Awaitable[None]) -> None:
    """A closed window or a `kill` cancels the work, as Ctrl-C does."""

    async def stoppable() -> None:
        task = asyncio.current_task()
        assert task
        for number in _signals_to_stop():
            asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await work

    try:
        asyncio.run(stoppable())
    except asyncio.CancelledError:
        sys.exit(128 + signal.SIGTERM)


def treat_stopping_as_ctrl_c() -> None:
    """The same, for work that has no event loop."""
    for number in _signals_to_stop():
        signal.signal(number, lambda *_: signal.raise_signal(signal.SIGINT))


def _signals_to_stop() -> list[signal.Signals]:
    """But for those that are ignored, as under nohup."""
    if sys.platform == "win32":
        return []
    both = signal.SIGTERM, signal.SIGHUP
    return [number for number in both if signal.getsignal(number) is not signal.SIG_IGN]
