"""The RPCs of match_service.proto."""

import asyncio

from pegboard.codec import decode_options
from pegboard.codec.wire import Fields
from pegboard.engine.record import write_record
from pegboard.engine.views import finished_games
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, bad_request, check_length, quote
from pegboard.server.common.ids import id_for_request
from pegboard.server.common.rpc import costs, signed_in, spectator, token_missing
from pegboard.server.matches.kinds import HISTORY_OF, LIVE_OF, PLAYING
from pegboard.server.matches.list_reader import ListReader
from pegboard.server.matches.lobby.invitations import DAY, HOUR, WEEK, Invitations
from pegboard.server.matches.lobby.open_seats import OpenSeats
from pegboard.server.matches.lobby.queues import Queues
from pegboard.server.matches.lobby.quotas import Quotas
from pegboard.server.matches.lobby.rated import rated_options
from pegboard.server.matches.match_log import MatchLog, MatchLogs
from pegboard.server.matches.state.summary import Summary
from pegboard.server.matches.streams.updates import (
    events_since,
    read_to_show,
    record_of,
    update_since,
    write_update,
)
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import HOUSE, Player
from pegboard.server.presence.blocks import Blocks
from pegboard.server.presence.presence import Presence
from pegboard.server.store import EMPTY
from pegboard.v1 import match_pb2
from pegboard.v1 import match_service_pb2 as pb

_GET_MATCH = Fields(pb.GetMatchResponse)
_LONGEST_SEED = 256
_LASTS = {"house_bot": HOUR, "player_name": DAY, "anyone": HOUR, "with_code": WEEK}


