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
        if sys.platform != "win32":
            for number in (signal.SIGTERM, signal.SIGHUP):
                if signal.getsignal(number) is not signal.SIG_IGN:  # as under nohup
                    asyncio.get_running_loop().add_signal_handler(number, task.cancel)
        await work

    try:
        asyncio.run(stoppable())
    except asyncio.CancelledError:
        sys.exit(128 + signal.SIGTERM)
