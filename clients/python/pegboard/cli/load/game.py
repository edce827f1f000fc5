"""Two guests who play one match after another, each on a connection of their own.

They read the raw messages and take any option that a prompt lists. The SDK's session would decode
and check every update, and so cost more than the server that is being measured.
"""

from __future__ import annotations

import asyncio
import random
from collections import Counter, deque
from collections.abc import Coroutine
from contextlib import suppress
from dataclasses import dataclass, field
from time import perf_counter
from typing import Any

import grpc

from pegboard.client.connection import Connection, new_request_id
from pegboard.client.errors import (
    ClientError,
    NoServer,
    ServerError,
    from_call,
    from_message,
    will_pass,
)
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1.action_pb2 import Action, Discard, PlayCard, Prompt, Ready
from pegboard.v1.match_pb2 import Update
from pegboard.v1.match_service_pb2 import CreateMatchRequest
from pegboard.v1.match_service_pb2_grpc import MatchServiceStub
from pegboard.v1.play_service_pb2_grpc import PlayServiceStub

_MOVES = ("discarded", "card_played")
_RETRY_SECONDS = 1
_HEADER_BYTES = 100  # about what gRPC, TLS, TCP, IP and Ethernet add to a message


@dataclass
class Tally:
    """What the guests have seen. Times are in seconds."""

    delays: list[float] = field(default_factory=list)
    """For each move, from its sending to the opponent seeing it."""
    lateness: list[float] = field(default_factory=list)
    """How late this program was for each move, which shows whether it is keeping up."""
    games_ended: int = 0
    refusals: Counter[str] = field(default_factory=Counter)
    connections_lost: int = 0
    bytes_received: int = 0


