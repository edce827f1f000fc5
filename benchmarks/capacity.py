"""2,000 live games at a person's pace in one process, and what 100,000 players would need.

The games are `pegboard load`'s: at every stage, with each seat on its own connection. Redis syncs
every write to disk. The run grows from 200 games to 2,000, so the two are compared on one server.
What an empty server takes is left out of the costs of a move and a game, or it would flatter 2,000.
"""

import asyncio
import math
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import psutil

from benchmarks.timing import report_targets
from pegboard.cli.load.gauges import Usage
from pegboard.cli.load.generator import MOVES_IN_A_GAME, LoadGenerator, open_generator
from pegboard.cli.load.measuring import Figures, measure
from pegboard.cli.load.open_files import raise_open_file_limit
from pegboard.cli.load.report import WORKING_LOAD
from tests.processes import RedisProcess, ServerProcess

FEW, MANY = 200, 2000
PACE = 4
PLAYERS = 100_000

MOST_MB = 600
MOST_RATIO = 1.2
MOST_GROWTH = 1.05

_PERIOD = 10  # of heartbeats and sweeps, so each period is a whole number of these
_MOVES_TO_AGE = 12
_MB = 1e6


class Reading(NamedTuple):
    """CPU is in seconds, and memory in bytes."""

    time: float
    server_cpu: float
    server_memory: float
    redis_cpu: float
    redis_memory: float
    commands: float
    """With those that scripts run."""

    def since(self, earlier: "Reading") -> "Reading":
        return Reading(*[now - then for now, then in zip(self, earlier, strict=True)])

    def less(self, rest: "Reading") -> "Reading":
        """Without what would have been spent in the same time at rest."""
        share = self.time / rest.time
        return self.since(Reading(*[each * share for each in rest]))._replace(time=self.time)


@dataclass(frozen=True)
class Period:
    figures: Figures
    spent: Reading
    """During the period."""
    by_games: Reading
    """The part of that which an empty server would not have spent."""
    grown: Reading
    """From before the first game to the period's end."""
    memory: float

    @property
    def cpu_a_move(self) -> float:
        return self.by_games.server_cpu / self.figures.moves

    @property
    def memory_a_game(self) -> float:
        return self.grown.server_memory / self.figures.games

    @property
    def redis_cpu_a_move(self) -> float:
        return self.by_games.redis_cpu / self.figures.moves

    @property
    def commands_a_move(self) -> float:
        return self.by_games.commands / self.figures.moves


class Servers:
    def __init__(self, redis: RedisProcess, servers: Sequence[ServerProcess]) -> None:
        self._redis = redis
        self._servers = [psutil.Process(server.process.pid) for server in servers]
        before = self.read()
        time.sleep(_PERIOD / 2)
        self.empty = self.read()
        self.at_rest = self.empty.since(before)

    def read(self) -> Reading:
        info = self._redis.command("INFO")
        return Reading(
            time.perf_counter(),
            sum(sum(server.cpu_times()[:2]) for server in self._servers),
            sum(server.memory_info().rss for server in self._servers),
            info["used_cpu_sys"] + info["used_cpu_user"],
            info["used_memory"],
            info["total_commands_processed"],
        )

    async def play(self, generator: LoadGenerator, games: int, periods: int) -> Period:
        readings = []

        async def gauge() -> Usage:
            readings.append(reading := await asyncio.to_thread(self.read))
            return Usage(reading.server_cpu, reading.server_memory, len(self._servers))

        await generator.grow(games)
        figures = await measure(generator, periods * _PERIOD, gauge)
        first, last = readings
        spent, grown = last.since(first), last.since(self.empty)
        return Period(figures, spent, spent.less(self.at_rest), grown, last.server_memory)

    async def stand_idle(self) -> Reading:
        before = self.read()
        await asyncio.sleep(_PERIOD)
        return self.read().since(before).less(self.at_rest)


@dataclass(frozen=True)
class Results:
    few: Period
    many: Period
    apart: Period
    """As `few`, but each game's two seats are on different processes."""
    empty_memory: float
    idle: Reading
    games_replaced: int
    memory_before: float
    memory_after: float


async def _measure(folder: str, redis: RedisProcess) -> Results:
    with ServerProcess(folder, redis.url) as server:
        servers = Servers(redis, [server])
        async with open_generator(server.address, pace=PACE) as generator:
            few = await servers.play(generator, FEW, periods=2)
            await generator.grow(MANY)
            idle, memory_before = await servers.stand_idle(), servers.read().server_memory
            many = await servers.play(generator, MANY, periods=3)
            await generator.hurry(_MOVES_TO_AGE)
            replaced = many.figures.games_ended + generator.shared.tally.games_ended
            memory_after = servers.read().server_memory

    redis.command("FLUSHALL")
    with ServerProcess(folder, redis.url) as one, ServerProcess(folder, redis.url) as other:
        pair = Servers(redis, [one, other])
        async with open_generator(one.address, other.address, pace=PACE) as generator:
            apart = await pair.play(generator, FEW, periods=2)
    empty_memory = servers.empty.server_memory
    return Results(few, many, apart, empty_memory, idle, replaced, memory_before, memory_after)


