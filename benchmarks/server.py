"""The server's CPU for a move while matches start and end all the time, beside boardgame.io's.

The first workload is `pegboard arena random random --games 600 --server ADDRESS`, which keeps 100
games going. The second plays the same number of games with a new connection for each seat.
boardgame.io plays as many games of as many moves, but its game is trivial and it stores nothing.

Everything is counted, from the first connection until the last match is put away. For Pegboard
that is the server, its child processes, and a Redis that syncs every write to disk.
"""

import asyncio
import os
import platform
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import AsyncExitStack, aclosing, contextmanager
from functools import partial
from pathlib import Path
from statistics import median
from typing import NamedTuple
from urllib.request import urlopen

import psutil
from prometheus_client.parser import text_string_to_metric_families

from benchmarks.released import released_program
from benchmarks.timing import report_targets
from pegboard.bots import RandomBot, respond
from pegboard.client import Client, MatchUpdate, Session, answer_prompts
from pegboard.engine import Action
from tests.processes import RedisProcess, ServerProcess, clean_environment, free_port, program

GAMES = 600
AT_ONCE = 100
ROUNDS = 3

PEER, SERIES, RELEASED = "boardgame.io", "The arena's series", "The same series on 0.1.0"
SEATS = "A connection for each seat"
TARGETS = {SERIES: 0.8, SEATS: 1.5}

_PEER_FOLDER = Path(__file__).parent / "boardgame-io"
_SECONDS_TO_SETTLE = 0.5  # for a server to put the last matches away and close the connections


class Cost(NamedTuple):
    """Microseconds of CPU for a move."""

    server: float
    redis: float = 0


Workload = Callable[[int], Cost]
"""Plays so many games."""


def cpu_seconds(pid: int) -> float:
    """Of a process and its children, whether they are running or have ended."""
    process = psutil.Process(pid)
    return float(sum(sum(each.cpu_times()[:4]) for each in [process, *process.children(True)]))


def cost_of(play: Callable[[], float], *pids: int) -> Cost:
    """`play` returns the number of moves that it made."""
    before = [cpu_seconds(pid) for pid in pids]
    moves = play()
    time.sleep(_SECONDS_TO_SETTLE)
    spent = [cpu_seconds(pid) - seconds for pid, seconds in zip(pids, before, strict=True)]
    return Cost(*[1e6 * seconds / moves for seconds in spent])


def play_in_the_arena(pegboard: str | Path, address: str, games: int) -> None:
    command = [str(pegboard), "arena", "random", "random", "--games", str(games)]
    with tempfile.TemporaryDirectory() as home:
        environment = clean_environment(PEGBOARD_HOME=home)
        subprocess.check_output([*command, "--server", address], env=environment)


class Guests:
    """Pairs of bots, who connect again for every game."""

    def __init__(self) -> None:
        self._tokens: dict[str, str | None] = {}
        self._bot = RandomBot()

    def play(self, address: str, games: int) -> None:
        asyncio.run(self._play_series(address, games))

    async def _play_series(self, address: str, games: int) -> None:
        unplayed = iter(range(games))

        async def play_in_turn(table: int) -> None:
            for _ in unplayed:
                await self._play_game(address, f"North {table}", f"South {table}")

        await asyncio.gather(*map(play_in_turn, range(AT_ONCE)))

    async def _play_game(self, address: str, *names: str) -> None:
        async with AsyncExitStack() as stack:
            clients = [await self._connect(stack, address, name) for name in names]
            sessions = [await stack.enter_async_context(client.play()) for client in clients]
            match = await clients[0].challenge(names[1])
            await asyncio.gather(*map(self._play_to_the_end, sessions))
            await clients[0].records(match.match_id)

    async def _connect(self, stack: AsyncExitStack, address: str, name: str) -> Client:
        client = await stack.enter_async_context(Client(address, self._tokens.get(name)))
        if name not in self._tokens:
            await client.sign_up(name, is_bot=True)
            self._tokens[name] = client.token
        return client

    async def _play_to_the_end(self, session: Session) -> None:
        def decide(update: MatchUpdate) -> Action | None:
            return respond(self._bot, update.engine, seed=update.match_id)

        async with aclosing(answer_prompts(session, decide)) as endings:
            await anext(endings)


