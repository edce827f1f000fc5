"""How long a game waits while somebody else fetches a 100-game match as JSON.

A match has at most 100 games, so ten times the size is ten such matches fetched at once. The wait
is the server's CPU time between one update of the game and the next, read to 10 ms.
"""

import asyncio
import json
import tempfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import aclosing
from functools import partial
from http.client import HTTPConnection
from itertools import pairwise
from statistics import median
from urllib.parse import urlsplit
from uuid import uuid4

from benchmarks.server import cpu_seconds
from pegboard.bots import RandomBot, respond
from pegboard.client import Client, run_bot
from pegboard.engine import Length, MatchOptions
from tests.processes import WebServerProcess

SIZES = 1, 10
ROUNDS = 3
MOST_SECONDS = 0.1

_LONG = MatchOptions(games=100, length=Length.FIXED)


async def _long_match(address: str) -> str:
    async with Client(address) as client:
        await client.sign_up("Marathon", is_bot=True)
        async with client.play() as session, aclosing(run_bot(session, RandomBot)) as endings:
            await client.challenge("random", _LONG)
            return (await anext(endings)).match_id


def _fetch(url: str, match_id: str) -> None:
    connection = HTTPConnection(urlsplit(url).netloc, timeout=600)
    body = json.dumps({"matchId": match_id, "withEvents": True})
    headers = {"content-type": "application/json", "accept-encoding": "gzip"}
    connection.request("POST", "/pegboard.v1.MatchService/GetMatch", body, headers)
    response = connection.getresponse()
    assert response.status == 200 and response.read()
    connection.close()


async def _longest_wait(server: WebServerProcess, match_id: str, at_once: int) -> tuple[float, ...]:
    """Play while the match is fetched. Returns the longest wait, and the CPU time of it all."""
    loop, pid = asyncio.get_running_loop(), server.process.pid
    async with Client(server.address) as client:
        await client.sign_up(f"Player {uuid4().hex[:8]}")
        async with client.play() as session:
            await client.challenge("random", _LONG)
            with ThreadPoolExecutor(at_once) as threads:
                fetch = partial(loop.run_in_executor, threads, _fetch, server.url, match_id)
                times = [cpu_seconds(pid)]
                fetching = asyncio.gather(*[fetch() for _ in range(at_once)])
                async for update in session:
                    if action := respond(RandomBot(), update.engine):
                        await session.act(update, action)
                    times.append(cpu_seconds(pid))
                    if fetching.done():
                        break
                await fetching
    return max(after - before for before, after in pairwise(times)), times[-1] - times[0]


async def _measure(server: WebServerProcess) -> bool:
    match_id, met = await _long_match(server.address), True
    print(f"The server's CPU time, the median of {ROUNDS} rounds:")
    for at_once in SIZES:
        rounds = [await _longest_wait(server, match_id, at_once) for _ in range(ROUNDS)]
        wait, whole = map(median, zip(*rounds, strict=True))
        met &= wait <= MOST_SECONDS
        print(f"{at_once:>4} at once: {whole:.1f} s in all, and a move waits {1000 * wait:.0f} ms")
    print(f"The target of {1000 * MOST_SECONDS:.0f} ms is {'met' if met else 'MISSED'}.")
    return met


def run() -> bool:
    with tempfile.TemporaryDirectory() as folder, WebServerProcess(folder) as server:
        return asyncio.run(_measure(server))
