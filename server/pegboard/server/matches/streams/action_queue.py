"""The actions that come in on one stream.

Each match's are taken in order. Matches go side by side, to share their trips to the store.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator, Awaitable, Callable

from pegboard.server.common.background import Background
from pegboard.server.common.errors import Refusal
from pegboard.server.matches.streams.feed import Feed
from pegboard.v1.play_service_pb2 import ActRequest, PlayRequest

_MOST_IN_HAND = 1000
"""How many actions may be waiting for the store before no more are read."""

Requests = AsyncIterator[PlayRequest | Refusal]


class ActionQueue:
    def __init__(
        self, take: Callable[[ActRequest], Awaitable[None]], feed: Feed, background: Background
    ) -> None:
        """`take` answers one action, and raises nothing."""
        self._take = take
        self._feed = feed
        self._background = background
        self._loop = asyncio.get_running_loop()
        self._in_hand: dict[str, deque[ActRequest]] = {}
        self._count = 0
        self._has_room = asyncio.Event()
        # Waking a task that is idle costs a quarter of what starting one does. There is at most
        # one for each match that the stream follows.
        self._idle: list[asyncio.Future[str | None]] = []
        self._is_reading = True

    async def read(self, request: PlayRequest | Refusal | None, rest: Requests) -> None:
        """Actions that are in hand when this ends, or is cancelled, are still seen through."""
        try:
            while request is not None:
                if isinstance(request, Refusal):
                    self._feed.refuse("", "", request)
                else:
                    for action in request.actions:
                        if self._count == _MOST_IN_HAND:
                            self._has_room.clear()
                            await self._has_room.wait()
                        self._hand_on(action)
                request = await anext(rest, None)
        finally:
            self._is_reading = False
            for idle in self._idle:
                if not idle.done():  # it is, if the server is stopping
                    idle.set_result(None)

    def _hand_on(self, action: ActRequest) -> None:
        self._count += 1
        if (match_id := action.match_id) in self._in_hand:
            self._in_hand[match_id].append(action)
            return
        self._in_hand[match_id] = deque([action])
        if self._idle:
            self._idle.pop().set_result(match_id)
        else:
            self._background.start(self._work(match_id))

    async def _work(self, match_id: str | None) -> None:
        while match_id is not None:
            actions = self._in_hand[match_id]
            while actions:
                await self._take(actions.popleft())
                if self._count == _MOST_IN_HAND:
                    self._has_room.set()
                self._count -= 1
            del self._in_hand[match_id]
            if not self._is_reading or len(self._idle) >= self._feed.match_count:
                return
            self._idle.append(more := self._loop.create_future())
            match_id = await more
