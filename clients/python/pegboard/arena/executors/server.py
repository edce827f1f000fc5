"""Games through a server: a hundred at once, and each bot on one stream."""

import asyncio
import secrets
import threading
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import AsyncExitStack, suppress
from functools import partial
from math import ceil
from typing import Any, TypeVar

from pegboard.arena.entrants import Entrant
from pegboard.arena.errors import ArenaError
from pegboard.arena.executors.connected import ConnectedEntrant
from pegboard.arena.executors.executor import LogOf
from pegboard.arena.players.children import Children
from pegboard.arena.players.programs import process_player
from pegboard.arena.players.seated import Conduct
from pegboard.arena.referee import Referee
from pegboard.arena.results.outcome import Outcome, outcome_of
from pegboard.arena.schedule import Fixture
from pegboard.bots import BotError
from pegboard.client import Client, ClientError, ServerError
from pegboard.engine import MatchOptions, Secrets, UnfairDeal
from pegboard.engine.record import RecordError, replay, write_record
from pegboard.engine.seats import SEATS

T = TypeVar("T")

_AT_ONCE = 100
_TICK = 0.1
_SECONDS_TO_RECONNECT = 2
_SECONDS_TO_LEAVE = 15


class ServerExecutor:
    """A `Executor` with an event loop in a thread of its own."""

    def __init__(
        self, address: str, entrants: Sequence[Entrant], referee: Referee, jobs: int, log_of: LogOf
    ) -> None:
        ours = sum(not entrant.is_online for entrant in entrants)
        self._address = address
        self._entrants = entrants
        self._referee = referee
        self._log_of = log_of
        self._copies = ceil(jobs / ours)
        self._children = Children()
        self._names: dict[int, str] = {}
        self._connected: dict[int, ConnectedEntrant] = {}
        self._playing: Counter[int] = Counter()
        self._game_slots = asyncio.Semaphore(_AT_ONCE)
        self._tasks: set[asyncio.Task[Any]] = set()
        self._failure: Exception | None = None
        self._opened = AsyncExitStack()
        self._threads = ThreadPoolExecutor(ours * self._copies)
        self._loop = asyncio.new_event_loop()
        self._loop.set_default_executor(self._threads)
        self._thread = threading.Thread(target=self._loop.run_forever, daemon=True)
        self._thread.start()

    def load(self, entrant: int) -> Future[None]:
        return self._submit(partial(self._load, entrant))

    def play(self, fixture: Fixture) -> Future[Outcome]:
        return self._submit(partial(self._play, fixture))

    def close(self) -> None:
        try:
            asyncio.run_coroutine_threadsafe(self._leave(), self._loop).result()
        finally:
            self._children.close()
            self._threads.shutdown()
            self._loop.call_soon_threadsafe(self._loop.stop)
            self._thread.join()
            self._loop.close()

    def _submit(self, work: Callable[[], Awaitable[T]]) -> Future[T]:
        return asyncio.run_coroutine_threadsafe(self._together(work), self._loop)

    async def _together(self, work: Callable[[], Awaitable[T]]) -> T:
        """Do some work whose failure is every game's, and which fails when any other does."""
        task = asyncio.current_task()
        assert task
        if self._failure:
            raise self._failure
        self._tasks.add(task)
        try:
            return await work()
        except asyncio.CancelledError:
            raise self._failure or ArenaError("The run is over.") from None
        except BotError:
            raise  # it failed to load, which is for the caller to judge
        except Exception as error:
            is_servers = isinstance(error, ClientError | UnfairDeal | RecordError)
            self._failure = self._failure or (ArenaError(str(error)) if is_servers else error)
            for other in self._tasks - {task}:
                other.cancel()
            raise self._failure from None
        finally:
            self._tasks.discard(task)

    async def _load(self, number: int) -> None:
        entrant = self._entrants[number]
        client = await self._opened.enter_async_context(Client(self._address))
        if entrant.is_online:
            self._names[number] = await _find(client, entrant.source[1:])
            self._submit(partial(self._fail_if_silent, number))
            return
        how = entrant, self._children, self._referee.move_time, self._log_of(entrant)
        players = [process_player(*how) for _ in range(self._copies)]
        await asyncio.to_thread(players[0].start)
        # Names are unique on a server, and taken for good.
        stem = "".join([c for c in entrant.name if c.isascii() and c.isalnum()])[:16]
        signed_up = await client.sign_up(f"arena-{stem}-{secrets.token_hex(4)}", is_bot=True)
        each = ConnectedEntrant(client, players)
        await self._opened.enter_async_context(each.session)
        self._names[number], self._connected[number] = signed_up.name, each
        self._submit(each.read)
        self._submit(each.fail_if_refused)
        for inbox in each.inboxes:
            self._submit(partial(each.think, inbox))

    async def _play(self, fixture: Fixture) -> Outcome:
        # The challenger has the first seat. When an online bot should have it, the seats are
        # mirrored instead, which deals the same cards to the same bots.
        dealer = SEATS[fixture.sides[0] not in self._connected]
        host, invited = fixture.sides[dealer], fixture.sides[dealer.other]
        names = self._names[host], self._names[invited]
        key = Secrets.from_seed(fixture.deals).commitment, names, dealer
        options = MatchOptions(self._referee.rules, first_dealer=dealer)
        client = self._connected[host].client
        async with self._game_slots:
            ours = self._connected.keys() & fixture.sides
            seats = {side: self._connected[side].expect(key, fixture.number) for side in ours}
            match = await client.challenge(names[1], options, seed=fixture.deals)
            self._playing[invited] += 1
            for seat in seats.values():
                await seat.ended.wait()
            self._playing[invited] -= 1
            records = await client.records(match.match_id)
        if not records:
            raise ArenaError(f"{self._entrants[invited].name} declined to play.")
        conduct = [seats[s].seated.conduct if s in ours else Conduct() for s in fixture.sides]
        text = write_record(records[0]) if self._referee.keeps_records else ""
        return outcome_of(fixture, replay(records[0]).events, conduct, text, options.rules.target)

    async def _fail_if_silent(self, number: int) -> None:
        """An online bot answers its games in turn, so only silence in all of them is a hang."""
        limit = self._referee.move_time + _SECONDS_TO_RECONNECT
        seen, ticks = 0, 0
        while ticks * _TICK < limit:
            await asyncio.sleep(_TICK)
            connected = self._connected.values()
            updates = sum(each.updates for each in connected)
            is_due = self._playing[number] and all(each.is_waiting for each in connected)
            seen, ticks = updates, ticks + 1 if is_due and updates == seen else 0
        raise ArenaError(
            f"@{self._names[number]} has not answered for {limit:g} s. See that it is online at "
            f"{self._address} (`pegboard bot` keeps a bot there), or raise --move-time."
        )

    async def _leave(self) -> None:
        self._failure = self._failure or ArenaError("The run is over.")
        tasks = list(self._tasks)
        for task in tasks:
            task.cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_TO_LEAVE):
                await asyncio.gather(*[each.leave() for each in self._connected.values()])
        await self._opened.aclose()


async def _find(client: Client, name: str) -> str:
    try:
        return (await client.get_player(name)).name
    except ServerError as error:
        if error.reason != "PLAYER_NOT_FOUND":
            raise
        raise BotError(
            f"Nobody at {client.address} is called {name}. Put a bot online there with "
            "`pegboard bot`, and give the name that it prints."
        ) from None
