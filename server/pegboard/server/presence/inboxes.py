"""What each player has yet to hear. An item is a kind, a space, and what it is about."""

import asyncio
from collections.abc import Sequence

from pegboard.server.common.background import Now
from pegboard.server.common.ids import derive_id
from pegboard.server.players.player import Player
from pegboard.server.presence.kinds import NEWS_OF
from pegboard.server.store import Store

ENDED, RENAMED, TALK, ANNOUNCED = "ended", "renamed", "talk", "announced"
"""These are stored."""
_MOST = 20
_AT_ONCE = 50


class Inboxes:
    def __init__(self, store: Store, now: Now) -> None:
        self._store, self._now = store, now

    async def add(self, player_id: str, kind: str, about: str = "") -> None:
        await self._store.index_put(NEWS_OF.of(player_id), f"{kind} {about}", self._now())
        for item, _ in (await self.read(player_id))[_MOST:]:
            await self._store.index_put(NEWS_OF.of(player_id), item, None)

    async def announce(self, players: Sequence[Player], tournament_id: str, text: str) -> None:
        people = [player.id for player in players if not player.is_bot]
        for start in range(0, len(people), _AT_ONCE):
            some = people[start : start + _AT_ONCE]
            await asyncio.gather(
                *[self.add(id_, ANNOUNCED, f"{tournament_id} {text}") for id_ in some]
            )

    async def read(self, player_id: str) -> list[tuple[str, float]]:
        """Each item and its time, newest first."""
        return await self._store.index_page(NEWS_OF.of(player_id))

    async def dismiss(self, player_id: str, ids: Sequence[str]) -> None:
        for item, time in await self.read(player_id):
            if id_of(item, time) in ids:
                await self._store.index_put(NEWS_OF.of(player_id), item, None)

    async def wake(self, player_id: str) -> None:
        """Have the player's streams send their news again, as after a change of name."""
        await self._store.wake_followers(NEWS_OF.of(player_id))


def id_of(item: str, time: float) -> str:
    return derive_id(item, str(time))
