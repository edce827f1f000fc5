"""Making and finding players. A player's log holds their account, and their name is a key to it."""

from collections.abc import Callable
from hashlib import sha256
from hmac import compare_digest

import structlog

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, bad_request, limit_reached, quote
from pegboard.server.common.ids import check_secret_request_id, derive_id, id_for_request, is_id
from pegboard.server.common.policy import Policy, SignUp
from pegboard.server.players.account import Account, AccountLog, no_such_player
from pegboard.server.players.kinds import NAME, NAMES, PLAYER, PLAYERS
from pegboard.server.players.log_pb2 import PlayerEntry, SignedUp
from pegboard.server.players.names import LONGEST_NAME, name_key, name_words, suffixes, tidy_name
from pegboard.server.players.player import HOUSE, HOUSE_BY_ID, Player
from pegboard.server.store import Store, keys

log = structlog.get_logger()

RETRY_SECONDS = 600
"""How long a sign-up can be repeated. Its request id is worth a token for that long."""

_ANYONE_MAY_SIGN_UP = Policy()
_OPERATOR = "Operator"
OPERATOR_ID = derive_id("operator")
_RESERVED = {*HOUSE, name_key(_OPERATOR)}

_Check = Callable[[Account], None]
"""Raises `Refusal` if the account, as it stands, may not have a change."""


