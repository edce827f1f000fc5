"""Filling a server with games at every stage, and leaving it as it was found."""

import asyncio
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Iterable, Sequence
from contextlib import asynccontextmanager
from typing import TypeVar

from pegboard.cli.errors import Mistake
from pegboard.cli.load.game import Game, Guest, SharedState
from pegboard.cli.output import warn
from pegboard.client.accounts import Account
from pegboard.client.connection import Connection, new_request_id
from pegboard.client.errors import ClientError
from pegboard.v1.player_service_pb2 import SignUpRequest
from pegboard.v1.player_service_pb2_grpc import PlayerServiceStub

T = TypeVar("T")

MOVES_IN_A_GAME = 125
"""About as many as random players take to reach 121."""

_AT_ONCE = 32  # enough to keep a server busy, and too few to make its own players wait long
_PATIENCE = 3
_HURRY_SECONDS = 120
_GOLDEN_RATIO = (1 + 5**0.5) / 2  # its multiples are evenly spread, however many are taken


class LoadGenerator:
    def __init__(self, addresses: Sequence[str], shared: SharedState, sign_up_code: str) -> None:
        self.shared = shared
        self.games: list[Game] = []
        self._addresses, self._sign_up_code = addresses, sign_up_code
        self._guests: list[Guest] = []
        self._sign_ups: list[asyncio.Task[None]] = []
        self._prefix = f"load-{secrets.token_hex(3)}"

    async def grow(self, games: int, head_start: int = MOVES_IN_A_GAME) -> None:
        """To so many games, each hurried through some of `head_start` moves."""

        async def add(number: int) -> None:
            first = await self._sign_up(f"{number + 1}a", self._addresses[0])
            second = await self._sign_up(f"{number + 1}b", self._addresses[-1])
            game = Game(self.shared, first, second)
            await game.begin()
            await _hurry(game, 1 + int(number * _GOLDEN_RATIO % 1 * head_start))
            self.games.append(game)

        await _few_at_a_time(add, range(len(self.games), games))

    async def hurry(self, moves: int) -> None:
        await _few_at_a_time(lambda game: _hurry(game, moves), self.games)

    async def leave(self, *, tidy: bool) -> None:
        await asyncio.gather(*self._sign_ups, return_exceptions=True)
        left = {guest for guest in self._guests if guest.connection.token}

        async def delete(guest: Guest) -> None:
            await Account(guest.connection).delete(guest.name)
            left.remove(guest)

        try:
            await _few_at_a_time(delete, list(left) if tidy else [])
        except ClientError as error:
            warn(f"{len(left):,} guests named {self._prefix}-… could not be deleted. {error}")
        finally:
            for guest in self._guests:
                await guest.connection.channel.close()

    async def _sign_up(self, suffix: str, address: str) -> Guest:
        connection = Connection(address, None, _PATIENCE)
        self._guests.append(guest := Guest(f"{self._prefix}-{suffix}", connection))
        request = SignUpRequest(
            name=guest.name,
            is_bot=True,
            request_id=new_request_id(),
            sign_up_code=self._sign_up_code,
        )

        async def sign_up() -> None:
            response = await connection.call(PlayerServiceStub(connection.channel).SignUp, request)
            connection.token = response.token

        # Ctrl-C must not lose a token, without which its guest could not be deleted.
        self._sign_ups.append(task := asyncio.create_task(sign_up()))
        await asyncio.shield(task)
        return guest


@asynccontextmanager
async def open_generator(
    *addresses: str, pace: float, sign_up_code: str = "", tidy: bool = False
) -> AsyncIterator[LoadGenerator]:
    """An empty generator. Given two addresses, each game has a seat at each.

    A refusal that will not pass, in any of its games, is raised from here.
    """
    shared = SharedState(pace, tasks := asyncio.TaskGroup())
    generator = LoadGenerator(addresses, shared, sign_up_code)
    try:
        async with tasks:
            yield generator
            shared.close()
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
    finally:
        await generator.leave(tidy=tidy)


async def _hurry(game: Game, moves: int) -> None:
    try:
        await asyncio.wait_for(game.hurry(moves), _HURRY_SECONDS)
    except TimeoutError:
        raise Mistake(
            f"The server did not take {moves} moves of one game in {_HURRY_SECONDS} seconds. "
            "See its log, or try fewer --games."
        ) from None


async def _few_at_a_time(work: Callable[[T], Awaitable[None]], items: Iterable[T]) -> None:
    waiting = iter(items)

    async def take_turns() -> None:
        for item in waiting:
            await work(item)

    try:
        async with asyncio.TaskGroup() as workers:
            for _ in range(_AT_ONCE):
                workers.create_task(take_turns())
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from None
