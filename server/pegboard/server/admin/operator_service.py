"""The RPCs of operator_service.proto."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import aclosing, suppress

import structlog

from pegboard.server.admin.account_jobs import AccountJobs
from pegboard.server.admin.backup.backups import Backups, pieces_of
from pegboard.server.common.errors import Refusal
from pegboard.server.common.rpc import operator
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.players.account import Account
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.kinds import PLAYERS
from pegboard.server.players.player import Player
from pegboard.server.store import Store
from pegboard.server.store.paging import read_page
from pegboard.v1 import operator_service_pb2 as pb

log = structlog.get_logger()


class OperatorService:
    descriptor = pb.DESCRIPTOR.services_by_name["OperatorService"]

    def __init__(
        self,
        store: Store,
        accounts: Accounts,
        jobs: AccountJobs,
        matches: MatchLogs,
        backups: Backups,
    ) -> None:
        self._backups = backups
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
        await self._jobs.after_rename(account, by_operator=True)
        return pb.RenamePlayerResponse(account=_message(account))

    @operator
    async def call_off_match(
        self, _: Player, request: pb.CallOffMatchRequest
    ) -> pb.CallOffMatchResponse:
        match = await self._matches.read(request.match_id)
        await match.call_off()
        log.info("called_off", match=match.id)
        return pb.CallOffMatchResponse(match=match.state.summary.message)

    @operator
    async def list_backups(self, _: Player, __: pb.ListBackupsRequest) -> pb.ListBackupsResponse:
        backups = [
            pb.DailyBackup(day=str(day), size_bytes=path.stat().st_size)
            for day, path in self._backups.daily().items()
        ]
        return pb.ListBackupsResponse(backups=backups, most_kept=self._backups.most_kept)

    @operator
    async def download_backup(
        self, _: Player, request: pb.DownloadBackupRequest
    ) -> AsyncIterator[pb.DownloadBackupResponse]:
        backups, day = self._backups, request.day
        pieces = pieces_of(backups.find(day)) if day else backups.fresh_pieces()
        log.info("backup_downloaded", day=day or "now")
        yield pb.DownloadBackupResponse(file_name=f"pegboard-{day or backups.today()}.backup")
        async with aclosing(pieces):
            async for piece in pieces:
                yield pb.DownloadBackupResponse(data=piece)


def _message(account: Account) -> pb.Account:
    message = pb.Account(
        player=account.player.message(), banned=account.is_banned, from_roster=bool(account.club)
    )
    message.create_time.FromMilliseconds(round(account.created_at * 1000))
    return message
