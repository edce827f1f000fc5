"""A server of your own, for as long as you need it."""

import asyncio
import os
import subprocess
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

from pegboard.client.errors import NoServer

_STOP_SECONDS = 10

# Its client may still have something to say to it after Ctrl-C.
_OUT_OF_REACH_OF_CTRL_C: dict[str, Any]
if sys.platform == "win32":
    _OUT_OF_REACH_OF_CTRL_C = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
else:
    _OUT_OF_REACH_OF_CTRL_C = {"start_new_session": True}


@asynccontextmanager
async def private_server(store: str | os.PathLike[str] | None = None) -> AsyncIterator[str]:
    """Start `pegboard-server` on a free port of this machine, and give its address.

    `store` is as for `--store`. Without one, the games are thrown away afterwards.
    """
    with tempfile.TemporaryDirectory(prefix="pegboard-") as folder, tempfile.TemporaryFile() as log:
        server = await asyncio.create_subprocess_exec(
            # -P: a user's random.py in the working folder must not be imported.
            *(sys.executable, "-P", "-m", "pegboard.server", "--stop-when-input-ends"),
            *("--port", "0", "--no-http"),
            *("--store", os.fspath(store or Path(folder, "games.sqlite"))),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=log,
            env={k: v for k, v in os.environ.items() if not k.startswith("PEGBOARD_")},
            **_OUT_OF_REACH_OF_CTRL_C,
        )
        assert server.stdin and server.stdout
        try:
            if not (first_line := await server.stdout.readline()):
                await server.wait()
                log.seek(0)
                cause = log.read().decode(errors="replace").strip()
                raise NoServer(f"The private server did not start. {cause}")
            yield first_line.split()[-1].decode()
        finally:
            server.stdin.close()
            try:
                await asyncio.wait_for(server.communicate(), _STOP_SECONDS)
            except TimeoutError:
                server.kill()
                await server.wait()
