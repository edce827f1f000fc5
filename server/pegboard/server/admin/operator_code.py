"""Signing the operator in. Whoever can write to the store is the operator."""

import secrets
import time

from pegboard.server.admin.upgrade import upgrade
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.log_pb2 import DeviceCode, Grant
from pegboard.server.store import open_store


async def operator_code(store_address: str, *, replace: bool) -> str:
    """A lasting code that replaces the old one, or else one that works once and leaves it be."""
    # A mistyped path must not become a new store, with a code that no server knows.
    await (await open_store(store_address, to_read=True)).close()
    # A Redis that can lose data will do, since the code can be made again.
    async with await open_store(store_address, accept_data_loss=True) as store:
        await upgrade(store)
        accounts = Accounts(store, time.time)
        credentials = Credentials(store, time.time, accounts)
        operator_id = (await accounts.operator()).id
        lasting = await credentials.code(operator_id, replace_for=secrets.token_hex() * replace)
        if replace:
            return lasting
        # The device is tied to the lasting code, so that the next new code signs it out too.
        account = await accounts.read(operator_id)
        assert account
        grant = Grant(player_id=operator_id, code_hash=account.codes[""].code_hash)
        return (await credentials.device_code(DeviceCode(grant=grant)))[0]
