"""The longest that garbage collection stops a server, as games come, are played, and leave."""

import asyncio
import tempfile
from pathlib import Path

from benchmarks.timing import report_targets
from pegboard.cli.load.generator import open_generator
from pegboard.cli.load.open_files import raise_open_file_limit
from tests.processes import ServerProcess

GAMES = 200, 2000
MOST_MS = 100

_MOVES = 20

# Python runs this as the server starts. Thread time leaves out whatever else the machine is doing.
_TIME_COLLECTIONS = """
import gc, sys, time

def note(phase, _, began=[0]):
    if phase == "stop":
        print("collected", time.thread_time() - began[0], file=sys.stderr)
    began[0] = time.thread_time()

gc.callbacks.append(note)
"""


async def _longest_pause(games: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "sitecustomize.py").write_text(_TIME_COLLECTIONS)  # noqa: ASYNC240
        server = ServerProcess(folder, None, "--log-level", "error")
        server.environment = {"PYTHONPATH": folder}
        with server:
            at_start = server.log.stat().st_size
            async with open_generator(server.address, pace=4) as generator:
                await generator.grow(games)
                await generator.hurry(_MOVES)
            await asyncio.sleep(5)
            lines = server.log.read_bytes()[at_start:].splitlines()
    return max(float(line.split()[1]) for line in lines if line.startswith(b"collected"))


def run() -> bool:
    raise_open_file_limit(max(GAMES))
    return report_targets(
        {
            f"Longest pause at {games:,} games, in ms": (
                1000 * asyncio.run(_longest_pause(games)),
                MOST_MS,
            )
            for games in GAMES
        }
    )
