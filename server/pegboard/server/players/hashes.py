"""The hashes that are stored in place of tokens and codes, and the keys that are named by them."""

import asyncio
from hashlib import scrypt, sha256

from pegboard.server.players.kinds import SIGN_IN_CODE
from pegboard.server.players.log_pb2 import CodeIssued, Grant
from pegboard.server.store import Store
from pegboard.server.store.server_id import server_id


def fast_hash(secret: str) -> str:
    """For a secret that is too long to guess, or that lasts only minutes."""
    return sha256(secret.encode(errors="replace")).hexdigest()


async def slow_hash(store: Store, code: str) -> str:
    """For a lasting code. With a fast hash, one graphics card could try every code in a day."""
    salt = (await server_id(store)).encode()
    digest = await asyncio.to_thread(scrypt, code.encode(), salt=salt, n=4096, r=8, p=1, dklen=32)
    return digest.hex()


def sign_in_key(stored: CodeIssued | Grant) -> str:
    """The key that leads from a sign-in code to its player. Without it, the code lets nobody in."""
    return SIGN_IN_CODE.of(stored.code_hash or fast_hash(stored.code))