class Accounts:
    def __init__(self, store: Store, now: Now, policy: Policy = _ANYONE_MAY_SIGN_UP) -> None:
        self._policy = policy
        self._store = store
        self._now = now

    async def sign_up(
        self, typed_name: str, *, is_bot: bool, request_id: str = "", code: str = ""
    ) -> Player:
        self._check_open(code)
        name = tidy_name(typed_name)
        check_secret_request_id(request_id)
        player_id = id_for_request(request_id, "player", name_key(name))
        holder = await keys.look_up(self._store, name_log(name))
        if name_key(name) in _RESERVED or holder not in (None, player_id.encode()):
            raise _taken(name)

        # The account comes before the name, so that a crash never leaves a name that has none.
        account = await self._create(player_id, SignedUp(name=name, is_bot=is_bot))
        if self._now() - account.created_at > RETRY_SECONDS or account.head.length > 1:
            raise _taken(name)
        if not await self._take_name(name, player_id):
            await self.erase(account)
            raise _taken(name)
        log.info("signed_up", player=player_id, name=name)
        return account.player

    async def end_sign_up(self, account: Account) -> None:
        """From now on, repeating the call that made this account gives no token."""
        is_new = account.head.length == 1 and not account.player.is_operator
        if is_new and self._now() - account.created_at <= RETRY_SECONDS:
            await self.change(account.player.id, PlayerEntry(sign_up_ended=True))

    async def make_member(self, player_id: str, name: str, club: str, *, is_bot: bool) -> Player:
        """A player from a roster. If the name is taken, it gets a number after it."""
        if account := await self.read(player_id):
            return account.player
        self.check_may_make_members(club)
        free = await self._take_a_name_like(name, player_id)
        return (await self._create(player_id, SignedUp(name=free, is_bot=is_bot, club=club))).player

    def check_may_make_members(self, club: str) -> None:
        if self._policy.sign_up is not SignUp.OPEN and club != OPERATOR_ID:
            raise Refusal(
                Reason.SIGN_UP_CLOSED,
                "Sign-up is not open here, so only the operator's tournaments can make players.",
            )

    async def rename_member(self, player: Player, name: str) -> Player:
        """Follow the club's name for them, unless the operator has given them another."""
        account = await self._changeable(player.id)
        if account.is_named_by_operator or name_words(name) == name_words(player.name):
            return player
        free = await self._take_a_name_like(name, player.id)
        return (await self.change(player.id, PlayerEntry(renamed_themselves=free))).player

    async def operator(self) -> Player:
        await self._take_name(_OPERATOR, OPERATOR_ID)
        return (await self._create(OPERATOR_ID, SignedUp(name=_OPERATOR, is_operator=True))).player

    async def rename(self, player_id: str, typed_name: str) -> Account:
        """As the operator, whose word is final."""
        name = tidy_name(typed_name)
        return await self._rename(player_id, name, PlayerEntry(renamed=name))

    async def rename_own(self, player_id: str, typed_name: str) -> Account:
        name = tidy_name(typed_name)
        record = PlayerEntry(renamed_themselves=name)
        return await self._rename(player_id, name, record, self._check_may_rename)

    async def ban(self, player_id: str, *, banned: bool) -> Account:
        if (account := await self._changeable(player_id)).is_banned == banned:
            return account
        return await self.change(player_id, PlayerEntry(banned=banned))

    async def delete(self, player_id: str) -> Account:
        """The account is gone at once. A due job then erases what was kept about it."""
        await self._changeable(player_id)
        return await self.change(player_id, PlayerEntry(deleted=True))

    async def free_old_names(self, account: Account) -> None:
        kept = "" if account.is_deleted else name_key(account.player.name)
        for name in account.names:
            if name_key(name) != kept:
                await keys.release(self._store, name_log(name), account.player.id.encode())
                await self._store.index_put(NAMES, f"{account.player.id} {name_key(name)}", None)
        # They may have gone back to one of those names meanwhile.
        if len(account.names) > 1 and (latest := await self.read(account.player.id)):
            await self._take_name(latest.player.name, latest.player.id)
            await self.list_name(latest)

    async def list_name(self, account: Account) -> None:
        """A member from a roster did not ask to be found."""
        if not account.club and not account.player.is_operator:
            member = f"{account.player.id} {name_key(account.player.name)}"
            await self._store.index_put(NAMES, member, int(account.player.is_bot))

    async def erase(self, account: Account) -> None:
        await self._store.index_put(PLAYERS, account.player.id, None)
        await self._store.delete(PLAYER.of(account.player.id), account.head)

    async def by_name(self, name: str) -> Player:
        return HOUSE.get(name_key(name)) or (await self._account_named(name)).player

    async def opponent_named(self, name: str) -> Player:
        """As `by_name`, but it refuses one who is banned."""
        if house_bot := HOUSE.get(name_key(name)):
            return house_bot
        if (account := await self._account_named(name)).is_banned:
            raise _no_longer_plays(account.player)
        return account.player

    async def by_id(self, player_id: str) -> Player:
        if house_bot := HOUSE_BY_ID.get(player_id):
            return house_bot
        if account := await self.read(player_id):
            return account.player
        raise no_such_player(player_id)

    async def check_can_play(self, player: Player) -> Player:
        account = await self.read(player.id)
        if not player.is_house and (not account or account.is_banned):
            raise _no_longer_plays(player)
        return account.player if account else player

    async def as_named_now(self, player: Player) -> Player:
        account = await self.read(player.id)
        return account.player if account else player

    async def read(self, player_id: str, *, even_if_deleted: bool = False) -> Account | None:
        log = AccountLog(player_id, self._store, self._now)
        if is_id(player_id):
            await log.catch_up()
        return log.state if log.exists and (even_if_deleted or not log.state.is_deleted) else None

    async def change(
        self, player_id: str, record: PlayerEntry, check: _Check | None = None
    ) -> Account:
        def decide(account: Account, _: float) -> PlayerEntry:
            if account.is_deleted:
                raise no_such_player(player_id)
            if check:
                check(account)
            return record

        log = AccountLog(player_id, self._store, self._now)
        await log.change(decide)
        return log.state

    async def _account_named(self, name: str) -> Account:
        player_id = await keys.look_up(self._store, name_log(name))
        if player_id and (account := await self.read(player_id.decode())):
            return account
        raise Refusal(Reason.PLAYER_NOT_FOUND, f"Nobody here is called {quote(name)}.", player=name)

    async def _create(self, player_id: str, signed_up: SignedUp) -> Account:
        """If the account exists already, it stands as it is."""
        log = AccountLog(player_id, self._store, self._now)
        entry = PlayerEntry(time_ms=round(self._now() * 1000), signed_up=signed_up)
        while not log.exists:  # one that was there may have been erased before it could be read
            await log.create(entry, leaves_work=False)
        await self._store.index_put(PLAYERS, player_id, log.state.created_at)
        await self.list_name(log.state)
        return log.state

    async def _changeable(self, player_id: str) -> Account:
        if player_id in HOUSE_BY_ID or player_id == OPERATOR_ID:
            raise bad_request("player_id", "The operator and the house bots stay as they are.")
        if account := await self.read(player_id):
            return account
        raise no_such_player(player_id)

    async def _rename(
        self, player_id: str, name: str, record: PlayerEntry, check: _Check | None = None
    ) -> Account:
        if (account := await self._changeable(player_id)).player.name == name:
            return account
        if check:
            check(account)
        if name_key(name) in _RESERVED or not await self._take_name(name, player_id):
            raise _taken(name)
        try:
            return await self.change(player_id, record, check)
        except Refusal:  # another change came first, and this name must not stay taken
            latest = await self.read(player_id)
            if not latest or name_key(latest.player.name) != name_key(name):
                await keys.release(self._store, name_log(name), player_id.encode())
            raise

    def _check_may_rename(self, account: Account) -> None:
        if account.is_named_by_operator:
            sentence = "The server's operator gave you your name. Ask them to change it."
            raise Refusal(Reason.NAME_FIXED, sentence, given_by="operator")
        if account.club:
            sentence = "Your name is from a club's roster. Ask the server's operator to change it."
            raise Refusal(Reason.NAME_FIXED, sentence, given_by="roster")
        # For good, not by the hour: each one lengthens a log that all their calls read.
        if len(account.names) > (most := self._policy.limits.player_renames):
            sentence = f"You have had all {most} changes of name. Ask the server's operator."
            raise limit_reached("player_renames", most, sentence)

    def _check_open(self, code: str) -> None:
        policy = self._policy
        if policy.sign_up is SignUp.CLOSED:
            raise Refusal(Reason.SIGN_UP_CLOSED, "Sign-up is closed. Ask for a sign-in code.")
        given, wanted = (name_key(each).encode() for each in (code, policy.sign_up_code))
        if policy.sign_up is SignUp.CODE and not compare_digest(given, wanted):
            sentence = "That is not the sign-up code." if code else "Sign-up here takes a code."
            raise Refusal(Reason.SIGN_UP_CLOSED, f"{sentence} Ask the server's operator for it.")

    async def _take_a_name_like(self, name: str, player_id: str) -> str:
        names = (name[: LONGEST_NAME - len(suffix)].rstrip() + suffix for suffix in suffixes())
        while name_key(free := next(names)) in _RESERVED or not await self._take_name(
            free, player_id
        ):
            pass
        return free

    async def _take_name(self, name: str, player_id: str) -> bool:
        holder = await keys.take(self._store, name_log(name), player_id.encode())
        return holder == player_id.encode()


def name_log(name: str) -> str:
    # Hashed, so that no user's text is ever part of a key.
    return NAME.of(sha256(name_key(name).encode()).hexdigest()[:32])


def _no_longer_plays(player: Player) -> Refusal:
    sentence = f"{quote(player.name)} no longer plays here."
    return Refusal(Reason.PLAYER_NOT_FOUND, sentence, player=player.name)


def _taken(name: str) -> Refusal:
    return Refusal(
        Reason.NAME_TAKEN, f"The name {quote(name)} is taken. Choose another.", name=name
    )
