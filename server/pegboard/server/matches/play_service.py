"""The RPCs of play_service.proto."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress

from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Refusal
from pegboard.server.common.rpc import entrant, spectator
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.matches.news import News
from pegboard.server.matches.streams.action_queue import ActionQueue, Requests, action_in
from pegboard.server.matches.streams.feed import Feed, seen_at
from pegboard.server.matches.streams.player_feed import PlayerFeed
from pegboard.server.matches.streams.updates import read_to_show
from pegboard.server.players.player import Player
from pegboard.server.presence.kinds import NEWS_OF
from pegboard.server.store import Store, StoreUnavailable
from pegboard.v1 import play_service_pb2 as pb

_NEWS_SECONDS = 60


class PlayService:
    descriptor = pb.DESCRIPTOR.services_by_name["PlayService"]

    def __init__(
        self, store: Store, now: Now, background: Background, matches: MatchLogs, news: News
    ) -> None:
        self._news = news
        self._store = store
        self._now = now
        self._background = background
        self._matches = matches

    @entrant
    async def play(self, caller: Player, requests: Requests) -> AsyncIterator[bytes]:
        first = await anext(requests, pb.PlayRequest())
        opening = pb.PlayRequest() if isinstance(first, Refusal) else first
        with self._feed_for(caller, with_news=opening.with_news) as feed:
            await feed.open(opening.resume)
            reader = self._background.start_for_call(
                ActionQueue(feed, self._background).read(first, requests)
            )
            try:
                while True:
                    yield await feed.next_response()
            finally:
                reader.cancel()

    @entrant
    async def watch(self, caller: Player, request: pb.WatchRequest) -> AsyncIterator[bytes]:
        with self._feed_for(caller, with_news=request.with_news) as feed:
            await feed.open(request.resume)
            while True:
                yield await feed.next_response()

    @entrant
    async def act(self, caller: Player, request: pb.ActRequest) -> pb.ActResponse:
        action, log = action_in(request), self._matches.get(request.match_id)
        return pb.ActResponse(event_number=await log.act(caller, request.prompt_id, action))

    @spectator
    async def spectate(self, _: Player | None, request: pb.SpectateRequest) -> AsyncIterator[bytes]:
        seen = seen_at(request.resume_point) if request.HasField("resume_point") else None
        log = await read_to_show(self._matches, request.match_id, seen)
        with Feed(self._now) as feed:
            feed.show(log, None, seen)
            while not feed.ended:
                yield await feed.next_response()

    @contextmanager
    def _feed_for(self, player: Player, *, with_news: bool) -> Iterator[PlayerFeed]:
        with PlayerFeed(player, self._store, self._now, self._background, self._matches) as feed:
            sending_news = self._background.start(self._send_news(feed)) if with_news else None
            try:
                yield feed
            finally:
                if sending_news:
                    sending_news.cancel()

    async def _send_news(self, feed: PlayerFeed) -> None:
        changed, sent = asyncio.Event(), None
        unfollow = self._store.follow(NEWS_OF.of(feed.player.id), changed.set)
        try:
            while True:
                changed.clear()
                with suppress(StoreUnavailable):
                    if (news := await self._news.of(feed.player)) != sent:
                        feed.tell(sent := news)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_NEWS_SECONDS):  # wake-ups can be lost
                        await changed.wait()
        finally:
            unfollow()
