"""What a finished game takes in Redis, and whether a million of them slow anything down."""

import asyncio
import tempfile
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack, ExitStack, aclosing
from statistics import median

import psutil
import redis

from pegboard.bots import Steady
from pegboard.client import Client, Session, run_bot
from pegboard.server.common.ids import derive_id
from pegboard.server.matches import kinds
from pegboard.server.store.redis.shards import shard_of
from tests.processes import RedisProcess, ServerProcess
from tests.server.kit import until

GAMES = 100
MOST_BYTES = 4000
STORED = 1_000_000
MOST_RATIO = 1.25

_PAGE = 20
_CALLS = 100
_ROUNDS = 5


class Deployment(ExitStack):
    """A server on a Redis of its own, with two bots."""

    def __init__(self) -> None:
        super().__init__()
        folder = self.enter_context(tempfile.TemporaryDirectory())
        # Redis keeps a short index in a compact form, which would flatter a short run.
        self._store = self.enter_context(RedisProcess(folder, "--zset-max-ziplist-entries", "0"))
        self._server = self.enter_context(ServerProcess(folder, self._store.url))
        self.redis = self.enter_context(redis.Redis.from_url(self._store.url, socket_timeout=None))
        # From version 7, Redis takes 24 KB at the first use of each command, to time it.
        if self.redis.config_get("latency-tracking"):
            self.redis.config_set("latency-tracking", "no")

    async def sign_up(self, clients: AsyncExitStack) -> None:
        self.north, self.south = [
            await clients.enter_async_context(Client(self._server.address)) for _ in range(2)
        ]
        self.ids = [
            (await client.sign_up(name, is_bot=True)).id
            for client, name in [(self.north, "North"), (self.south, "South")]
        ]

    async def play(self, games: int, *, rated: bool = False) -> None:
        async def play(session: Session) -> None:
            async with aclosing(run_bot(session, Steady)) as endings:
                for _ in range(games):
                    await anext(endings)

        async with self.north.play() as north, self.south.play() as south:
            for _ in range(games):
                await self.north.challenge("South", rated=rated)
            await asyncio.gather(play(north), play(south))
        await until(lambda: not any(self.redis.scan_iter("*:log:match/*", 1000, "stream")))

    def used_memory(self) -> int:
        """Less its connections, of 23 KB each. In a transaction, since the server reconnects."""
        at_once = self.redis.pipeline(transaction=True)
        for kind in ("normal", "pubsub"):
            at_once.client_kill_filter(_type=kind, skipme=True)
        at_once.info("memory")
        return int(at_once.execute()[-1]["used_memory"])

    def cpu_seconds(self) -> float:
        pids = self._server.process.pid, self._store.process.pid
        return float(sum(sum(psutil.Process(pid).cpu_times()[:2]) for pid in pids))

    def add_copies(self, count: int) -> None:
        """Of one packed game, each in both players' histories and older than any real game."""
        game = self.redis.get(next(self.redis.scan_iter("*:log:match/*", 1000, "string")))
        indexes = kinds.ENDED, *map(kinds.HISTORY_OF.of, self.ids)
        for start in range(0, count, 5000):
            ids = {derive_id("copy", str(n)): n for n in range(start, min(start + 5000, count))}
            self.redis.mset({shard_of(log).log(log): game for log in map(kinds.MATCH.of, ids)})
            for index in indexes:
                self.redis.zadd(shard_of(index).index(index), ids)


async def bytes_per_game(deployment: Deployment, *, rated: bool) -> float:
    before = deployment.used_memory()
    await deployment.play(GAMES, rated=rated)
    return (deployment.used_memory() - before) / GAMES


async def open_a_stream(deployment: Deployment) -> None:
    async with deployment.north.play() as session:
        await anext(session)


async def list_history(deployment: Deployment) -> None:
    await anext(deployment.north.history())


async def list_the_lobby(deployment: Deployment) -> None:
    await anext(deployment.north.lobby())


async def milliseconds(
    call: Callable[[Deployment], Awaitable[None]], *deployments: Deployment
) -> list[float]:
    """The calls alternate between deployments, because a shared core's speed keeps changing."""
    before = {deployment: deployment.cpu_seconds() for deployment in deployments}
    for deployment in deployments * _CALLS:
        await call(deployment)
    return [
        1000 * (deployment.cpu_seconds() - before[deployment]) / _CALLS
        for deployment in deployments
    ]


async def measure(few: Deployment, many: Deployment) -> bool:
    async with AsyncExitStack() as clients:
        for deployment in (few, many):
            await deployment.sign_up(clients)
            await deployment.play(
                _PAGE, rated=True
            )  # a page of history, and all that Redis makes once

        print(f"Bytes of Redis's used memory for a game between steady bots, over {GAMES} games:")
        sizes = [await bytes_per_game(many, rated=rated) for rated in (False, True)]
        is_small = max(sizes) <= MOST_BYTES
        print(f"  friendly {sizes[0]:,.0f}, rated {sizes[1]:,.0f}")
        print(f"The target of {MOST_BYTES:,} is {'met' if is_small else 'MISSED'}.")

        before = many.used_memory()
        many.add_copies(STORED)
        print(f"\n{STORED:,} copies of one take {(many.used_memory() - before) / 1e9:.2f} GB.")
        for deployment in (few, many):
            await deployment.north.invite_anyone()
        print(f"Milliseconds of the server's and Redis's CPU, the median of {_ROUNDS} rounds:")
        print(f"  {'with games stored':<20}{_PAGE:>8}{STORED:>12,}{'ratio':>8}")
        ratios = []
        for call in (open_a_stream, list_history, list_the_lobby):
            rounds = [await milliseconds(call, few, many) for _ in range(_ROUNDS)]
            small, large = map(median, zip(*rounds, strict=True))
            ratios.append(large / small)
            name = call.__name__.replace("_", " ")
            print(f"  {name:<20}{small:>8.1f}{large:>12.1f}{ratios[-1]:>7.2f}x")
        is_flat = max(ratios) <= MOST_RATIO
        print(f"The target of {MOST_RATIO:g}x is {'met' if is_flat else 'MISSED'}.")
    return is_small and is_flat


def run() -> bool:
    if (needed := STORED * MOST_BYTES) > psutil.virtual_memory().available:
        print(f"This needs {needed / 1e9:g} GB of free memory.")
        return False
    with Deployment() as few, Deployment() as many:
        return asyncio.run(measure(few, many))
