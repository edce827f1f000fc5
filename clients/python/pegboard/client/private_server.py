"""A server of your own, for as long as you need it."""

import asyncio
import os
import subprocess
import sys
import tempfile
from asyncio.subprocess import Process
from collections.abc import AsyncIterator, Mapping, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import IO, Any

from pegboard.client.errors import NoServer

# -P: a user's random.py in the working folder must not be imported.
SERVER_PROGRAM = (sys.executable, "-P", "-m", "pegboard.server")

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
    with tempfile.TemporaryDirectory(prefix="pegboard-") as folder:
        place = os.fspath(store or Path(folder, "games.sqlite"))
        flags = ["--port", "0", "--no-http", "--store", place]
        flags += [] if store else ["--keep-backups", "0"]
        env = {
            name: value for name, value in os.environ.items() if not name.startswith("PEGBOARD_")
        }
        with tempfile.TemporaryFile() as log:
            async with child_server(flags, log, env) as (_, address):
                yield address


@asynccontextmanager
async def child_server(
    flags: Sequence[str], log: IO[bytes], env: Mapping[str, str] | None = None
) -> AsyncIterator[tuple[Process, str]]:
    """`pegboard-server` and its gRPC address. It stops when this program does, in any way."""
    start = log.tell()
    server = await asyncio.create_subprocess_exec(
        *(*SERVER_PROGRAM, "--stop-when-input-ends", *flags),
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=log,
        env={**(os.environ if env is None else env), "PYTHONIOENCODING": "utf-8"},
        **_OUT_OF_REACH_OF_CTRL_C,
    )
    assert server.stdin and server.stdout
    try:
        if not (first_line := await server.stdout.readline()):
            await server.wait()
            log.seek(start)
            cause = log.read().decode(errors="replace").strip()
            raise NoServer(f"The server did not start. {cause}")
        yield server, first_line.split()[-1].decode()
    finally:
        server.stdin.close()
        try:
            await asyncio.wait_for(server.communicate(), _STOP_SECONDS)
        except TimeoutError:
            server.kill()
            await server.wait()
