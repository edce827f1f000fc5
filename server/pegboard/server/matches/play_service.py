"""The RPCs of play_service.proto."""

from collections.abc import AsyncIterator

from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Refusal
from pegboard.server.common.rpc import entrant, spectator
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.matches.streams.action_queue import ActionQueue, Requests, action_in
from pegboard.server.matches.streams.feed import Feed, seen_at
from pegboard.server.matches.streams.player_feed import PlayerFeed
from pegboard.server.matches.streams.updates import read_to_show
from pegboard.server.players.player import Player
from pegboard.server.store import Store
from pegboard.v1 import play_service_pb2 as pb


class PlayService:
    descriptor = pb.DESCRIPTOR.services_by_name["PlayService"]

    def __init__(self, store: Store, now: Now, background: Background, matches: MatchLogs) -> None:
        self._store = store
        self._now = now
        self._background = background
        self._matches = matches

    @entrant
    async def play(self, caller: Player, requests: Requests) -> AsyncIterator[bytes]:
        first = await anext(requests, pb.PlayRequest())
        with self._feed_for(caller) as feed:
            await feed.open(() if isinstance(first, Refusal) else first.resume)
            reader = self._background.start_for_call(
                ActionQueue(feed, self._background).read(first, requests)
            )
            try:
                while True:
                    yield await feed.news()
            finally:
                reader.cancel()

    @entrant
    async def watch(self, caller: Player, request: pb.WatchRequest) -> AsyncIterator[bytes]:
        with self._feed_for(caller) as feed:
            await feed.open(request.resume)
            while True:
                yield await feed.news()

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
                yield await feed.news()

    def _feed_for(self, player: Player) -> PlayerFeed:
        return PlayerFeed(player, self._store, self._now, self._background, self._matches)
