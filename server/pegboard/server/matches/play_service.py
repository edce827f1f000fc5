"""The RPCs of play_service.proto."""

from collections.abc import AsyncIterator, Callable
from functools import partial

from pegboard.codec import decode_action
from pegboard.engine import Action
from pegboard.server.common import metrics
from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Refusal, bad_request, refusal_for
from pegboard.server.common.rpc import entrant, spectator
from pegboard.server.limits import cpu
from pegboard.server.matches.referee import Referee
from pegboard.server.matches.streams.action_queue import ActionQueue, Requests
from pegboard.server.matches.streams.feed import Feed, seen_at
from pegboard.server.matches.streams.player_feed import PlayerFeeds
from pegboard.server.players.player import Player
from pegboard.v1 import play_service_pb2 as pb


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
    async def play(self, caller: Player, requests: Requests) -> AsyncIterator[bytes]:
        first = await anext(requests, pb.PlayRequest())
        resume = () if isinstance(first, Refusal) else first.resume
        async with self._feeds.open(caller, resume) as feed:
            answer = partial(self._answer, caller, feed, cpu.hand_on())
            intake = ActionQueue(answer, feed, self._background)
            reader = self._background.start(intake.read(first, requests))
            try:
                while True:
                    yield await feed.news()
            finally:
                reader.cancel()

    @entrant
    async def watch(self, caller: Player, request: pb.WatchRequest) -> AsyncIterator[bytes]:
        async with self._feeds.open(caller, request.resume) as feed:
            while True:
                yield await feed.news()

    @entrant
    async def act(self, caller: Player, request: pb.ActRequest) -> pb.ActResponse:
        action, table = _action_in(request), self._referee.tables.get(request.match_id)
        event_number = await self._referee.act(table, caller, request.prompt_id, action)
        return pb.ActResponse(event_number=event_number)

    @spectator
    async def spectate(self, _: Player | None, request: pb.SpectateRequest) -> AsyncIterator[bytes]:
        seen = seen_at(request.resume_point) if request.HasField("resume_point") else None
        table = await self._referee.tables.read_to_show(request.match_id, seen)
        feed = Feed(self._now)
        try:
            feed.show(table, None, seen)
            while not feed.ended:
                yield await feed.news()
        finally:
            feed.close()

    async def _answer(
        self, caller: Player, feed: Feed, share_bill: Callable[[], object], request: pb.ActRequest
    ) -> None:
        match_id, prompt_id = request.match_id, request.prompt_id
        try:
            table = feed.table_of(match_id)
            if not table:  # so it may have to be read and replayed
                share_bill()
                if match_id not in feed:  # it may be too new: its update must come first
                    await self._feeds.add_if_live(feed, caller, match_id)
            action, table = _action_in(request), table or self._referee.tables.get(match_id)
            event_number = await self._referee.act(table, caller, prompt_id, action)
        except Exception as error:
            refusal = refusal_for(error, match=match_id, player=caller.id)
            metrics.ACTIONS_REFUSED.add(refusal.reason.name)
            feed.refuse(match_id, prompt_id, refusal)
        else:
            feed.accept(match_id, prompt_id, event_number)


def _action_in(request: pb.ActRequest) -> Action:
    if action := decode_action(request.action):
        return action
    raise bad_request("action", "The action is missing, or of a kind not known here.")
