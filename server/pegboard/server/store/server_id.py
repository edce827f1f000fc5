"""What a server is known by, on either port, in every process, and after a restore."""

import secrets

from pegboard.server.store import Store, keys

SERVER_ID = "server/id"
"""A store that holds only this key still counts as empty."""


async def server_id(store: Store) -> str:
    """Never cached, so that it goes when the players do."""
    kept = await keys.look_up(store, SERVER_ID)
    return (kept or await keys.take(store, SERVER_ID, secrets.token_hex(8).encode())).decode()
