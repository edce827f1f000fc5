"""The RPCs of social_service.proto."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import suppress

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, bad_request, check_length
from pegboard.server.common.ids import LONGEST_REQUEST_ID
from pegboard.server.common.rpc import entrant, signed_in, spectator
from pegboard.server.matches.kinds import LOBBY
from pegboard.server.matches.list_reader import ListReader
from pegboard.server.matches.lobby.open_seats import OpenSeats
from pegboard.server.matches.news import News
from pegboard.server.matches.streams.feed import HEARTBEAT_SECONDS
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import LONGEST_NAME
from pegboard.server.players.player import Player
from pegboard.server.presence.blocks import Blocks
from pegboard.server.presence.inboxes import TALK, Inboxes
from pegboard.server.presence.presence import Presence
from pegboard.server.social import talk
from pegboard.server.social.search import Search
from pegboard.server.store import Store
from pegboard.v1 import social_service_pb2 as pb
from pegboard.v1.match_service_pb2 import ListMatchesRequest
from pegboard.v1.play_service_pb2 import Heartbeat

_LEAST_PAUSE = 1


class SocialService:
    descriptor = pb.DESCRIPTOR.services_by_name["SocialService"]

    def __init__(
        self,
        store: Store,
        now: Now,
        accounts: Accounts,
        presence: Presence,
        blocks: Blocks,
        inboxes: Inboxes,
        lists: ListReader,
        news: News,
    ) -> None:
        self._store, self._now = store, now
        self._accounts = accounts
        self._presence = presence
        self._lists = lists
        self._news = news
        self._blocks, self._inboxes = blocks, inboxes
        self._seats = OpenSeats(lists, presence, blocks)
        self._search = Search(store, accounts, presence)

    @spectator
    async def find_players(
        self, _: Player | None, request: pb.FindPlayersRequest
    ) -> pb.FindPlayersResponse:
        query = check_length("query", request.query, LONGEST_NAME)
        return await self._search.find(query, bots_only=request.bots_only)

    @spectator
    async def get_presence(
        self, _: Player | None, request: pb.GetPresenceRequest
    ) -> pb.GetPresenceResponse:
        player = await self._accounts.by_id(request.player_id)
        is_online = await self._presence.is_online(player.id)
        return pb.GetPresenceResponse(
            presence=pb.Presence(player=player.message(), online=is_online)
        )

    @spectator
    async def watch_lobby(
        self, caller: Player | None, _: pb.WatchLobbyRequest
    ) -> AsyncIterator[pb.WatchLobbyResponse]:
        changed, sent = asyncio.Event(), None
        unfollow = self._store.follow(LOBBY, changed.set)
        try:
            while True:
                changed.clear()
                found, _token = await self._seats.page(caller, ListMatchesRequest(page_size=100))
                if (lobby := pb.Lobby(matches=[each.message for each in found])) != sent:
                    yield pb.WatchLobbyResponse(lobby=(sent := lobby))
                yield pb.WatchLobbyResponse(heartbeat=Heartbeat(interval_seconds=HEARTBEAT_SECONDS))
                await asyncio.sleep(_LEAST_PAUSE)
                with suppress(TimeoutError):  # nothing wakes it when a seat's host goes offline
                    await asyncio.wait_for(changed.wait(), HEARTBEAT_SECONDS - _LEAST_PAUSE)
        finally:
            unfollow()

    @entrant
    async def get_news(self, caller: Player, _: pb.GetNewsRequest) -> pb.GetNewsResponse:
        return pb.GetNewsResponse(news=await self._news.of(caller))

    @entrant
    async def dismiss_news(
        self, caller: Player, request: pb.DismissNewsRequest
    ) -> pb.DismissNewsResponse:
        await self._inboxes.dismiss(caller.id, request.ids)
        return pb.DismissNewsResponse()

    @entrant
    async def say(self, caller: Player, request: pb.SayRequest) -> pb.SayResponse:
        check_length("request_id", request.request_id, LONGEST_REQUEST_ID)
        summary = await self._lists.summary(request.match_id)
        if (seat := summary.seat_of(caller)) is None:
            raise _no_seat()
        # An invitation must not be a way to write to a stranger.
        if not (summary.has_started and (other := summary.players[seat.other])):
            raise Refusal(Reason.WRONG_ACTION, "You can talk once the match has started.")
        await self._blocks.check(caller.id, other.id)
        log = talk.TalkLog(summary.id, self._store, self._now)
        await log.change(lambda said, now: talk.say(said, now, seat, request))
        if await self._accounts.read(other.id):
            await self._inboxes.add(other.id, TALK, summary.id)
        return pb.SayResponse()

    @entrant
    async def get_talk(self, caller: Player, request: pb.GetTalkRequest) -> pb.GetTalkResponse:
        summary = await self._lists.summary(request.match_id)
        if summary.seat_of(caller) is None and not caller.is_operator:
            raise _no_seat()
        said = await talk.TalkLog(summary.id, self._store, self._now).read()
        return pb.GetTalkResponse(remarks=map(talk.remark_message, said))

    @signed_in
    async def block(self, caller: Player, request: pb.BlockRequest) -> pb.BlockResponse:
        other_id = check_length("player_id", request.player_id, LONGEST_NAME)
        if request.blocked and (
            (await self._accounts.by_id(other_id)).is_house or other_id == caller.id
        ):
            raise bad_request("player_id", "You cannot block yourself or a house bot.")
        await self._blocks.set(caller.id, other_id, blocked=request.blocked)
        return pb.BlockResponse()

    @signed_in
    async def list_blocked(
        self, caller: Player, _: pb.ListBlockedRequest
    ) -> pb.ListBlockedResponse:
        response = pb.ListBlockedResponse()
        for other_id in await self._blocks.of(caller.id):
            if account := await self._accounts.read(other_id):
                response.players.append(account.player.message())
            else:
                await self._blocks.set(caller.id, other_id, blocked=False)
        return response


def _no_seat() -> Refusal:
    return Refusal(Reason.NOT_YOUR_SEAT, "You have no seat in this match.")
