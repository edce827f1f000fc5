"""Tokens, which programs keep, and sign-in codes, which people type to get one."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from hashlib import sha256

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.ids import as_printed, new_code, read_code
from pegboard.server.players.account import Account, log_of
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.log_pb2 import CodeIssued, DeviceCode, Grant, PlayerEntry
from pegboard.server.players.player import Player
from pegboard.server.store import Store, StoreUnavailable, keys, new_entry

_CODE_LENGTH = 10
_RECHECK_SECONDS = 60
_RETRY_SECONDS = 1
_DEVICE_CODE_SECONDS = 600
_MOST_TOKENS = 50


class Credentials:
    def __init__(self, store: Store, now: Now, accounts: Accounts) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts

    async def issue_token(self, player: Player, code: str = "") -> str:
        token = f"peg_{secrets.token_urlsafe(24)}"
        grant, index = Grant(player_id=player.id, code=code), _tokens_of(player.id)
        await self._store.index_put(index, _digest(token), self._now())  # or it cannot be revoked
        await keys.take(self._store, _key("token", token), grant.SerializeToString())
        others = [
            digest for digest, _ in await self._store.index_page(index) if digest != _digest(token)
        ]
        if oldest := others[_MOST_TOKENS - 1 :]:
            await self.revoke(player.id, oldest.__contains__)
        return token

    async def by_token(self, token: str) -> Player:
        return await self._by_digest(_digest(token))

    async def working_tokens(self, player_id: str) -> list[tuple[str, float]]:
        """The hash of each, and when it was issued. The newest is first."""
        working = []
        for digest, issued_at in await self._store.index_page(_tokens_of(player_id)):
            with suppress(Refusal):
                await self._by_digest(digest)
                working.append((digest, issued_at))
        return working

    async def revoke(self, player_id: str, chosen: Callable[[str], bool]) -> None:
        """Each of the player's tokens whose hash is chosen."""
        for digest, _ in await self._store.index_page(_tokens_of(player_id)):
            if chosen(digest):
                await self._store.delete(f"token/{digest}")
                await self._store.index_put(_tokens_of(player_id), digest, None)
        await self.recheck_streams(player_id)

    async def erase(self, account: Account) -> None:
        await self.revoke(account.player.id, lambda _: True)
        for issued in account.codes.values():
            await self._store.delete(_key("sign-in", issued.code))

    async def recheck_streams(self, player_id: str) -> None:
        for score in (1, None):
            await self._store.index_put(_alarm(player_id), "now", score)

    async def until_signed_out(self, caller: Player) -> Refusal:
        """Waits for the caller's token to stop working."""
        changed = asyncio.Event()
        unfollow = self._store.follow(_alarm(caller.id), changed.set)
        try:
            while True:
                changed.clear()
                try:
                    await self._by_digest(caller.token_digest)
                except StoreUnavailable:
                    await asyncio.sleep(_RETRY_SECONDS)
                    continue
                with suppress(TimeoutError):  # wake-ups can be lost
                    async with asyncio.timeout(_RECHECK_SECONDS):
                        await changed.wait()
        except Refusal as refusal:
            return refusal
        finally:
            unfollow()

    async def sign_in(self, typed_code: str) -> tuple[Player, str]:
        """The code's player, and a token for them."""
        code = read_code(typed_code)
        device = DeviceCode.FromString(await keys.look_up(self._store, _key("device", code)) or b"")
        if (
            device.expires_ms > self._now() * 1000
            and (grant := await self._grant(device.token_digest)).player_id
        ):
            asker = await self._by_digest(device.token_digest)
            return asker, await self.issue_token(asker, grant.code)

        player_id = await keys.look_up(self._store, _key("sign-in", code))
        account = await self._accounts.read(player_id.decode()) if player_id else None
        player = account.signed_in_by(code) if account else None
        if account and player and account.is_banned:
            raise _banned()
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
            if old and (not replace_for or replace_for in account.code_requests):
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
                    await self.recheck_streams(player_id)
                    await self._store.delete(_key("sign-in", old.code))
                return as_printed(code)
        raise Refusal(Reason.PLAYER_NOT_FOUND, "A house bot has no code.", player=player_id)

    async def device_code(self, caller: Player) -> tuple[str, float]:
        """A code for the caller's other device, and when it expires."""
        expires_at = self._now() + _DEVICE_CODE_SECONDS
        device = DeviceCode(token_digest=caller.token_digest, expires_ms=round(expires_at * 1000))
        code = new_code(_CODE_LENGTH)
        await keys.take(self._store, _key("device", code), device.SerializeToString(), expires_at)
        return as_printed(code), expires_at

    async def expire_device_code(self, digest: str) -> None:
        await self._store.delete(f"device/{digest}")

    async def _by_digest(self, digest: str) -> Player:
        grant = await self._grant(digest)
        account = await self._accounts.read(grant.player_id)
        if account is None:
            raise Refusal(
                Reason.TOKEN_UNKNOWN,
                "This server did not issue that token, or it has been revoked. Sign up to get one.",
            )
        if account.is_banned:
            raise _banned()
        if player := (account.signed_in_by(grant.code) if grant.code else account.player):
            return player._replace(token_digest=digest)
        raise Refusal(
            Reason.TOKEN_UNKNOWN,
            "Your sign-in code has been replaced. Sign in with the new one.",
            replaced="true",
        )

    async def _grant(self, digest: str) -> Grant:
        return Grant.FromString(await keys.look_up(self._store, f"token/{digest}") or b"")


def token_id(digest: str) -> str:
    return digest[:8]


def _banned() -> Refusal:
    return Refusal(Reason.BANNED, "The server's operator has banned you.")


def _tokens_of(player_id: str) -> str:
    return f"tokens/{player_id}"


def _alarm(player_id: str) -> str:
    """An index that is only there to be followed: changing it wakes every server."""
    return f"sign-out/{player_id}"


def _key(kind: str, secret: str) -> str:
    return f"{kind}/{_digest(secret)}"


def _digest(secret: str) -> str:
    return sha256(secret.encode(errors="replace")).hexdigest()