class MatchService:
    descriptor = pb.DESCRIPTOR.services_by_name["MatchService"]

    def __init__(
        self,
        now: Now,
        accounts: Accounts,
        matches: MatchLogs,
        invitations: Invitations,
        queues: Queues,
        quotas: Quotas,
        lists: ListReader,
        presence: Presence,
        blocks: Blocks,
    ) -> None:
        self._quotas = quotas
        self._reader = lists
        self._presence = presence
        self._blocks = blocks
        self._open_seats = OpenSeats(lists, presence, blocks)
        self._now = now
        self._accounts = accounts
        self._matches = matches
        self._invitations = invitations
        self._queues = queues

    @signed_in
    async def create_match(
        self, caller: Player, request: pb.CreateMatchRequest
    ) -> pb.CreateMatchResponse:
        kind = request.WhichOneof("opponent")
        if kind is None:
            raise bad_request(
                "opponent", "Say who is to play you: house_bot, player_name, anyone or with_code."
            )
        await self._quotas.check_room(caller, to_invite=True)
        seed = check_length("seed", request.seed, _LONGEST_SEED)
        options, opponent = decode_options(request.options), await self._opponent(request)
        if opponent:
            await self._blocks.check(caller.id, opponent.id)
        if request.rated:
            options = rated_options(options, against_house=bool(opponent and opponent.is_house))
        invitation = self._invitations.draft(
            options,
            caller,
            opponent,
            lasts=_LASTS[kind],
            seed=seed if request.HasField("seed") else None,
            rated=request.rated,
        )
        send = self._invitations.send_with_code if kind == "with_code" else self._invitations.send
        log = await send(id_for_request(request.request_id, "match", caller.id), invitation)
        is_offline = opponent is not None and not await self._presence.is_online(opponent.id)
        return pb.CreateMatchResponse(
            update=self._update(log, caller), opponent_is_offline=is_offline
        )

    @signed_in
    @costs("address_joins_an_hour")
    async def join_match(
        self, caller: Player, request: pb.JoinMatchRequest
    ) -> pb.JoinMatchResponse:
        await self._quotas.check_room(caller, to_invite=False)
        if request.HasField("join_code"):
            log = await self._invitations.join_by_code(request.join_code, caller)
        elif request.HasField("match_id"):
            log = await self._invitations.join(request.match_id, caller)
        else:
            raise bad_request("invitation", "Give a match_id or a join_code.")
        return pb.JoinMatchResponse(update=self._update(log, caller))

    @signed_in
    async def quick_pair(
        self, caller: Player, request: pb.QuickPairRequest
    ) -> pb.QuickPairResponse:
        options = decode_options(request.options)
        options = rated_options(options) if request.rated else options
        await self._quotas.check_room(caller, to_invite=True)
        log = await self._queues.pair(caller, options, request.request_id, rated=request.rated)
        return pb.QuickPairResponse(update=self._update(log, caller))

    @signed_in
    async def rematch(self, caller: Player, request: pb.RematchRequest) -> pb.RematchResponse:
        await self._quotas.check_room(caller, to_invite=False)
        log = await self._invitations.rematch(request.match_id, caller)
        return pb.RematchResponse(update=self._update(log, caller))

    @spectator
    async def get_match(self, caller: Player | None, request: pb.GetMatchRequest) -> bytes:
        seen = EMPTY if request.with_events else None
        log = await read_to_show(self._matches, request.match_id, seen)
        history, seat = log.state, log.state.summary.seat_of(caller)
        update = write_update(history, seat, events_since(history, seen), self._now())
        return _GET_MATCH.update.holding(update)

    @spectator
    async def list_matches(
        self, caller: Player | None, request: pb.ListMatchesRequest
    ) -> pb.ListMatchesResponse:
        if request.list == pb.MATCH_LIST_LOBBY:
            found, next_page_token = await self._open_seats.page(caller, request)
        else:
            found, next_page_token = await self._reader.page(
                await self._index(caller, request), request
            )
        matches = [summary.message for summary in found if _is_listed_for(caller, summary)]
        return pb.ListMatchesResponse(matches=matches, next_page_token=next_page_token)

    @spectator
    @costs("address_analyses_an_hour")
    async def get_records(
        self, _: Player | None, request: pb.GetRecordsRequest
    ) -> pb.GetRecordsResponse:
        log = await self._matches.read(request.match_id)
        history, response = log.state, pb.GetRecordsResponse()
        for game in finished_games(history.events):
            response.records.append(write_record(record_of(history, game)))
            await asyncio.sleep(0)  # a long match must not hold up the others
        return response

    def _update(self, log: MatchLog, caller: Player | None) -> match_pb2.Update:
        history = log.state
        return update_since(history, history.summary.seat_of(caller), None, self._now())

    async def _opponent(self, request: pb.CreateMatchRequest) -> Player | None:
        if request.HasField("player_name"):
            return await self._accounts.opponent_named(request.player_name)
        if not request.HasField("house_bot"):
            return None
        if bot := HOUSE.get(request.house_bot.lower()):
            return bot
        raise Refusal(
            Reason.PLAYER_NOT_FOUND,
            f"No house bot is called {quote(request.house_bot)}. There are {', '.join(HOUSE)}.",
            player=request.house_bot,
        )

    async def _index(self, caller: Player | None, request: pb.ListMatchesRequest) -> str:
        if request.list == pb.MATCH_LIST_WATCHABLE:
            return PLAYING
        if request.list not in (pb.MATCH_LIST_UNFINISHED, pb.MATCH_LIST_HISTORY):
            raise bad_request("list", "Choose a list: the lobby, watchable, unfinished or history.")
        player = await self._accounts.by_id(request.player_id) if request.player_id else caller
        if player is None:
            raise token_missing()
        index_of = LIVE_OF.of if request.list == pb.MATCH_LIST_UNFINISHED else HISTORY_OF.of
        return index_of(player.id)


def _is_listed_for(caller: Player | None, summary: Summary) -> bool:
    """A player's own list of live matches must not lead strangers to a friend's game."""
    if summary.result or not summary.is_unlisted:
        return True
    return caller is not None and (caller.is_operator or summary.seat_of(caller) is not None)
