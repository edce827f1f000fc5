"""Signing the operator in. Whoever can open the store is the operator."""

import secrets
import time

from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.store import open_store


async def operator_code(store_address: str, *, replace: bool) -> str:
    # A mistyped path must not become a new store, with a code that no server knows.
    await (await open_store(store_address, to_read=True)).close()
    store = await open_store(store_address)
    try:
        accounts = Accounts(store, time.time)
        operator = await accounts.operator()
        credentials = Credentials(store, time.time, accounts)
        return await credentials.code(operator.id, replace_for=secrets.token_hex() * replace)
    finally:
        await store.close()
