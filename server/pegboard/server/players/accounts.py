"""Making and finding players. A player's log holds their account, and their name is a key to it."""

from hashlib import sha256
from itertools import count

import structlog

from pegboard.server.background import Now
from pegboard.server.errors import Reason, Refusal, bad_request, quote
from pegboard.server.ids import derive_id, id_for_request, is_id
from pegboard.server.players.account import Account, log_of
from pegboard.server.players.log_pb2 import PlayerEntry, SignedUp
from pegboard.server.players.names import LONGEST_NAME, name_key, tidy_name
from pegboard.server.players.player import HOUSE, Player
from pegboard.server.store import Store, keys

log = structlog.get_logger()

RETRY_SECONDS = 600
"""How long a sign-up can be repeated. Its request id is worth a token for that long."""

_SHORTEST_REQUEST_ID = 16
_OPERATOR = "Operator"
_RESERVED = {*HOUSE, name_key(_OPERATOR)}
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
        if name_key(name) in _RESERVED or holder not in (None, player_id.encode()):
            raise _taken(name)

        # The account comes before the name, so that a crash never leaves a name that has none.
        account = await self._create(player_id, SignedUp(name=name, is_bot=is_bot))
        if self._now() - account.created_at > RETRY_SECONDS:
            raise _taken(name)
        if not await self._take_name(name, player_id):
            await self._store.delete(log_of(player_id))
            raise _taken(name)
        log.info("signed_up", player=player_id, name=name)
        return account.player

    async def make_member(self, player_id: str, name: str, club: str, *, is_bot: bool) -> Player:
        """A player from a roster. If somebody else has the name, they get a number after it."""
        if account := await self.read(player_id):
            return account.player
        for number in count(1):
            suffix = f" ({number})" if number > 1 else ""
            free = name[: LONGEST_NAME - len(suffix)].rstrip() + suffix
            if name_key(free) not in _RESERVED and await self._take_name(free, player_id):
                break
        return (await self._create(player_id, SignedUp(name=free, is_bot=is_bot, club=club))).player

    async def operator(self) -> Player:
        player_id = derive_id("operator")
        await self._take_name(_OPERATOR, player_id)
        return (await self._create(player_id, SignedUp(name=_OPERATOR, is_operator=True))).player

    async def by_name(self, name: str) -> Player:
        if house_bot := HOUSE.get(name_key(name)):
            return house_bot
        player_id = await keys.look_up(self._store, _name_log(name))
        if player_id and (account := await self.read(player_id.decode())):
            return account.player
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"Nobody here is called {quote(name)}.", player=name)

    async def by_id(self, player_id: str) -> Player:
        if house_bot := _HOUSE_BY_ID.get(player_id):
            return house_bot
        if account := await self.read(player_id):
            return account.player
        raise Refusal(
            Reason.PLAYER_NOT_FOUND, f"No player has the id {quote(player_id)}.", player=player_id
        )

    async def read(self, player_id: str) -> Account | None:
        entries = await self._store.read(log_of(player_id)) if is_id(player_id) else []
        return Account.of(player_id, entries) if entries else None

    async def _create(self, player_id: str, signed_up: SignedUp) -> Account:
        """If the account exists already, it stands as it is."""
        entry = PlayerEntry(time_ms=round(self._now() * 1000), signed_up=signed_up)
        while True:
            await keys.take(self._store, log_of(player_id), entry.SerializeToString())
            if account := await self.read(player_id):
                return account

    async def _take_name(self, name: str, player_id: str) -> bool:
        holder = await keys.take(self._store, _name_log(name), player_id.encode())
        return holder == player_id.encode()


def _name_log(name: str) -> str:
    # Hashed, so that no user's text is ever part of a key.
    return f"name/{sha256(name_key(name).encode()).hexdigest()[:32]}"


def _taken(name: str) -> Refusal:
    return Refusal(
        Reason.NAME_TAKEN, f"The name {quote(name)} is taken. Choose another.", name=name
    )
