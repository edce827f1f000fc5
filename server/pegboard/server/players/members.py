"""A club's members: the players made from one organiser's rosters, found again week after week.

A roster never finds a player who signed up by themselves, because its organiser gets the codes.
"""

import asyncio
from collections.abc import Sequence

from pegboard.server.common.ids import derive_id
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.names import name_key
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys


class Members:
    def __init__(self, store: Store, accounts: Accounts) -> None:
        self._store = store
        self._accounts = accounts

    async def find(
        self, club: str, roster: Sequence[tuple[str, str]], *, is_bot: bool
    ) -> list[Player]:
        """Each row is a name and a member number, which decides if there is one."""
        unnumbered = {name_key(name) for name, number in roster if not number}

        async def by_number(name: str, number: str) -> str:
            key, by_name = derive_id("member", club, "number", number), _name_key(club, name)
            if name_key(name) in unnumbered:  # the name alone means their namesake
                return await self._take(key, key)
            player_id = await self._look_up(key) or await self._adopt(by_name, key)
            await self._take(derive_id("number of", player_id), key)
            await self._take(by_name, player_id)  # for a later roster that leaves the numbers out
            return player_id

        numbered = [row for row in roster if row[1]]
        found = await asyncio.gather(*[by_number(*row) for row in numbered])
        ids, taken = dict(zip(numbered, found, strict=True)), set(found)

        async def member(name: str, number: str) -> Player:
            key = _name_key(club, name)
            player_id = ids.get((name, number)) or await self._take(key, key)
            if not number and player_id in taken:
                player_id = derive_id("namesake of", player_id)
            return await self._accounts.make_member(player_id, name, number, club, is_bot=is_bot)

        return await asyncio.gather(*[member(*row) for row in roster])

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


def _name_key(club: str, name: str) -> str:
    return derive_id("member", club, "name", name_key(name))