def _print_periods(periods: Sequence[Period]) -> None:
    def column(period: Period) -> dict[str, str]:
        figures, spent = period.figures, period.spent
        return {
            "Moves a second": f"{figures.moves_a_second:.0f}",
            "Until the opponent sees one, median ms": f"{1000 * (figures.median or 0):.1f}",
            "  99th percentile": f"{1000 * (figures.p99 or 0):.1f}",
            "  the generator's own lateness, 99th": f"{1000 * figures.own_lateness:.1f}",
            "Server: share of a core": f"{spent.server_cpu / spent.time:.0%}",
            "  microseconds a move": f"{1e6 * period.cpu_a_move:.0f}",
            "  MB": f"{period.memory / _MB:.0f}",
            "  KB a game": f"{period.memory_a_game / 1000:.0f}",
            "  bytes sent a move": f"{figures.bits_a_second / 8 / figures.moves_a_second:.0f}",
            "Redis: share of a core": f"{spent.redis_cpu / spent.time:.1%}",
            "  its microseconds a move": f"{1e6 * period.redis_cpu_a_move:.0f}",
            "  commands a move": f"{period.commands_a_move:.1f}",
            "  commands a second for a game": (
                f"{period.by_games.commands / spent.time / figures.games:.1f}"
            ),
            "  KB a game, with its two accounts": (
                f"{period.grown.redis_memory / figures.games / 1000:.1f}"
            ),
            "Generator: share of a core": f"{figures.own_cores:.0%}",
        }

    columns = [*map(column, periods)]
    print(
        f"{f'At {PACE} s a move':<40}{f'{FEW} games':>12}{f'{MANY} games':>12}{f'{FEW} apart':>12}"
    )
    for name in columns[0]:
        print(f"{name:<40}" + "".join(f"{each[name]:>12}" for each in columns))
    print('"Apart" has the two seats of each game on different processes, and counts both.')


def _print_idle(idle: Reading) -> None:
    print(
        f"\nWith nobody moving, {2 * MANY:,} connections take {idle.server_cpu / idle.time:.1%} of "
        f"a core, and Redis {idle.redis_cpu / idle.time:.1%} for "
        f"{idle.commands / idle.time:,.0f} commands a second."
    )


def _print_arithmetic(results: Results) -> None:
    few, many, apart = results.few, results.many, results.apart
    games = PLAYERS // 2
    moves = many.figures.moves_a_second * games / MANY
    a_core = WORKING_LOAD * MANY / (many.spent.server_cpu / many.spent.time)
    # Among many processes, hardly any game has both of its seats on the same one.
    more_cpu = apart.cpu_a_move / few.cpu_a_move
    more_memory = apart.memory_a_game / few.memory_a_game
    more_redis = apart.redis_cpu_a_move / few.redis_cpu_a_move
    cores = math.ceil(games * more_cpu / a_core)
    memory = cores * results.empty_memory + games * many.memory_a_game * more_memory
    redis_cores = moves * many.redis_cpu_a_move * more_redis
    commands = moves * many.commands_a_move * apart.commands_a_move / few.commands_a_move
    redis_memory = games * many.grown.redis_memory / MANY
    games_an_hour = 3600 * moves / MOVES_IN_A_GAME
    print(
        f"\nA core at {WORKING_LOAD:.0%} holds {a_core:,.0f} games alone, or "
        f"{a_core / more_cpu:,.0f} as one of many.\n"
        f"Seats apart cost {more_cpu:.2f}x the CPU, {more_memory:.2f}x the memory and "
        f"{more_redis:.2f}x Redis's CPU.\n"
        f"So {PLAYERS:,} players, in {games:,} games, make {moves:,.0f} moves a second and need:\n"
        f"  {cores} cores, each a process with {PLAYERS / cores:,.0f} connections\n"
        f"  {memory / 1e9:.1f} GB for those processes\n"
        f"  {redis_cores:.1f} cores of Redis for {commands:,.0f} commands a second, which is "
        f"{math.ceil(redis_cores / WORKING_LOAD)} primaries\n"
        f"  {redis_memory / 1e9:.2f} GB in Redis, and {games_an_hour:,.0f} more finished games "
        "an hour\n"
        f"  {many.figures.bits_a_second * games / MANY / 1e6:,.0f} Mbit/s to the players\n"
        f"One Redis reaches {WORKING_LOAD:.0%} of its core at "
        f"{PLAYERS * WORKING_LOAD / redis_cores:,.0f} players.\n"
    )


def _meets_targets(results: Results) -> bool:
    few, many = results.few, results.many
    periods = [period.figures for period in (few, many, results.apart)]
    targets = {
        f"MB at {MANY:,} games": (max(many.memory, results.memory_after) / _MB, MOST_MB),
        f"CPU a move, {MANY:,} games over {FEW}": (many.cpu_a_move / few.cpu_a_move, MOST_RATIO),
        "Memory a game, likewise": (many.memory_a_game / few.memory_a_game, MOST_RATIO),
        f"Memory after {results.games_replaced} games were replaced, over before": (
            results.memory_after / results.memory_before,
            MOST_GROWTH,
        ),
        "Refusals and lost connections": (
            sum(sum(each.refusals.values()) + each.connections_lost for each in periods),
            0,
        ),
    }
    return report_targets(targets)


def run() -> bool:
    raise_open_file_limit(MANY)
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisProcess(folder, "--stream-node-max-bytes", "512", durable=True) as redis,  # as advised
    ):
        results = asyncio.run(_measure(folder, redis))
    _print_periods([results.few, results.many, results.apart])
    _print_idle(results.idle)
    _print_arithmetic(results)
    return _meets_targets(results)
