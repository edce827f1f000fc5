"""Tokens, which programs keep, and sign-in codes, which people type to get one."""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.ids import (
    as_printed,
    check_secret_request_id,
    could_be_code,
    derive_code,
    derive_id,
    new_code,
    read_code,
)
from pegboard.server.players.account import Account, AccountLog
from pegboard.server.players.accounts import OPERATOR_ID, RETRY_SECONDS, Accounts
from pegboard.server.players.hashes import fast_hash, sign_in_key, slow_hash
from pegboard.server.players.kinds import DEVICE_CODE, SIGN_OUT, TOKEN, TOKENS_OF
from pegboard.server.players.log_pb2 import CodeIssued, DeviceCode, Grant, PlayerEntry
from pegboard.server.players.player import HOUSE_BY_ID, Player
from pegboard.server.store import EMPTY, Entry, Store, StoreUnavailable, keys, new_entry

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

    async def issue_token(self, grant: Grant, token: str = "") -> str:
        token = token or f"peg_{secrets.token_urlsafe(24)}"
        digest, index = fast_hash(token), TOKENS_OF.of(grant.player_id)
        await self._store.index_put(index, digest, self._now())  # or it cannot be revoked
        await keys.take(self._store, TOKEN.of(digest), grant.SerializeToString())
        others = [other for other, _ in await self._store.index_page(index) if other != digest]
        if oldest := others[_MOST_TOKENS - 1 :]:
            await self.revoke(grant.player_id, oldest.__contains__)
        return token

    async def by_token(self, token: str) -> Player:
        digest = fast_hash(token)
        player = await self._holder(await self._grant(digest))
        return player._replace(token_digest=digest, token_secret=fast_hash(f"secret of {token}"))

    async def working_tokens(self, player_id: str) -> list[tuple[str, float]]:
        """The hash of each, and when it was issued. The newest is first."""
        working = []
        for digest, issued_at in await self._store.index_page(TOKENS_OF.of(player_id)):
            with suppress(Refusal):
                await self._holder(await self._grant(digest))
                working.append((digest, issued_at))
        return working

    async def revoke(self, player_id: str, chosen: Callable[[str], bool]) -> None:
        """Each of the player's tokens whose hash is chosen."""
        for digest, _ in await self._store.index_page(TOKENS_OF.of(player_id)):
            if chosen(digest):
                await self._store.delete(TOKEN.of(digest))
                await self._store.index_put(TOKENS_OF.of(player_id), digest, None)
        await self.recheck_streams(player_id)

    async def sign_out(self, caller: Player, chosen: Callable[[str], bool]) -> None:
        """Revoke the chosen tokens, and end the ways in which their devices could get another."""
        if account := await self._accounts.read(caller.id):
            await self._accounts.end_sign_up(account)
            own_code = account.codes.get("")
            if own_code and own_code.code_hash and not chosen(caller.token_digest):
                await self._store.delete(sign_in_key(own_code))
        await self.revoke(caller.id, chosen)

    async def erase(self, account: Account) -> None:
        await self.revoke(account.player.id, lambda _: True)
        for issued in account.codes.values():
            await self._store.delete(sign_in_key(issued))

    async def recheck_streams(self, player_id: str) -> None:
        await self._store.wake_followers(SIGN_OUT.of(player_id))

    async def until_signed_out(self, caller: Player) -> Refusal:
        """Waits for the caller's token to stop working."""
        changed = asyncio.Event()
        unfollow = self._store.follow(SIGN_OUT.of(caller.id), changed.set)
        try:
            while True:
                changed.clear()
                try:
                    await self._holder(await self._grant(caller.token_digest))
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

    async def sign_in(self, typed_code: str, request_id: str = "") -> tuple[Player, str]:
        """The code's player, and a token for them."""
        check_secret_request_id(request_id)
        code = read_code(typed_code)
        if not could_be_code(code, _CODE_LENGTH):
            raise _no_such_code()
        try:
            if entries := await self._store.read(DEVICE_CODE.of(fast_hash(code))):
                token = await self._use_device_code(code, entries, request_id)
                return await self.by_token(token), token
            grant = await self._grant_for_code(code)
            return await self._holder(grant), await self.issue_token(grant)
        except Refusal as refusal:
            raise _no_such_code() if refusal.reason is Reason.TOKEN_UNKNOWN else refusal from None

    async def code(
        self, player_id: str, only_in: str = "", *, replace_for: str = "", secret: str = ""
    ) -> str:
        """The player's code, made if need be. A request id not seen before replaces it.

        Only a code that a director can print again is stored. Any other is derived from the
        caller's `secret` and request id, so that a repeat of the call gives the same one.
        """
        seed = f"{secret or secrets.token_hex()} {player_id} {replace_for}"
        log = AccountLog(player_id, self._store, self._now)
        if player_id in HOUSE_BY_ID or (account := await log.read()).is_deleted:
            raise Refusal(Reason.PLAYER_NOT_FOUND, "That player has no code.", player=player_id)
        issued = CodeIssued(only_in=only_in)
        if account.club or only_in:
            code = issued.code = new_code(_CODE_LENGTH)
            issued.request_id = replace_for
        else:
            code, issued.request_id = derive_code(_CODE_LENGTH, seed), derive_id(seed)
            issued.code_hash = await slow_hash(self._store, code)

        old: CodeIssued | None = None

        def decide(latest: Account, _: float) -> PlayerEntry | None:
            nonlocal old
            old = latest.codes.get(only_in)
            stands = old and (not replace_for or issued.request_id in latest.code_requests)
            return None if stands else PlayerEntry(code_issued=issued)

        if decide(account, 0):
            await keys.take(self._store, sign_in_key(issued), player_id.encode())
            if await log.change(decide) and old:
                await self.recheck_streams(player_id)
                await self._store.delete(sign_in_key(old))
        return as_printed(log.state.codes[only_in].code or code)

    async def device_code(self, source: DeviceCode) -> tuple[str, float]:
        """A code that works once, and when it expires. `source` says what it will grant."""
        code, expires_at = new_code(_CODE_LENGTH), self._now() + _DEVICE_CODE_SECONDS
        source.expires_ms = round(expires_at * 1000)
        await keys.take(
            self._store, DEVICE_CODE.of(fast_hash(code)), source.SerializeToString(), expires_at
        )
        return as_printed(code), expires_at

    async def _use_device_code(self, code: str, entries: list[Entry], request_id: str) -> str:
        """A repeat of the request gets the same token, which is not issued again if revoked."""
        first, key = entries[0], DEVICE_CODE.of(fast_hash(code))
        token = "peg_" + fast_hash(f"{code} {first.id.hex()} {request_id or secrets.token_hex()}")
        digest = fast_hash(token)
        if len(entries) == 1:
            device = DeviceCode.FromString(first.data)
            if device.expires_ms <= self._now() * 1000:
                raise _no_such_code()
            grant = await self._grant(device.token_digest) if device.token_digest else device.grant
            await self._holder(grant)
            # The token is stored first, so that a crash cannot spend the code and give nothing.
            await self.issue_token(grant, token)
            use, repeats_until = new_entry(digest.encode()), self._now() + RETRY_SECONDS
            await self._store.append(key, EMPTY.after(first), use, repeats_until)
            entries = await self._store.read(key)
            if not entries or entries[-1].data != use.data:  # another device was quicker
                await self.revoke(grant.player_id, digest.__eq__)
        if not entries or entries[-1].data != digest.encode():
            raise _no_such_code()
        return token

    async def _grant_for_code(self, code: str) -> Grant:
        grant = Grant(code=code)
        if not (player_id := await keys.look_up(self._store, sign_in_key(grant))):
            grant = Grant(code_hash=await slow_hash(self._store, code))
            player_id = await keys.look_up(self._store, sign_in_key(grant))
        grant.player_id = (player_id or b"").decode()
        return grant

    async def _holder(self, grant: Grant) -> Player:
        account = await self._accounts.read(grant.player_id)
        if account is None:
            raise Refusal(
                Reason.TOKEN_UNKNOWN,
                "This server did not issue that token, or it has been revoked. Sign up or sign in.",
            )
        if account.is_banned:
            raise Refusal(Reason.BANNED, "The server's operator has banned you.")
        if player := account.signed_in_by(grant):
            return player
        if grant.player_id == OPERATOR_ID:
            raise Refusal(
                Reason.TOKEN_UNKNOWN,
                "The operator's code has been replaced. Sign in with the one that "
                "`pegboard-server operator` printed last, or run that again.",
                replaced="operator",
            )
        raise Refusal(
            Reason.TOKEN_UNKNOWN,
            "Your sign-in code has been replaced. Sign in with the new one.",
            replaced="true",
        )

    async def _grant(self, digest: str) -> Grant:
        return Grant.FromString(await keys.look_up(self._store, TOKEN.of(digest)) or b"")


def token_id(digest: str) -> str:
    return digest[:8]


def _no_such_code() -> Refusal:
    # The code is not quoted, because a mistyped code is most of a good one.
    return Refusal(
        Reason.CODE_NOT_FOUND,
        "That sign-in code is wrong, used already or no longer valid. Check it, or get a new one.",
    )
