"""A club's members: the players made from one organiser's rosters, found again week after week.

A roster never finds a player who signed up by themselves, because its organiser gets the codes.
"""

from pegboard.server.ids import derive_id
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import name_key
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys


class Members:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store = store
        self._accounts = accounts

    async def find(self, club: str, name: str, number: str, *, is_bot: bool) -> Player:
        """By member number, or without one by name. Anybody new is made."""
        by_name = derive_id("member", club, "name", name_key(name))
        if not number:
            player_id = await self._take(by_name, by_name)
        else:
            by_number = derive_id("member", club, "number", number.casefold())
            player_id = await self._look_up(by_number) or await self._adopt(by_name, by_number)
            await self._take(derive_id("number of", player_id), by_number)
            await self._take(by_name, player_id)  # for a later roster that leaves the numbers out
        return await self._accounts.make_member(player_id, name, club, is_bot=is_bot)

    async def _adopt(self, by_name: str, by_number: str) -> str:
        """A new number goes to the member of that name, unless they have one already."""
        namesake = await self._look_up(by_name)
        if namesake and await self._take(derive_id("number of", namesake), by_number) == by_number:
            return await self._take(by_number, namesake)
        return await self._take(by_number, by_number)

    async def _look_up(self, key: str) -> str:
        return (await keys.look_up(self._store, f"member/{key}") or b"").decode()

    async def _take(self, key: str, value: str) -> str:
        return (await keys.take(self._store, f"member/{key}", value.encode())).decode()
