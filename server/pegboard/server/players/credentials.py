"""Tokens, which programs keep, and sign-in codes, which people type to get one."""

import secrets
from hashlib import sha256

from pegboard.server.background import Now
from pegboard.server.errors import Reason, Refusal
from pegboard.server.ids import new_code, read_code
from pegboard.server.players.account import log_of
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.log_pb2 import CodeIssued, Grant, PlayerEntry
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys, new_entry

_CODE_LENGTH = 10


class Credentials:
    def __init__(self, store: Store, now: Now, accounts: Accounts) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts

    async def issue_token(self, player: Player, code: str = "") -> str:
        token = f"peg_{secrets.token_urlsafe(24)}"
        grant = Grant(player_id=player.id, code=code)
        await keys.take(self._store, _key("token", token), grant.SerializeToString())
        return token

    async def by_token(self, token: str) -> Player:
        stored = await keys.look_up(self._store, _key("token", token))
        grant = Grant.FromString(stored or b"")
        account = await self._accounts.read(grant.player_id)
        if account is None:
            raise Refusal(
                Reason.TOKEN_UNKNOWN, "This server did not issue that token. Sign up to get one."
            )
        if player := (account.signed_in_by(grant.code) if grant.code else account.player):
            return player
        raise Refusal(
            Reason.TOKEN_UNKNOWN, "Your sign-in code has been replaced. Sign in with the new one."
        )

    async def sign_in(self, typed_code: str) -> tuple[Player, str]:
        """The code's player, and a token for them."""
        code = read_code(typed_code)
        player_id = await keys.look_up(self._store, _key("sign-in", code))
        account = await self._accounts.read(player_id.decode()) if player_id else None
        player = account.signed_in_by(code) if account else None
        if player is None:
            # It is not repeated back: a mistyped code is most of a good one.
            raise Refusal(
                Reason.CODE_NOT_FOUND,
                "That is nobody's sign-in code. Check it, or ask the director for a new one.",
            )
        return player, await self.issue_token(player, code)

    async def code(self, player_id: str, only_in: str = "", *, replace_for: str = "") -> str:
        """The player's code, made if need be. A request not seen before replaces it."""
        while account := await self._accounts.read(player_id):
            old = account.codes.get(only_in)
            if old and replace_for in ("", old.request_id):
                return as_printed(old.code)
            code = new_code(_CODE_LENGTH)
            holder = await keys.take(self._store, _key("sign-in", code), player_id.encode())
            issued = CodeIssued(code=code, only_in=only_in, request_id=replace_for)
            record = PlayerEntry(time_ms=round(self._now() * 1000), code_issued=issued)
            entry = new_entry(record.SerializeToString())
            if holder == player_id.encode() and await self._store.append(
                log_of(player_id), account.head, entry
            ):
                if old:
                    await self._store.delete(_key("sign-in", old.code))
                return as_printed(code)
        raise Refusal(Reason.PLAYER_NOT_FOUND, "A house bot has no code.", player=player_id)


def as_printed(code: str) -> str:
    return f"{code[: len(code) // 2]}-{code[len(code) // 2 :]}"


def _key(kind: str, secret: str) -> str:
    return f"{kind}/{sha256(secret.encode(errors='replace')).hexdigest()}"
