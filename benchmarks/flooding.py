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

from benchmarks.floods import DOORS, FLOODS, Door, Flooder, long_matches, pour
from pegboard.bots import RandomBot
from pegboard.cli.load.crowd import Crowd, gathered
from pegboard.cli.load.gauges import process_gauge
from pegboard.cli.load.report import PROMPT_SECONDS
from pegboard.cli.load.trial import Figures, measure
from pegboard.client import Client, run_bot
from pegboard.engine import Length, MatchOptions
from tests.processes import RedisProcess, WebServerProcess

GAMES = 50
PACE = 0.5
SECONDS = 4

MOST_MEDIAN_RATIO = 3
MOST_MB = 100

_MB = 1e6

Flood = Callable[[Door], Awaitable[None]]


class Trial(NamedTuple):
    """Floods on one server, which has first finished some matches for them to ask about."""

    floods: Sequence[Flood]
    matches: int
    games_in_each: int
    longer_seconds: float
    """How much the 99th percentile may grow."""


TRIALS = Trial(FLOODS, 1, 1, PROMPT_SECONDS), Trial([long_matches], 8, 100, 1)


class Spell(NamedTuple):
    figures: Figures
    peak_mb: float
    """Over what the server had as the spell began."""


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


async def _spell(crowd: Crowd, server: psutil.Process) -> Spell:
    before = peak = server.memory_info().rss
    playing = asyncio.create_task(measure(crowd, SECONDS, process_gauge(server.pid)))
    while not playing.done():
        peak = max(peak, server.memory_info().rss)
        await asyncio.wait([playing], timeout=0.1)
    return Spell(playing.result(), (peak - before) / _MB)


async def _until_calm(server: psutil.Process) -> None:
    """What one flood left waiting must not be laid at the next one's door."""
    for _ in range(40):
        processes = [server, *server.children()]
        for process in processes:
            process.cpu_percent()
        await asyncio.sleep(0.5)
        if sum(process.cpu_percent() for process in processes) < 10:
            return


def _report(name: str, spell: Spell, quiet: Figures, trial: Trial, sent: int | None = None) -> bool:
    figures = spell.figures
    assert figures.median and figures.p99 and figures.server and quiet.median and quiet.p99
    met = (
        figures.median <= MOST_MEDIAN_RATIO * quiet.median
        and figures.p99 <= quiet.p99 + trial.longer_seconds
        and spell.peak_mb <= MOST_MB
        and not (figures.refusals or figures.connections_lost)
        and sent != 0
    )
    print(
        f"{name:<24}{'' if sent is None else f'{sent:,}':>8}"
        f"{1000 * figures.median:>9.1f}{figures.median / quiet.median:>6.1f}x"
        f"{1000 * figures.p99:>9.1f}{figures.p99 / quiet.p99:>6.1f}x"
        f"{figures.server.cores:>7.0%}{spell.peak_mb:>+7.0f}{'' if met else '  MISSED'}",
        flush=True,
    )
    return met


async def _measure(server: WebServerProcess, trial: Trial) -> bool:
    loop, process = asyncio.get_running_loop(), psutil.Process(server.process.pid)
    targets = await _finished_match(server.address, trial.matches, trial.games_in_each)
    met = True
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as elsewhere:
        idle = await _flooder(server, 0, *targets)
        await loop.run_in_executor(elsewhere, pour, FLOODS[0], "HTTP", idle, 0)  # for its imports
        async with gathered(server.address, pace=PACE) as crowd:
            await crowd.grow(GAMES)
            # The quieter of two, since one slow write to disk would flatter every flood.
            spells = [await _spell(crowd, process) for _ in range(2)]
            quiet = min(spells, key=lambda spell: spell.figures.p99 or 0)
            memory = process.memory_info().rss
            print(f"{'':<24}{'sent':>8}{'median ms':>16}{'99th, ms':>16}{'CPU':>7}{'MB':>7}")
            _report("quiet", quiet, quiet.figures, trial)
            for number, (flood, door) in enumerate(product(trial.floods, DOORS), 1):
                flooder = await _flooder(server, number, *targets)
                pouring = loop.run_in_executor(
                    elsewhere, pour, flood, door, flooder, PACE + SECONDS
                )
                spell = await _spell(crowd, process)
                name = f"{flood.__name__.replace('_', ' ')}, {door}"
                met &= _report(name, spell, quiet.figures, trial, await pouring)
                await _until_calm(process)
            met &= _report("quiet again", await _spell(crowd, process), quiet.figures, trial)
    kept = (process.memory_info().rss - memory) / _MB
    print(f"After them all, the server's {memory / _MB:.0f} MB had changed by {kept:+.0f}.")
    return met and kept <= MOST_MB


def run() -> bool:
    print(f"From a move to the opponent seeing it, in {GAMES} games at {PACE} s a move:")
    met = True
    for trial in TRIALS:
        with (
            tempfile.TemporaryDirectory() as folder,
            RedisProcess(folder, durable=True) as redis,
            WebServerProcess(folder, redis.url) as server,
        ):
            met &= asyncio.run(_measure(server, trial))
    usual, long = (1000 * trial.longer_seconds for trial in TRIALS)
    print(
        f"The targets are a median of at most {MOST_MEDIAN_RATIO}x, a 99th percentile at most "
        f"{usual:.0f} ms longer ({long:.0f} for long matches), at most {MOST_MB} MB more, and "
        f"nobody else refused or cut off. They are {'met' if met else 'MISSED'}."
    )
    return met
