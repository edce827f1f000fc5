"""Finding players by part of a name, and those who are online."""

import asyncio
import heapq
import time

from pegboard.server.players.accounts import Accounts
from pegboard.server.players.kinds import NAMES
from pegboard.server.players.names import name_key
from pegboard.server.players.player import HOUSE
from pegboard.server.presence.presence import Presence
from pegboard.server.store import Store
from pegboard.v1 import social_service_pb2 as pb

_MOST = 50
_ROWS = 1000
_SHARE_OF_TIME = 1 / 100
"""The most of its time that a process spends reading a long list of names again."""


class Search:
    def __init__(self, store: Store, accounts: Accounts, presence: Presence) -> None:
        self._store, self._accounts, self._presence = store, accounts, presence
        self._names: list[tuple[str, str, bool]] = []
        self._online: set[str] = set()
        self._fresh_until = 0.0
        self._reading = asyncio.Lock()

    async def find(self, query: str, *, bots_only: bool) -> pb.FindPlayersResponse:
        async with self._reading:
            if len(self._names) < _ROWS or time.monotonic() > self._fresh_until:
                await self._read()
        key, online = name_key(query), self._online
        found = [
            (id_ not in online, name, id_)
            for id_, name, is_bot in self._names
            if (key in name if key else id_ in online) and (is_bot or not bots_only)
        ]
        response = pb.FindPlayersResponse(online_count=len(online))
        ids = dict.fromkeys(id_ for *_, id_ in heapq.nsmallest(_MOST - len(HOUSE), found))
        for bot in (bot for name, bot in HOUSE.items() if key in name):
            response.players.add(player=bot.message(), online=True)
        for account in await asyncio.gather(*map(self._accounts.read, ids)):
            if account and not account.is_banned and key in name_key(account.player.name):
                response.players.add(
                    player=account.player.message(), online=account.player.id in online
                )
        response.players.sort(key=lambda each: (not each.online, name_key(each.player.name)))
        return response

    async def _read(self) -> None:
        started, names, place = time.monotonic(), [], None
        while page := await self._store.index_page(NAMES, _ROWS, place):
            for member, is_bot in page:
                player_id, _, name = member.partition(" ")
                names.append((player_id, name, bool(is_bot)))
            place = page[-1]
        self._names, self._online = names, await self._presence.everyone()
        self._fresh_until = started + (time.monotonic() - started) / _SHARE_OF_TIME
