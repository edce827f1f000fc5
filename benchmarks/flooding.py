"""What one flooding client, or one that never reads, does to everybody else's games.

The others are `pegboard load`'s, on a durable Redis. Each flood comes from another process, as a
new player at a new address, so that it starts with every allowance saved up.
"""

import asyncio
import multiprocessing
import tempfile
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import aclosing
from itertools import product
from typing import NamedTuple

import psutil

from benchmarks.floods import FLOODS, TRANSPORTS, Flooder, Transport, long_matches, run_flood
from pegboard.bots import RandomBot
from pegboard.cli.load.gauges import process_gauge
from pegboard.cli.load.generator import LoadGenerator, open_generator
from pegboard.cli.load.measuring import Figures, measure
from pegboard.cli.load.report import PROMPT_SECONDS
from pegboard.client import Client, run_bot
from pegboard.engine import Length, MatchOptions
from tests.processes import RedisProcess, WebServerProcess

GAMES = 50
PACE = 0.5
SECONDS = 4

MOST_MEDIAN_RATIO = 3
MOST_MB = 100

_MB = 1e6

Flood = Callable[[Transport], Awaitable[None]]


class FloodSet(NamedTuple):
    """Floods on one server, which has first finished some matches for them to ask about."""

    floods: Sequence[Flood]
    matches: int
    games_in_each: int
    longer_seconds: float
    """How much the 99th percentile may grow."""


FLOOD_SETS = FloodSet(FLOODS, 1, 1, PROMPT_SECONDS), FloodSet([long_matches], 8, 100, 1)


class Period(NamedTuple):
    figures: Figures
    peak_mb: float
    """Over what the server had as the period began."""


async def _finished_match(address: str, matches: int, games: int) -> tuple[str, str]:
    """One of them, and their player. It is reviewed, since the coach loads when first asked."""
    async with Client(address) as client:
        player = await client.sign_up("Reviewed", is_bot=True)
        async with client.play() as session, aclosing(run_bot(session, RandomBot)) as endings:
            for _ in range(matches):
                await client.challenge("random", MatchOptions(games=games, length=Length.FIXED))
            ended = [await anext(endings) for _ in range(matches)]
        await client.coach.review(ended[0].match_id)
        return ended[0].match_id, player.id


async def _flooder(server: WebServerProcess, number: int, *targets: str) -> Flooder:
    async with Client(server.address) as client:
        await client.sign_up(f"Flooder {number}")
        assert client.token
        # An address kept for documentation. It is only ever text in a header.
        return Flooder(server.address, server.url, client.token, f"203.0.113.{number}", *targets)


async def _period(generator: LoadGenerator, server: psutil.Process) -> Period:
    before = peak = server.memory_info().rss
    playing = asyncio.create_task(measure(generator, SECONDS, process_gauge(server.pid)))
    while not playing.done():
        peak = max(peak, server.memory_info().rss)
        await asyncio.wait([playing], timeout=0.1)
    return Period(playing.result(), (peak - before) / _MB)


async def _until_calm(server: psutil.Process) -> None:
    """What one flood left waiting must not be laid at the next one's transport."""
    for _ in range(40):
        processes = [server, *server.children()]
        for process in processes:
            process.cpu_percent()
        await asyncio.sleep(0.5)
        if sum(process.cpu_percent() for process in processes) < 10:
            return


def _report(
    name: str, period: Period, quiet: Figures, flood_set: FloodSet, sent: int | None = None
) -> bool:
    figures = period.figures
    assert figures.median and figures.p99 and figures.server and quiet.median and quiet.p99
    met = (
        figures.median <= MOST_MEDIAN_RATIO * quiet.median
        and figures.p99 <= quiet.p99 + flood_set.longer_seconds
        and period.peak_mb <= MOST_MB
        and not (figures.refusals or figures.connections_lost)
        and sent != 0
    )
    print(
        f"{name:<24}{'' if sent is None else f'{sent:,}':>8}"
        f"{1000 * figures.median:>9.1f}{figures.median / quiet.median:>6.1f}x"
        f"{1000 * figures.p99:>9.1f}{figures.p99 / quiet.p99:>6.1f}x"
        f"{figures.server.cores:>7.0%}{period.peak_mb:>+7.0f}{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


async def _measure(server: WebServerProcess, flood_set: FloodSet) -> bool:
    loop, process = asyncio.get_running_loop(), psutil.Process(server.process.pid)
    targets = await _finished_match(server.address, flood_set.matches, flood_set.games_in_each)
    met = True
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:
        idle = await _flooder(server, 0, *targets)
        await loop.run_in_executor(
            elsewhere, run_flood, FLOODS[0], "HTTP", idle, 0
        )  # for its imports
        async with open_generator(server.address, pace=PACE) as generator:
            await generator.grow(GAMES)
            # The quieter of two, since one slow write to disk would flatter every flood.
            periods = [await _period(generator, process) for _ in range(2)]
            quiet = min(periods, key=lambda period: period.figures.p99 or 0)
            memory = process.memory_info().rss
            print(f"{'':<24}{'sent':>8}{'median ms':>16}{'99th, ms':>16}{'CPU':>7}{'MB':>7}")
            _report("quiet", quiet, quiet.figures, flood_set)
            for number, (flood, transport) in enumerate(product(flood_set.floods, TRANSPORTS), 1):
                flooder = await _flooder(server, number, *targets)
                pouring = loop.run_in_executor(
                    elsewhere, run_flood, flood, transport, flooder, PACE + SECONDS
                )
                period = await _period(generator, process)
                name = f"{flood.__name__.replace('_', ' ')}, {transport}"
                met &= _report(name, period, quiet.figures, flood_set, await pouring)
                await _until_calm(process)
            met &= _report(
                "quiet again", await _period(generator, process), quiet.figures, flood_set
            )
    kept = (process.memory_info().rss - memory) / _MB
    print(f"After them all, the server's {memory / _MB:.0f} MB had changed by {kept:+.0f}.")
    return met and kept <= MOST_MB


def run() -> bool:
    print(f"From a move to the opponent seeing it, in {GAMES} games at {PACE} s a move:")
    met = True
    for flood_set in FLOOD_SETS:
        with (
            tempfile.TemporaryDirectory() as folder,
            RedisProcess(folder, durable=True) as redis,
            WebServerProcess(folder, redis.url, "--trust-proxy", "127.0.0.1") as server,
        ):
            met &= asyncio.run(_measure(server, flood_set))
    usual, long = (1000 * flood_set.longer_seconds for flood_set in FLOOD_SETS)
    print(
        f"The targets are a median of at most {MOST_MEDIAN_RATIO}x, a 99th percentile at most "
        f"{usual:.0f} ms longer ({long:.0f} for long matches), at most {MOST_MB} MB more, and "
        f"nobody else refused or cut off. They are {'met' if met else 'MISSED'}."
    )
    return met
