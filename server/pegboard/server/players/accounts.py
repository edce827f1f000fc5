"""A player's log holds their account. Their name and each of their tokens is a key to its id."""

import secrets
from hashlib import sha256

import structlog

from pegboard.server.background import Now
from pegboard.server.errors import Reason, Refusal, bad_request, quote
from pegboard.server.ids import id_for_request, is_id
from pegboard.server.players.log_pb2 import PlayerEntry, SignedUp
from pegboard.server.players.names import name_key, tidy_name
from pegboard.server.players.player import HOUSE, Player
from pegboard.server.store import Store, keys

log = structlog.get_logger()

RETRY_SECONDS = 600
"""How long a sign-up can be repeated. Its request id is worth a token for that long."""

_SHORTEST_REQUEST_ID = 16
_HOUSE_BY_ID = {player.id: player for player in HOUSE.values()}


class Accounts:
    def __init__(self, store: Store, now: Now) -> None:
        self._store = store
        self._now = now

    async def sign_up(self, typed_name: str, *, is_bot: bool, request_id: str = "") -> Player:
        name = tidy_name(typed_name)
        if 0 < len(request_id) < _SHORTEST_REQUEST_ID:
            raise bad_request(
                "request_id",
                f"A sign-up's request_id is as good as a token, so it needs at least "
                f"{_SHORTEST_REQUEST_ID} random characters.",
            )
        player_id = id_for_request(request_id, "player", name_key(name))
        holder = await keys.look_up(self._store, _name_log(name))
        if name_key(name) in HOUSE or holder not in (None, player_id.encode()):
            raise _taken(name)

        # The account comes before the name, so that a crash never leaves a name that has none.
        entry = PlayerEntry(
            time_ms=round(self._now() * 1000), signed_up=SignedUp(name=name, is_bot=is_bot)
        )
        stored = await keys.take(self._store, _player_log(player_id), entry.SerializeToString())
        first = PlayerEntry.FromString(stored)
        if self._now() - first.time_ms / 1000 > RETRY_SECONDS:
            raise _taken(name)
        if await keys.take(self._store, _name_log(name), player_id.encode()) != player_id.encode():
            await self._store.delete(_player_log(player_id))
            raise _taken(name)
        log.info("signed_up", player=player_id, name=name)
        return Player(player_id, first.signed_up.name, first.signed_up.is_bot)

    async def issue_token(self, player: Player) -> str:
        token = f"peg_{secrets.token_urlsafe(24)}"
        await keys.take(self._store, _token_log(token), player.id.encode())
        return token

    async def by_token(self, token: str) -> Player:
        if player := await self._by_key(_token_log(token)):
            return player
        raise Refusal(
            Reason.TOKEN_UNKNOWN, "This server did not issue that token. Sign up to get one."
        )

    async def by_name(self, name: str) -> Player:
        if player := HOUSE.get(name_key(name)) or await self._by_key(_name_log(name)):
            return player
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"Nobody here is called {quote(name)}.", player=name)

    async def by_id(self, player_id: str) -> Player:
        if player := _HOUSE_BY_ID.get(player_id) or await self._read(player_id):
            return player
        raise Refusal(
            Reason.PLAYER_NOT_FOUND, f"No player has the id {quote(player_id)}.", player=player_id
        )

    async def _by_key(self, key: str) -> Player | None:
        player_id = await keys.look_up(self._store, key)
        return await self._read(player_id.decode()) if player_id else None

    async def _read(self, player_id: str) -> Player | None:
        entries = await self._store.read(_player_log(player_id)) if is_id(player_id) else []
        if not entries:
            return None
        account = PlayerEntry.FromString(entries[0].data).signed_up
        return Player(player_id, account.name, account.is_bot)


def _player_log(player_id: str) -> str:
    return f"player/{player_id}"


def _name_log(name: str) -> str:
    # Hashed, so that no user's text is ever part of a key.
    return f"name/{sha256(name_key(name).encode()).hexdigest()[:32]}"


def _token_log(token: str) -> str:
    return f"token/{sha256(token.encode(errors='replace')).hexdigest()}"


def _taken(name: str) -> Refusal:
    return Refusal(
        Reason.NAME_TAKEN, f"The name {quote(name)} is taken. Choose another.", name=name
    )
