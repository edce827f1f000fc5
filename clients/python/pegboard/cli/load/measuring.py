"""One measured period of play."""

import asyncio
import gc
import math
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter, process_time

from pegboard.cli.errors import Mistake
from pegboard.cli.load.game import Tally
from pegboard.cli.load.gauges import Gauge
from pegboard.cli.load.generator import LoadGenerator
from pegboard.cli.output import warn


@dataclass(frozen=True)
class ServerFigures:
    cores: float
    """Seconds of CPU for each second of the period."""
    memory_bytes: float
    workers: int


@dataclass(frozen=True)
class Figures:
    """Times are in seconds."""

    games: int
    pace: float
    seconds: float
    moves: int
    games_ended: int
    median: float | None
    p99: float | None
    """From a move being sent to the opponent seeing it. None if no move was made."""
    refusals: Mapping[str, int]
    connections_lost: int
    bits_a_second: float
    """From the server."""
    server: ServerFigures | None
    own_cores: float
    own_lateness: float
    """This program's, at the 99th percentile."""

    @property
    def moves_a_second(self) -> float:
        return self.moves / self.seconds


async def measure(generator: LoadGenerator, seconds: float, gauge: Gauge | None) -> Figures:
    """Let the games play. They stand still again afterwards."""
    shared = generator.shared
    with _garbage_collection_off():
        shared.in_play.set()
        await asyncio.sleep(min(shared.pace, seconds))  # for the moves to come at a steady rate
        before = await gauge() if gauge else None
        shared.tally = tally = Tally()
        began, own_before = perf_counter(), process_time()
        await asyncio.sleep(seconds)
        ended, own_cpu = perf_counter(), process_time() - own_before
        shared.tally = Tally()
        shared.in_play.clear()
    # A server that has stopped answering must not look quick for want of slow moves.
    unseen = [
        ended - sent for game in generator.games for seat in game.seats for sent in seat.unseen
    ]
    delays, seconds = sorted(tally.delays + unseen), ended - began

    server = None
    try:
        if gauge and before and (after := await gauge()).cpu_seconds >= before.cpu_seconds:
            cores = (after.cpu_seconds - before.cpu_seconds) / seconds
            server = ServerFigures(cores, after.memory_bytes, after.workers)
    except Mistake as error:  # the other figures still stand
        warn(str(error))
    return Figures(
        games=len(generator.games),
        pace=shared.pace,
        seconds=seconds,
        moves=len(tally.delays),
        games_ended=tally.games_ended,
        median=percentile(delays, 50),
        p99=percentile(delays, 99),
        refusals=dict(tally.refusals),
        connections_lost=tally.connections_lost,
        bits_a_second=8 * tally.bytes_received / seconds,
        server=server,
        own_cores=own_cpu / seconds,
        own_lateness=percentile(sorted(tally.lateness), 99) or 0,
    )


def percentile(in_order: Sequence[float], percent: int) -> float | None:
    return in_order[math.ceil(len(in_order) * percent / 100) - 1] if in_order else None


@contextmanager
def _garbage_collection_off() -> Iterator[None]:
    """A pause to look through thousands of connections would be taken for the server's."""
    thresholds = gc.get_threshold()
    gc.freeze()
    gc.set_threshold(10_000, 10, 1_000_000)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        gc.unfreeze()
