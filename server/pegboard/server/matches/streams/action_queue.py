"""The actions that come in on one stream.

Each match's actions are taken in order. Different matches go side by side, so that they share
their trips to the store.
"""

import asyncio
from collections import deque
from collections.abc import AsyncIterator

from pegboard.codec import decode_action
from pegboard.engine import Action
from pegboard.server.common import metrics
from pegboard.server.common.background import Background
from pegboard.server.common.errors import Refusal, bad_request, refusal_for
from pegboard.server.matches.streams.player_feed import PlayerFeed
from pegboard.v1.play_service_pb2 import ActRequest, PlayRequest

_MOST_QUEUED = 1000
"""How many actions may be waiting for the store before no more are read."""

Requests = AsyncIterator[PlayRequest | Refusal]


class ActionQueue:
    def __init__(self, feed: PlayerFeed, background: Background) -> None:
        """Each action's answer goes out on the feed."""
        self._feed = feed
        self._background = background
        self._loop = asyncio.get_running_loop()
        self._queued: dict[str, deque[ActRequest]] = {}
        self._count = 0
        self._has_room = asyncio.Event()
        # Waking an idle task costs a quarter of what starting one does, so workers are kept: at
        # most one for each match that the stream follows.
        self._idle: list[asyncio.Future[str | None]] = []
        self._is_reading = True

    async def read(self, request: PlayRequest | Refusal | None, rest: Requests) -> None:
        """Actions that are queued when this ends, or is cancelled, are still carried out."""
        try:
            while request is not None:
                if isinstance(request, Refusal):
                    self._feed.refuse("", "", request)
                else:
                    for action in request.actions:
                        if self._count == _MOST_QUEUED:
                            self._has_room.clear()
                            await self._has_room.wait()
                        self._add(action)
                request = await anext(rest, None)
        finally:
            self._is_reading = False
            for idle in self._idle:
                if not idle.done():  # it is, if the server is stopping
                    idle.set_result(None)

    def _add(self, action: ActRequest) -> None:
        self._count += 1
        if (match_id := action.match_id) in self._queued:
            self._queued[match_id].append(action)
            return
        self._queued[match_id] = deque([action])
        if self._idle:
            self._idle.pop().set_result(match_id)
        else:
            self._background.start_for_call(self._work(match_id))

    async def _work(self, match_id: str | None) -> None:
        while match_id is not None:
            actions = self._queued[match_id]
            while actions:
                await self._act(actions.popleft())
                if self._count == _MOST_QUEUED:
                    self._has_room.set()
                self._count -= 1
            del self._queued[match_id]
            if not self._is_reading or len(self._idle) >= self._feed.match_count:
                return
            self._idle.append(more := self._loop.create_future())
            match_id = await more

    async def _act(self, request: ActRequest) -> None:
        feed, match_id, prompt_id = self._feed, request.match_id, request.prompt_id
        try:
            log = feed.log_of(match_id) or await feed.log_to_act_in(match_id)
            event_number = await log.act(feed.player, prompt_id, action_in(request))
        except Exception as error:
            refusal = refusal_for(error, match=match_id, player=feed.player.id)
            metrics.ACTIONS_REFUSED.labels(refusal.reason.name).inc()
            feed.refuse(match_id, prompt_id, refusal)
        else:
            feed.accept(match_id, prompt_id, event_number)


def action_in(request: ActRequest) -> Action:
    if action := decode_action(request.action):
        return action
    raise bad_request("action", "The action is missing, or of a kind not known here.")
