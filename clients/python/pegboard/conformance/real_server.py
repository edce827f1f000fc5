"""The real server behind the relay."""

import os
import tempfile
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from pathlib import Path
from typing import IO

from pegboard.client.private_server import child_server


class RealServer:
    """A private server that can be stopped, and started again with the same games and port."""

    def __init__(self, store: Path, log: IO[bytes]) -> None:
        self.address = ""
        self._store = store
        self._log = log
        self._running: AsyncExitStack | None = None

    async def start(self) -> None:
        """Unless it is running."""
        if self._running:
            return
        port = self.address.rpartition(":")[2] or "0"
        flags = "--port", port, "--no-http", "--store", str(self._store)
        env = {key: value for key, value in os.environ.items() if not key.startswith("PEGBOARD_")}
        stack = AsyncExitStack()
        _, self.address = await stack.enter_async_context(child_server(flags, self._log, env))
        self._running = stack

    async def stop(self) -> None:
        running, self._running = self._running, None
        if running:
            await running.aclose()


@asynccontextmanager
async def open_real_server() -> AsyncIterator[RealServer]:
    with tempfile.TemporaryDirectory(prefix="pegboard-") as folder, tempfile.TemporaryFile() as log:
        real_server = RealServer(Path(folder, "games.sqlite"), log)
        try:
            await real_server.start()
            yield real_server
        finally:
            await real_server.stop()