class SharedState:
    """What all the games share."""

    def __init__(self, pace: float, tasks: asyncio.TaskGroup) -> None:
        self.pace = pace
        self.tally = Tally()
        self.in_play = asyncio.Event()
        """Until it is set, only a game that is being hurried moves."""
        self._tasks = tasks
        self._running: set[asyncio.Task[None]] = set()

    def start(self, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        self._running.add(task := self._tasks.create_task(work))
        task.add_done_callback(self._running.discard)
        return task

    def close(self) -> None:
        for task in self._running:
            task.cancel()

    async def think(self) -> None:
        seconds = self.pace * random.uniform(0.25, 1.75)
        if not self.in_play.is_set():
            await self.in_play.wait()
            seconds *= random.random()  # or they would all set off in step
        due = perf_counter() + seconds
        await asyncio.sleep(seconds)
        self.tally.lateness.append(max(perf_counter() - due, 0))


@dataclass(frozen=True)
class Guest:
    name: str
    connection: Connection


class Game:
    def __init__(self, shared: SharedState, first: Guest, second: Guest) -> None:
        self.shared = shared
        self.seats = _Seat(self, 0, first), _Seat(self, 1, second)
        self.moves_to_hurry = 0
        self._hurried = asyncio.Event()

    async def begin(self) -> None:
        for seat in self.seats:
            self.shared.start(seat.stay())
        await self._invite()

    async def hurry(self, moves: int) -> None:
        """Make so many moves without thinking."""
        self.moves_to_hurry = moves
        self._hurried.clear()
        for seat in self.seats:
            seat.answer()
        await self._hurried.wait()

    def note_move(self) -> None:
        if self.moves_to_hurry:
            self.moves_to_hurry -= 1
            if not self.moves_to_hurry:
                self._hurried.set()

    async def replace_match(self) -> None:
        self.shared.tally.games_ended += 1
        while True:
            try:
                return await self._invite()
            except NoServer:
                await asyncio.sleep(_RETRY_SECONDS)  # its seats have counted the loss

    async def _invite(self) -> None:
        first, second = (seat.guest for seat in self.seats)
        request = CreateMatchRequest(request_id=new_request_id(), player_name=second.name)
        await first.connection.call(MatchServiceStub(first.connection.channel).CreateMatch, request)


class _Seat:
    def __init__(self, game: Game, number: int, guest: Guest) -> None:
        self.guest = guest
        self.unseen: deque[float] = deque()
        """When it sent each move that the opponent has yet to see."""
        self._game, self._shared, self._number = game, game.shared, number
        self._stream: Any = None
        self._has_heard = False
        self._writing = asyncio.Lock()
        self._place = pb.Resume()
        self._prompt = Prompt()
        """The one that is open and unanswered, or an empty one."""
        self._answered = Prompt()
        self._last_move = ""
        self._thinking: asyncio.Task[None] | None = None

    async def stay(self) -> None:
        while True:
            error = await self._listen()
            if not will_pass(error):
                raise error
            if isinstance(error, ServerError) and error.reason != "SHUTTING_DOWN":
                self._shared.tally.refusals[error.reason] += 1
            elif self._has_heard:  # one loss, however many tries it takes to come back
                self._shared.tally.connections_lost += 1
            self._has_heard = False
            self._stop_thinking()
            self._prompt = self._answered = Prompt()  # the new stream asks again, if need be
            await asyncio.sleep(_RETRY_SECONDS * random.uniform(0.5, 1.5))

    def answer(self, pause: float = 0) -> None:
        self._stop_thinking()
        if self._prompt.id:
            self._thinking = self._shared.start(self._move(pause))

    def _stop_thinking(self) -> None:
        if self._thinking:
            self._thinking.cancel()

    async def _listen(self) -> ClientError:
        """Returns why the stream ended."""
        connection = self.guest.connection
        stub = PlayServiceStub(connection.channel)
        self._stream = stream = stub.Play(metadata=connection.headers)
        try:
            await self._write(pb.PlayRequest(resume=[self._place] if self._place.match_id else []))
            while (response := await self._stream.read()) is not grpc.aio.EOF:
                self._has_heard = True
                self._shared.tally.bytes_received += response.ByteSize() + _HEADER_BYTES
                for notice in response.notices:
                    if notice.HasField("update"):
                        self._see(notice.update)
                    elif notice.answer.HasField("refused"):
                        self._try_again(notice.answer)
        except grpc.aio.AioRpcError as error:
            return from_call(error, connection.address)
        finally:
            stream.cancel()
        return NoServer()

    def _see(self, update: Update) -> None:
        theirs = self._game.seats[1 - self._number].unseen
        for event in update.events if theirs else ():
            kind = event.WhichOneof("kind") or ""
            if kind in _MOVES and theirs and getattr(event, kind).seat != self._number:
                self._shared.tally.delays.append(perf_counter() - theirs.popleft())
        if not update.match.HasField("result"):
            self._place.match_id, self._place.resume_point = update.match.id, update.resume_point
            if update.prompt.id not in (self._prompt.id, self._answered.id):
                self._prompt = update.prompt
                self.answer()
        elif update.match.id == self._place.match_id:
            self._place.Clear()
            theirs.clear()  # a match that is called off may leave a move unmade
            self._prompt = Prompt()
            self._stop_thinking()
            if self._number == 0:
                self._shared.start(self._game.replace_match())

    def _try_again(self, answer: pb.Answer) -> None:
        self._shared.tally.refusals[from_message(answer.refused).reason] += 1
        if answer.prompt_id == self._answered.id and not self._prompt.id:
            self._prompt, self._answered = self._answered, Prompt()
            self.answer(_RETRY_SECONDS)

    async def _move(self, pause: float) -> None:
        prompt = self._prompt
        is_move = not prompt.HasField("ready")
        if pause:
            await asyncio.sleep(pause)
        elif is_move and not self._game.moves_to_hurry:
            await self._shared.think()
        self._thinking = None  # to cancel a write would end the stream
        self._prompt, self._answered = Prompt(), prompt
        action = pb.ActRequest(
            match_id=self._place.match_id, prompt_id=prompt.id, action=_any_action(prompt)
        )
        if is_move and prompt.id != self._last_move:  # a repeat is timed from its first sending
            self._last_move = prompt.id
            self.unseen.append(perf_counter())
            self._game.note_move()
        await self._write(pb.PlayRequest(actions=[action]))

    async def _write(self, request: pb.PlayRequest) -> None:
        with suppress(grpc.aio.BaseError, asyncio.InvalidStateError):  # reading says why
            async with self._writing:
                await self._stream.write(request)


def _any_action(prompt: Prompt) -> Action:
    """The server does the counting in these games, so nothing else is ever asked."""
    if prompt.HasField("play"):
        return Action(play=PlayCard(card=random.choice(prompt.play.cards)))
    if prompt.HasField("discard"):
        return Action(discard=Discard(cards=random.sample(list(prompt.discard.cards), 2)))
    return Action(ready=Ready())
