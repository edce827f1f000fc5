"""Work that grows with one account: rating a flood of its games, and deleting it. On SQLite."""

import asyncio
import tempfile
import time
from collections.abc import Awaitable, Callable
from contextlib import AsyncExitStack
from typing import NamedTuple

import psutil

from benchmarks.timing import report_targets
from pegboard.client import Client
from pegboard.engine import Ready, ResignMatch
from pegboard.server.store import open_store
from tests.processes import ServerProcess
from tests.server.kit import until
from tests.server.wire import act, request_for

RATED_GAMES = 1000, 10_000
OPEN_GAMES = 200, 2000
MOST_CATCH_UP_SECONDS = 2
MOST_GROWTH = 1.25
MOST_ANSWER_SECONDS = 0.5

_AT_ONCE = 25


class Deletion(NamedTuple):
    answer_seconds: float
    finish_seconds: float
    names_left: int
    """Logs and indexes that still have the account's id in their names."""


class Rating(NamedTuple):
    rated_at_the_end: int
    catch_up_seconds: float
    cpu_a_game: float


class TwoBots(AsyncExitStack):
    async def open(self) -> None:
        folder = self.enter_context(tempfile.TemporaryDirectory())
        limit = f"player-matches={2 * max(OPEN_GAMES)}"
        self._server = self.enter_context(ServerProcess(folder, None, "--limit", limit))
        self._busy, self._other = [
            await self.enter_async_context(Client(self._server.address)) for _ in range(2)
        ]
        self._id = (await self._busy.sign_up("Busy", is_bot=True)).id
        await self._other.sign_up("Other", is_bot=True)

    async def start_game(self) -> str:
        invitation = await self._busy.challenge("Other", rated=True)
        await act(self._busy, request_for(invitation, Ready()))
        invited = await self._other.get_match(invitation.match_id)
        await act(self._other, request_for(invited, Ready()))
        return invitation.match_id

    async def rate(self, games: int) -> Rating:
        async def play() -> None:
            started = await self._busy.get_match(await self.start_game())
            await act(self._busy, request_for(started, ResignMatch()))

        async def all_are_rated() -> bool:
            return await self._rated() == games

        cpu = self._cpu_seconds()
        await repeat(play, games)
        ended_at, rated = time.perf_counter(), await self._rated()
        await until(all_are_rated, seconds=600)
        return Rating(rated, time.perf_counter() - ended_at, (self._cpu_seconds() - cpu) / games)

    async def delete(self, games: int) -> Deletion:
        """The deletion is finished once the opponent has been rated for that many games."""

        async def all_are_rated() -> bool:
            return (await self._other.ratings.get()).wins == games

        began = time.perf_counter()
        await self._busy.account.delete("Busy")
        answered = time.perf_counter()
        await until(all_are_rated, seconds=600)
        finished = time.perf_counter()
        await asyncio.sleep(5)  # for any result that comes late
        self._server.stop()
        async with await open_store(self._server.store) as store:
            names = [name async for name in store.logs()] + [name async for name in store.indexes()]
        return Deletion(answered - began, finished - began, sum(self._id in n for n in names))

    async def _rated(self) -> int:
        busy, other = await self._busy.ratings.get(), await self._other.ratings.get()
        return min(busy.losses, other.wins)

    def _cpu_seconds(self) -> float:
        return float(sum(psutil.Process(self._server.process.pid).cpu_times()[:2]))


async def repeat(work: Callable[[], Awaitable[object]], times: int) -> None:
    remaining = iter(range(times))

    async def take_turns() -> None:
        for _ in remaining:
            await work()

    await asyncio.gather(*[take_turns() for _ in range(_AT_ONCE)])


async def _measure() -> bool:
    ratings, deletions = [], {}
    for games in RATED_GAMES:
        async with TwoBots() as bots:
            await bots.open()
            ratings.append(rating := await bots.rate(games))
            deletions[f"{games:,} rated games"] = await bots.delete(games)
        print(
            f"{games:,} rated games: {rating.rated_at_the_end:,} were rated when the last ended, "
            f"and all {rating.catch_up_seconds:.2f} s later. "
            f"Each took {1000 * rating.cpu_a_game:.1f} ms of the server's CPU."
        )
    for games in OPEN_GAMES:
        async with TwoBots() as bots:
            await bots.open()
            await repeat(bots.start_game, games)
            deletions[f"{games:,} open games"] = await bots.delete(games)
    for what, each in deletions.items():
        print(
            f"Deleting an account with {what}: answered in {each.answer_seconds:.3f} s, "
            f"finished in {each.finish_seconds:.1f} s, and left {each.names_left} of its keys."
        )
    targets = {
        "Seconds to catch up": (max(r.catch_up_seconds for r in ratings), MOST_CATCH_UP_SECONDS),
        "CPU a game, most over fewest": (
            ratings[1].cpu_a_game / ratings[0].cpu_a_game,
            MOST_GROWTH,
        ),
        "Seconds to answer": (
            max(d.answer_seconds for d in deletions.values()),
            MOST_ANSWER_SECONDS,
        ),
        "Keys left": (sum(d.names_left for d in deletions.values()), 0),
    }
    return report_targets(targets)


def run() -> bool:
    return asyncio.run(_measure())
