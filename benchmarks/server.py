"""The server's CPU for a move, with 100 matches at once, beside boardgame.io's.

Pegboard plays random games to 121, and stores each move in a Redis that syncs every write to disk.
boardgame.io plays a trivial game in memory. Both are timed from when everyone is connected and
seated until the last match is over. Pegboard's time includes the first deals and packing the
finished matches away, and is also given with connecting, inviting and leaving, unlike its peer's.
"""

import asyncio
import json
import os
import platform
import shutil
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, aclosing, contextmanager
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

from pegboard.bots import RandomBot, respond
from pegboard.client import Client, MatchUpdate, Session, answer_prompts
from pegboard.engine import Action, Ready
from tests.processes import RedisProcess, ServerProcess

MATCHES = 100
ROUNDS = 9
TARGETS = {"a stream for each bot": 0.6, "a connection for each seat": 1.5}

_PEER = Path(__file__).parent / "boardgame-io"


class Cost(NamedTuple):
    """Microseconds of CPU for a move."""

    server: float
    redis: float = 0
    with_seating: float = 0


class Guest(NamedTuple):
    name: str
    token: str | None


Pair = tuple[Guest, Guest]


async def sign_up_pairs(address: str, count: int) -> list[Pair]:
    async with Client(address) as client:

        async def sign_up(name: str) -> Guest:
            await client.sign_up(name, is_bot=True)
            return Guest(name, client.token)

        return [(await sign_up(f"North {n}"), await sign_up(f"South {n}")) for n in range(count)]


async def play_round(address: str, pairs: list[Pair], read: Callable[[], object]) -> int:
    """Share the matches among the pairs, and play them all at once. Returns the moves made.

    It calls `read` when all are seated, and when all have finished.
    """
    bot, each, moves = RandomBot(), MATCHES // len(pairs), 0

    def decide(update: MatchUpdate) -> Action | None:
        nonlocal moves
        action = respond(bot, update.engine, seed=update.match_id)
        moves += action is not None and not isinstance(action, Ready)
        return action

    async def play(session: Session) -> None:
        async with aclosing(answer_prompts(session, decide)) as endings:
            for _ in range(each):
                await anext(endings)

    async def seat(pair: Pair) -> list[Session]:
        clients = [await stack.enter_async_context(Client(address, g.token)) for g in pair]
        sessions = [await stack.enter_async_context(client.play()) for client in clients]
        await asyncio.gather(*[clients[0].challenge(pair[1].name) for _ in range(each)])
        return sessions

    async with AsyncExitStack() as stack:
        seated = await asyncio.gather(*map(seat, pairs))
        await asyncio.sleep(0.5)  # as the peer does
        read()
        await asyncio.gather(*[play(session) for sessions in seated for session in sessions])
        await asyncio.sleep(0.2)  # for the server to pack the last matches
        read()
    await asyncio.sleep(0.2)  # and to see everyone off
    return moves


def cpu_seconds(pid: int) -> float:
    return float(sum(psutil.Process(pid).cpu_times()[:4]))


@contextmanager
def pegboard() -> Iterator[Callable[[int], Cost]]:
    """Gives the function that plays a round, with so many pairs of bots."""
    with (
        tempfile.TemporaryDirectory() as folder,
        RedisProcess(folder, durable=True) as redis,
        ServerProcess(folder, redis.url) as server,
        asyncio.Runner() as runner,
    ):
        pairs = runner.run(sign_up_pairs(server.address, MATCHES))
        pids = server.process.pid, redis.process.pid

        def measure(pair_count: int) -> Cost:
            readings: list[list[float]] = []

            def read() -> None:
                readings.append([cpu_seconds(pid) for pid in pids])

            read()
            moves = runner.run(play_round(server.address, pairs[:pair_count], read))
            read()
            start, seated, over, gone = readings
            spent = over[0] - seated[0], over[1] - seated[1], gone[0] - start[0]
            return Cost(*[1e6 * seconds / moves for seconds in spent])

        yield measure


@contextmanager
def boardgame_io(node: str, npm: str) -> Iterator[Callable[[], Cost]]:
    if not (_PEER / "node_modules").is_dir():
        install = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(install, cwd=_PEER, check=True)
    with subprocess.Popen(
        [node, _PEER / "bench.js"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "NODE_ENV": "production", "MATCHES": str(MATCHES)},
        text=True,
    ) as peer:

        def measure() -> Cost:
            assert peer.stdout
            print(file=peer.stdin, flush=True)
            played = json.loads(peer.stdout.readline())
            return Cost(1e6 * played["seconds"] / played["moves"])

        yield measure


def run() -> bool:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        print("This needs Node.js and npm, to run boardgame.io.")
        return False
    with pegboard() as ours, boardgame_io(node, npm) as theirs:
        for _ in range(2):  # to warm Node's compiler, and our tables of scores
            theirs(), ours(1)
        # They take turns, so that a slow period hits them all.
        rounds = [(theirs(), ours(1), ours(MATCHES)) for _ in range(ROUNDS)]

    peer, *ours_by_way = [
        Cost(*map(median, zip(*c, strict=True))) for c in zip(*rounds, strict=True)
    ]
    print(f"Microseconds of CPU for a move, the median of {ROUNDS} rounds of {MATCHES} matches,")
    print(f"on Python {platform.python_version()}:")
    print(f"  {'':<38}{'server':>7}{'Redis':>7}{'ratio':>8}{'with seating':>20}")
    print(f"  {'boardgame.io':<38}{peer.server:>7.0f}")
    all_met = True
    for (way, target), cost in zip(TARGETS.items(), ours_by_way, strict=True):
        ratio, whole = cost.server / peer.server, cost.with_seating / peer.server
        all_met &= ratio <= target
        print(
            f"  {f'Pegboard, {way}':<38}{cost.server:>7.0f}{cost.redis:>7.0f}{ratio:>7.2f}x"
            f"{cost.with_seating:>12.0f}{whole:>7.2f}x"
            f"   The target of {target:g}x is {'met' if ratio <= target else 'MISSED'}."
        )
    return all_met
