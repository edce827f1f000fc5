"""The RPCs of play_service.proto."""

import asyncio
from collections import deque
from collections.abc import AsyncIterator

from pegboard.codec import decode_action
from pegboard.server import metrics
from pegboard.server.background import Background, Now
from pegboard.server.doors.rpc import anyone, entrant
from pegboard.server.errors import Refusal, bad_request, refusal_for
from pegboard.server.matches.feed import Feed, refused, seen_at
from pegboard.server.matches.player_feed import PlayerFeeds
from pegboard.server.matches.referee import Referee
from pegboard.server.players.player import Player
from pegboard.v1 import play_service_pb2 as pb

_ACTIONS_IN_HAND = 1000
"""How many of one stream's actions may be waiting for the store before no more are read."""

Requests = AsyncIterator[pb.PlayRequest | Refusal]


class PlayService:
    descriptor = pb.DESCRIPTOR.services_by_name["PlayService"]

    def __init__(
        self, referee: Referee, feeds: PlayerFeeds, background: Background, now: Now
    ) -> None:
        self._referee = referee
        self._feeds = feeds
        self._background = background
        self._now = now

    @entrant
    async def play(self, caller: Player, requests: Requests) -> AsyncIterator[pb.PlayResponse]:
        first = await anext(requests, pb.PlayRequest())
        resume = () if isinstance(first, Refusal) else first.resume
        async with self._feeds.open(caller, resume) as feed:
            reader = self._background.start(self._take_actions(caller, first, requests, feed))
            try:
                while True:
                    yield await feed.fill(pb.PlayResponse())
            finally:
                reader.cancel()

    @entrant
    async def watch(
        self, caller: Player, request: pb.WatchRequest
    ) -> AsyncIterator[pb.WatchResponse]:
        async with self._feeds.open(caller, request.resume) as feed:
            while True:
                yield await feed.fill(pb.WatchResponse())

    @entrant
    async def act(self, caller: Player, request: pb.ActRequest) -> pb.ActResponse:
        action = decode_action(request.action)
        if action is None:
            raise bad_request("action", "The action is missing, or of a kind not known here.")
        table = self._referee.tables.get(request.match_id)
        event_number = await self._referee.act(table, caller, request.prompt_id, action)
        return pb.ActResponse(event_number=event_number)

    @anyone
    async def spectate(
        self, _: Player | None, request: pb.SpectateRequest
    ) -> AsyncIterator[pb.SpectateResponse]:
        table = await self._referee.tables.read(request.match_id)
        seen = seen_at(request.resume_point) if request.HasField("resume_point") else None
        feed = Feed(self._now)
        try:
            feed.show(table, None, seen)
            while not feed.ended:
                yield await feed.fill(pb.SpectateResponse())
        finally:
            feed.close()

    async def _take_actions(
        self, caller: Player, first: pb.PlayRequest | Refusal, requests: Requests, feed: Feed
    ) -> None:
        room = asyncio.Semaphore(_ACTIONS_IN_HAND)
        in_hand: dict[str, deque[pb.ActRequest]] = {}

        async def answer_in_order(match_id: str, actions: deque[pb.ActRequest]) -> None:
            while actions:
                feed.answer(await self._answer(caller, actions.popleft(), feed))
                room.release()
            del in_hand[match_id]

        request: pb.PlayRequest | Refusal | None = first
        while request is not None:
            if isinstance(request, Refusal):
                feed.answer(refused("", "", request))
            else:
                for action in request.actions:
                    await room.acquire()
                    if (match_id := action.match_id) not in in_hand:
                        # Matches go side by side, to share trips to the store.
                        in_hand[match_id] = deque()
                        self._background.start(answer_in_order(match_id, in_hand[match_id]))
                    in_hand[match_id].append(action)
            request = await anext(requests, None)

    async def _answer(self, caller: Player, request: pb.ActRequest, feed: Feed) -> pb.Answer:
        match_id, prompt_id = request.match_id, request.prompt_id
        try:
            if match_id not in feed:  # it may be too new, and its update must come first
                await self._feeds.add_if_live(feed, caller, match_id)
            accepted = await self.act(caller, request)
        except Exception as error:
            refusal = refusal_for(error, match=match_id, player=caller.id)
            metrics.ACTIONS_REFUSED.add(refusal.reason.name)
            return refused(match_id, prompt_id, refusal)
        return pb.Answer(match_id=match_id, prompt_id=prompt_id, accepted=accepted)
