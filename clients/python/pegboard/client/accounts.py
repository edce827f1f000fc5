"""Looking after your own account and, as the operator, everybody's."""

from collections.abc import AsyncIterator
from contextlib import aclosing

from pegboard.client.connection import Connection
from pegboard.v1 import account_service_pb2 as own
from pegboard.v1 import operator_service_pb2 as ops
from pegboard.v1.account_service_pb2_grpc import AccountServiceStub
from pegboard.v1.match_pb2 import Match
from pegboard.v1.operator_service_pb2_grpc import OperatorServiceStub
from pegboard.v1.player_pb2 import Player


class Account:
    """`Client.account`."""

    def __init__(self, connection: Connection) -> None:
        self._call = connection.call
        self._stub = AccountServiceStub(connection.channel)

    async def rename(self, name: str) -> Player:
        """Your games and rating stay yours. Refused if the operator or a roster named you."""
        request = own.RenameAccountRequest(name=name)
        return (await self._call(self._stub.RenameAccount, request)).player

    async def device_code(self) -> str:
        """`Client.sign_in` takes it on another device: once, within ten minutes."""
        return (await self._call(self._stub.CreateDeviceCode, own.CreateDeviceCodeRequest())).code

    async def tokens(self) -> list[own.Token]:
        """The newest first."""
        return list((await self._call(self._stub.ListTokens, own.ListTokensRequest())).tokens)

    async def revoke(self, token_id: str) -> None:
        await self._call(self._stub.RevokeToken, own.RevokeTokenRequest(token_id=token_id))

    async def revoke_others(self) -> None:
        await self._call(self._stub.RevokeToken, own.RevokeTokenRequest(all_others=True))

    async def delete(self, name: str) -> None:
        """`name` is your own, to show that you mean it."""
        await self._call(self._stub.DeleteAccount, own.DeleteAccountRequest(name=name))


class Operator:
    """`Client.operator`. Sign in first, with the code from `pegboard-server operator`."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._call = connection.call
        self._stub = OperatorServiceStub(connection.channel)

    async def players(self, name: str = "") -> AsyncIterator[ops.Account]:
        """The newest first, or only the one with that name."""
        request = ops.ListPlayersRequest(name=name)
        async for page in self._connection.pages(self._stub.ListPlayers, request):
            for account in page.accounts:
                yield account

    async def ban(self, player_id: str, *, banned: bool = True) -> ops.Account:
        request = ops.BanPlayerRequest(player_id=player_id, banned=banned)
        return (await self._call(self._stub.BanPlayer, request)).account

    async def rename(self, player_id: str, name: str) -> ops.Account:
        request = ops.RenamePlayerRequest(player_id=player_id, name=name)
        return (await self._call(self._stub.RenamePlayer, request)).account

    async def call_off(self, match_id: str) -> Match:
        request = ops.CallOffMatchRequest(match_id=match_id)
        return (await self._call(self._stub.CallOffMatch, request)).match

    async def backups(self) -> ops.ListBackupsResponse:
        """The server's daily backups, the newest first."""
        return await self._call(self._stub.ListBackups, ops.ListBackupsRequest())

    async def download_backup(self, day: str = "") -> AsyncIterator[bytes]:
        """The pieces of that day's backup, or of a fresh one. If it fails, start again."""
        request = ops.DownloadBackupRequest(day=day)
        stream = self._stub.DownloadBackup(request, metadata=self._connection.headers)
        async with aclosing(self._connection.responses(stream)) as pieces:
            async for piece in pieces:
                yield piece.data