@contextmanager
def pegboard(server_program: str | Path, play: Callable[[str, int], None]) -> Iterator[Workload]:
    """`play` is given the address of a new server, and the number of games."""
    port = free_port()

    def moves_so_far() -> float:
        with urlopen(f"http://127.0.0.1:{port}/metrics") as page:
            families = text_string_to_metric_families(page.read().decode())
        counts = {each.name: each.value for family in families for each in family.samples}
        # The server also counts each seat's Ready, which is not a move of the game.
        return counts["pegboard_moves_total"] - 2 * counts["pegboard_matches_started_total"]

    def count_moves(games: int) -> float:
        before = moves_so_far()
        play(server.address, games)
        return moves_so_far() - before

    with tempfile.TemporaryDirectory() as folder, RedisProcess(folder, durable=True) as redis:
        server = ServerProcess(folder, redis.url, "--metrics-port", str(port))
        server.program = server_program
        with server:
            pids = server.process.pid, redis.process.pid
            yield lambda games: cost_of(partial(count_moves, games), *pids)


@contextmanager
def boardgame_io(node: str, npm: str) -> Iterator[Workload]:
    if not (_PEER_FOLDER / "node_modules").is_dir():
        install = [npm, "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        subprocess.run(install, cwd=_PEER_FOLDER, check=True)
    with subprocess.Popen(
        [node, _PEER_FOLDER / "bench.js"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env={**os.environ, "NODE_ENV": "production", "AT_ONCE": str(AT_ONCE)},
        text=True,
    ) as clients:
        assert clients.stdout
        read_line = clients.stdout.readline
        server_pid = int(read_line())

        def count_moves(games: int) -> float:
            print(games, file=clients.stdin, flush=True)
            return int(read_line())

        yield lambda games: cost_of(partial(count_moves, games), server_pid)


def measure(node: str, npm: str, games: int, rounds: int) -> dict[str, list[Cost]]:
    arena = partial(play_in_the_arena, program("pegboard"))
    released_arena = partial(play_in_the_arena, released_program("pegboard"))
    with (
        boardgame_io(node, npm) as peer,
        pegboard(program("pegboard-server"), arena) as series,
        pegboard(released_program("pegboard-server"), released_arena) as released,
        pegboard(program("pegboard-server"), Guests().play) as seats,
    ):
        workloads = {PEER: peer, SERIES: series, RELEASED: released, SEATS: seats}
        for workload in workloads.values():
            workload(AT_ONCE)  # to warm Node's compiler and our caches, and to sign the guests up
        costs: dict[str, list[Cost]] = {name: [] for name in workloads}
        for _ in range(rounds):  # they take turns, so that a slow period hits them all
            for name, workload in workloads.items():
                costs[name].append(workload(games))
        return costs


def run(games: int = GAMES, rounds: int = ROUNDS) -> bool:
    node, npm = shutil.which("node"), shutil.which("npm")
    if not node or not npm:
        print("This needs Node.js and npm, to run boardgame.io.")
        return False
    costs = measure(node, npm, games, rounds)
    ratios = {
        name: [sum(ours) / sum(peer) for ours, peer in zip(each, costs[PEER], strict=True)]
        for name, each in costs.items()
    }
    print(f"Microseconds of CPU for a move, the median of {rounds} rounds of {games} games,")
    print(f"on Python {platform.python_version()}. The ratio is of both together.")
    print(f"  {'':<28}{'server':>7}{'Redis':>7}{'ratio':>8}   range of the rounds")
    for name, each in costs.items():
        server, redis = map(median, zip(*each, strict=True))
        ratio, least, most = median(ratios[name]), min(ratios[name]), max(ratios[name])
        print(f"  {name:<28}{server:>7.0f}{redis:>7.0f}{ratio:>7.2f}x   {least:.2f} to {most:.2f}")
    return report_targets({name: (median(ratios[name]), most) for name, most in TARGETS.items()})
