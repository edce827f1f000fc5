"""A player's stream: all of their matches, through any number of lost connections."""

from __future__ import annotations

import asyncio
import math
from collections import deque
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Self

from pegboard.client.connection import Connection, Retries, write_all
from pegboard.client.errors import ClientError, from_message, no_server
from pegboard.client.fairness import DealChecker, Pledges
from pegboard.client.outbox import Outbox
from pegboard.client.update import MatchUpdate
from pegboard.codec import encode_action
from pegboard.engine import Action, Decline, Ready, ResignGame, ResignMatch, UnfairDeal
from pegboard.engine.match import MOST_RANDOMNESS
from pegboard.v1 import play_service_pb2 as pb
from pegboard.v1.news_pb2 import News
from pegboard.v1.play_service_pb2_grpc import PlayServiceStub

_ENDED_REMEMBERED = 1000


@dataclass(slots=True)
class _Followed:
    checker: DealChecker
    resume_point: str = ""
    answered: dict[str, float] = field(default_factory=dict)
    """Prompts that we have answered, and the last arrival that may still repeat each."""
    prompt_id: str = ""
    """In the latest update."""
    in_doubt: pb.ActRequest | None = None
    """An accepted answer that no update has shown. A failover may have lost it."""


class Session:
    """Get one from `Client.play`, enter it with `async with`, and read it with `async for`.

    Reading raises `UnfairDeal` after the update that shows one, and `ServerError` for a match
    that cannot be followed; after either you may read on. Any other error has ended the session.
    Leaving the session raises an `UnfairDeal` that has not been read.
    """

    def __init__(
        self,
        connection: Connection,
        resume: Iterable[str],
        pledges: Pledges,
        on_connection: Callable[[bool], object] | None,
        on_news: Callable[[News], object] | None,
    ) -> None:
        self._connection = connection
        self._pledges = pledges
        self._on_connection = on_connection
        self._on_news = on_news
        self._matches: dict[str, _Followed] = {}
        self._ended: deque[str] = deque(maxlen=_ENDED_REMEMBERED)
        self._outbox = Outbox()
        self._inbox: asyncio.Queue[tuple[int, MatchUpdate] | Exception | None] = asyncio.Queue()
        self._arrivals = 0
        self._is_connected = False
        self._opened = asyncio.Event()
        self._pump: asyncio.Task[None] | None = None
        self._failure: Exception | None = None
        for match_id in resume:
            self._expect(match_id)

    async def __aenter__(self) -> Self:
        self._pump = asyncio.create_task(self._stay_connected())
        try:
            await self._opened.wait()
            if self._failure:
                raise self._failure
        except BaseException as error:
            await self.__aexit__(type(error))
            raise
        return self

    async def __aexit__(self, raising: type[BaseException] | None = None, *_: object) -> None:
        assert self._pump
        self._pump.cancel()
        await asyncio.wait([self._pump])
        unread = [self._inbox.get_nowait() for _ in range(self._inbox.qsize())]
        self._inbox.put_nowait(None)
        # Most readers stop at a match's last update, which is just before the verdict on it.
        for item in unread:
            if isinstance(item, UnfairDeal) and not raising:
                raise item

    def __aiter__(self) -> Self:
        return self

    async def __anext__(self) -> MatchUpdate:
        if self._pump is None:
            raise RuntimeError("Enter the session first: async with client.play() as session")
        item = await self._inbox.get()
        if item is None:
            self._inbox.put_nowait(None)
            raise self._failure or StopAsyncIteration
        if isinstance(item, Exception):
            raise item
        arrival, update = item
        if update.prompt and not self._is_open(update.match_id, update.prompt.id, arrival):
            update.message.ClearField("prompt")
            return MatchUpdate(update.message, replace(update.engine, prompt=None))
        return update

    def act(self, update: MatchUpdate, action: Action) -> asyncio.Future[int]:
        """Answer the update's prompt, or decline or resign its match.

        The action goes whether or not you await the result, which is the number of the first event
        that it caused, or a `ServerError`. `Ready()` gets fresh randomness.
        """
        if self._pump is None or self._pump.done():
            raise self._failure or RuntimeError("The session is not open.")
        followed = self._expect(update.match_id) if update.prompt else None
        if isinstance(action, Ready):
            if len(action.randomness) > MOST_RANDOMNESS:
                raise ValueError(f"Randomness is at most {MOST_RANDOMNESS} bytes.")
            if followed:
                action = Ready(followed.checker.offer(update, action.randomness))
        needs_prompt = not isinstance(action, Decline | ResignGame | ResignMatch)
        prompt_id = update.prompt.id if update.prompt and needs_prompt else ""
        request = pb.ActRequest(
            match_id=update.match_id, prompt_id=prompt_id, action=encode_action(action)
        )
        outcome = self._outbox.post(request)
        if update.prompt and followed:
            followed.answered[update.prompt.id] = math.inf
            outcome.add_done_callback(partial(self._answered, followed, update, action, request))
            return _echo(outcome)
        return outcome

    def _expect(self, match_id: str) -> _Followed | None:
        """Resume this match on every new stream, until it ends."""
        if match_id not in self._matches and match_id not in self._ended:
            self._matches[match_id] = _Followed(DealChecker(match_id, self._pledges))
        return self._matches.get(match_id)

    def _is_open(self, match_id: str, prompt_id: str, arrival: int) -> bool:
        followed = self._matches.get(match_id)
        if followed is None:
            return False
        if arrival <= followed.answered.get(prompt_id, 0):
            return False
        # One that arrives after its answer was accepted is open again: a failover lost the answer.
        followed.answered.clear()
        return True

    def _answered(
        self,
        followed: _Followed,
        update: MatchUpdate,
        action: Action,
        request: pb.ActRequest,
        outcome: asyncio.Future[int],
    ) -> None:
        assert update.prompt
        if outcome.cancelled():  # the session has closed
            return
        is_accepted = not outcome.exception()
        if is_accepted:
            followed.answered[update.prompt.id] = self._arrivals
            if request.prompt_id and request.prompt_id == followed.prompt_id:
                followed.in_doubt = request
        else:
            followed.answered.pop(update.prompt.id, None)
        if isinstance(action, Ready) and update.match_id in self._matches:
            try:
                followed.checker.settle_offer(action.randomness, is_accepted=is_accepted)
            except UnfairDeal as fault:
                self._inbox.put_nowait(fault)

    async def _stay_connected(self) -> None:
        retries = Retries(self._connection)
        try:
            while True:
                error: ClientError = no_server(self._connection.address)
                try:
                    await self._read_stream(retries)
                except ClientError as cause:
                    error = cause
                self._set_connected(False)
                await retries.wait(error)
        except Exception as failure:
            self._failure = failure
        finally:
            self._outbox.fail(self._failure)
            self._inbox.put_nowait(None)
            self._opened.set()

    async def _read_stream(self, retries: Retries) -> None:
        connection = self._connection
        stream = PlayServiceStub(connection.channel).Play(metadata=connection.headers)
        writer = asyncio.create_task(write_all(stream, self._requests()))
        try:
            async with aclosing(connection.batches(stream)) as batches:
                async for notices in batches:
                    retries.reset()
                    self._set_connected(True)
                    for notice in notices:
                        self._take(notice)
        finally:
            writer.cancel()

    async def _requests(self) -> AsyncIterator[pb.PlayRequest]:
        self._outbox.start_again()
        yield pb.PlayRequest(
            resume=[
                pb.Resume(match_id=match_id, resume_point=followed.resume_point)
                for match_id, followed in self._matches.items()
            ],
            with_news=self._on_news is not None,
        )
        while True:
            yield pb.PlayRequest(actions=await self._outbox.take())

    def _take(self, notice: pb.Notice) -> None:
        kind = notice.WhichOneof("kind")
        if kind == "update":
            self._take_update(MatchUpdate.of(notice.update))
        elif kind == "answer" and not self._outbox.settle(notice.answer):
            self._take_unasked(notice.answer)
        elif kind == "news" and self._on_news:
            self._on_news(notice.news)
        elif kind == "heartbeat":
            self._repeat_answers_in_doubt()

    def _repeat_answers_in_doubt(self) -> None:
        """If one was lost before our stream's server had read it, no update would ever say so."""
        for followed in self._matches.values():
            if followed.in_doubt:
                outcome = self._outbox.post(followed.in_doubt)
                outcome.cancel()  # it goes all the same, and an update will tell the rest

    def _take_unasked(self, answer: pb.Answer) -> None:
        if answer.HasField("refused"):
            self._matches.pop(answer.match_id, None)
            self._inbox.put_nowait(from_message(answer.refused))

    def _take_update(self, update: MatchUpdate) -> None:
        if update.match_id not in self._matches and not update.result:
            with suppress(ValueError):  # a store that lost its last writes can take back an ending
                self._ended.remove(update.match_id)
        if not (followed := self._expect(update.match_id)):
            return
        followed.resume_point = update.message.resume_point
        followed.prompt_id, followed.in_doubt = update.prompt.id if update.prompt else "", None
        self._arrivals += 1
        self._inbox.put_nowait((self._arrivals, update))
        if update.result:
            del self._matches[update.match_id]
            self._ended.append(update.match_id)
        try:
            followed.checker.see(update)
        except UnfairDeal as fault:
            self._inbox.put_nowait(fault)

    def _set_connected(self, is_connected: bool) -> None:
        if is_connected != self._is_connected:
            self._is_connected = is_connected
            if self._on_connection and self._opened.is_set():
                self._on_connection(is_connected)
            self._opened.set()


def _echo(outcome: asyncio.Future[int]) -> asyncio.Future[int]:
    """For the caller, who may stop waiting. The session must hear the answer all the same."""
    echo: asyncio.Future[int] = outcome.get_loop().create_future()

    def repeat(_: object) -> None:
        if echo.done() or outcome.cancelled():
            echo.cancel()
        elif error := outcome.exception():
            echo.set_exception(error)
            echo.exception()  # the caller need not await it
        else:
            echo.set_result(outcome.result())

    outcome.add_done_callback(repeat)
    return echo
