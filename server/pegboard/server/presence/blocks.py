"""Who has blocked whom."""

import asyncio

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, limit_reached
from pegboard.server.players.player import HOUSE_BY_ID
from pegboard.server.presence.kinds import BLOCKS_OF
from pegboard.server.store import Store

_MOST = 200


class Blocks:
    def __init__(self, store: Store, now: Now) -> None:
        self._store, self._now = store, now

    async def of(self, player_id: str) -> list[str]:
        return [other for other, _ in await self._store.index_page(BLOCKS_OF.of(player_id))]

    async def set(self, player_id: str, other_id: str, *, blocked: bool) -> None:
        if blocked and len({*await self.of(player_id), other_id}) > _MOST:
            raise limit_reached(
                "blocks", _MOST, f"You can block {_MOST} players. Unblock one first."
            )
        await self._store.index_put(
            BLOCKS_OF.of(player_id), other_id, self._now() if blocked else None
        )

    async def is_between(self, one: str, other: str) -> bool:
        if one in HOUSE_BY_ID or other in HOUSE_BY_ID:
            return False
        ours, theirs = await asyncio.gather(self.of(one), self.of(other))
        return other in ours or one in theirs

    async def check(self, one: str, other: str) -> None:
        if await self.is_between(one, other):
            raise Refusal(Reason.BLOCKED, "One of you has blocked the other.")
