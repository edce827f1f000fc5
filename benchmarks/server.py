"""The server's CPU for a move, with 100 matches at once, beside boardgame.io's.

Pegboard plays random games to 121, and stores each move in a Redis that syncs every write to disk.
All of its CPU counts: connecting, creating the matches, playing them and packing them away.
boardgame.io plays a trivial game in memory, and only its moves count.
"""

import asyncio
import json
import os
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
ROUNDS = 3
TARGET = 1.0

_PEER = Path(__file__).parent / "boardgame-io"


class Cost(NamedTuple):
    """Microseconds of CPU for a move."""

    server: float
    redis: float = 0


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


async def play_round(address: str, pairs: list[Pair]) -> int:
    """Share the matches among the pairs, and play them all at once. Returns the moves made."""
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

    async def meet(pair: Pair) -> None:
        async with AsyncExitStack() as stack:
            clients = [await stack.enter_async_context(Client(address, g.token)) for g in pair]
            sessions = [await stack.enter_async_context(client.play()) for client in clients]
            await asyncio.gather(*[clients[0].challenge(pair[1].name) for _ in range(each)])
            await asyncio.gather(*map(play, sessions))

    await asyncio.gather(*map(meet, pairs))
    await asyncio.sleep(0.2)  # for the server to pack the last matches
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
            before = {pid: cpu_seconds(pid) for pid in pids}
            moves = runner.run(play_round(server.address, pairs[:pair_count]))
            return Cost(*[1e6 * (cpu_seconds(pid) - before[pid]) / moves for pid in pids])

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
        for warm_up in (theirs, theirs, lambda: ours(1)):  # Node's compiler needs two rounds
            warm_up()
        # They take turns, so that a slow spell hits them all.
        rounds = [(theirs(), ours(1), ours(MATCHES)) for _ in range(ROUNDS)]

    names = (
        "boardgame.io",
        "Pegboard, a stream for each bot",
        "Pegboard, a connection for each seat",
    )
    print(f"Microseconds of CPU for a move, the median of {ROUNDS} rounds of {MATCHES} matches:")
    print(f"  {'':<38}{'server':>7}{'Redis':>7}{'ratio':>8}")
    ratios: list[float] = []
    for name, costs in zip(names, zip(*rounds, strict=True), strict=True):
        server, redis = map(median, zip(*costs, strict=True))
        ratios.append(server / median(peer.server for peer, *_ in rounds))
        print(f"  {name:<38}{server:>7.0f}{f'{redis:.0f}' if redis else '':>7}{ratios[-1]:>7.2f}x")
    met = ratios[1] <= TARGET
    print(f"With a stream for each bot, the target of {TARGET:g}x is {'met' if met else 'MISSED'}.")
    return met
