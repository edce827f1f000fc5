"""The RPCs of operator_service.proto."""

import asyncio
from contextlib import suppress

import structlog

from pegboard.server.admin.account_jobs import AccountJobs
from pegboard.server.common.errors import Refusal
from pegboard.server.common.rpc import operator
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.players.account import Account
from pegboard.server.players.accounts import PLAYERS, Accounts
from pegboard.server.players.player import Player
from pegboard.server.store import Store
from pegboard.server.store.paging import read_page
from pegboard.v1 import operator_service_pb2 as pb

log = structlog.get_logger()


class OperatorService:
    descriptor = pb.DESCRIPTOR.services_by_name["OperatorService"]

    def __init__(
        self, store: Store, accounts: Accounts, jobs: AccountJobs, matches: MatchLogs
    ) -> None:
        self._store = store
        self._accounts = accounts
        self._jobs = jobs
        self._matches = matches

    @operator
    async def list_players(
        self, _: Player, request: pb.ListPlayersRequest
    ) -> pb.ListPlayersResponse:
        ids, next_token = [], ""
        if request.name:
            with suppress(Refusal):
                ids = [(await self._accounts.by_name(request.name)).id]
        else:
            rows, next_token = await read_page(self._store, PLAYERS, request)
            ids = [player_id for player_id, _ in rows]
        accounts = filter(None, await asyncio.gather(*map(self._accounts.read, ids)))
        return pb.ListPlayersResponse(accounts=map(_message, accounts), next_page_token=next_token)

    @operator
    async def ban_player(self, _: Player, request: pb.BanPlayerRequest) -> pb.BanPlayerResponse:
        account = await self._accounts.ban(request.player_id, banned=request.banned)
        log.info("banned" if request.banned else "ban_lifted", player=account.player.id)
        await self._jobs.start(account)
        return pb.BanPlayerResponse(account=_message(account))

    @operator
    async def rename_player(
        self, _: Player, request: pb.RenamePlayerRequest
    ) -> pb.RenamePlayerResponse:
        account = await self._accounts.rename(request.player_id, request.name)
        log.info("renamed", player=account.player.id, name=account.player.name)
        await self._jobs.start(account)
        return pb.RenamePlayerResponse(account=_message(account))

    @operator
    async def call_off_match(
        self, _: Player, request: pb.CallOffMatchRequest
    ) -> pb.CallOffMatchResponse:
        match = await self._matches.read(request.match_id)
        await match.call_off()
        log.info("called_off", match=match.id)
        return pb.CallOffMatchResponse(match=match.state.summary.message)


def _message(account: Account) -> pb.Account:
    message = pb.Account(
        player=account.player.message(), banned=account.is_banned, from_roster=bool(account.club)
    )
    message.create_time.FromMilliseconds(round(account.created_at * 1000))
    return message
