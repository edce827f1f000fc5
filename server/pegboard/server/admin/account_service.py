"""The RPCs of account_service.proto."""

import structlog

from pegboard.server.admin.account_jobs import AccountJobs
from pegboard.server.common.errors import bad_request
from pegboard.server.common.rpc import signed_in
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials, token_id
from pegboard.server.players.log_pb2 import DeviceCode
from pegboard.server.players.names import name_key
from pegboard.server.players.player import Player
from pegboard.v1 import account_service_pb2 as pb

log = structlog.get_logger()


class AccountService:
    descriptor = pb.DESCRIPTOR.services_by_name["AccountService"]

    def __init__(self, accounts: Accounts, credentials: Credentials, jobs: AccountJobs) -> None:
        self._accounts = accounts
        self._credentials = credentials
        self._jobs = jobs

    @signed_in
    async def rename_account(
        self, caller: Player, request: pb.RenameAccountRequest
    ) -> pb.RenameAccountResponse:
        account = await self._accounts.rename_own(caller.id, request.name)
        log.info("renamed_themselves", player=caller.id, name=account.player.name)
        await self._jobs.after_rename(account, by_operator=False)
        return pb.RenameAccountResponse(player=account.player.message())

    @signed_in
    async def create_device_code(
        self, caller: Player, request: pb.CreateDeviceCodeRequest
    ) -> pb.CreateDeviceCodeResponse:
        source = DeviceCode(token_digest=caller.token_digest)
        code, expires_at = await self._credentials.device_code(source)
        response = pb.CreateDeviceCodeResponse(code=code)
        response.expire_time.FromMilliseconds(round(expires_at * 1000))
        return response

    @signed_in
    async def list_tokens(
        self, caller: Player, request: pb.ListTokensRequest
    ) -> pb.ListTokensResponse:
        response = pb.ListTokensResponse()
        for digest, created_at in await self._credentials.working_tokens(caller.id):
            token = response.tokens.add(
                id=token_id(digest), is_current=digest == caller.token_digest
            )
            token.create_time.FromMilliseconds(round(created_at * 1000))
        return response

    @signed_in
    async def revoke_token(
        self, caller: Player, request: pb.RevokeTokenRequest
    ) -> pb.RevokeTokenResponse:
        if request.all_others:
            await self._credentials.sign_out(caller, lambda digest: digest != caller.token_digest)
        elif request.token_id:
            await self._credentials.sign_out(caller, lambda d: token_id(d) == request.token_id)
        else:
            raise bad_request("which", "Give a token_id, or set all_others.")
        return pb.RevokeTokenResponse()

    @signed_in
    async def delete_account(
        self, caller: Player, request: pb.DeleteAccountRequest
    ) -> pb.DeleteAccountResponse:
        if name_key(request.name) != name_key(caller.name):
            raise bad_request("name", f"To delete your account, give its name: {caller.name}.")
        await self._jobs.start(await self._accounts.delete(caller.id))
        return pb.DeleteAccountResponse()
