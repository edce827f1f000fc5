"""The lobby, as one caller sees it."""

import asyncio

from pegboard.server.matches.kinds import LOBBY
from pegboard.server.matches.list_reader import ListReader
from pegboard.server.matches.state.summary import Summary
from pegboard.server.players.player import Player
from pegboard.server.presence.blocks import Blocks
from pegboard.server.presence.presence import Presence
from pegboard.server.store.paging import PageRequest


class OpenSeats:
    def __init__(self, lists: ListReader, presence: Presence, blocks: Blocks) -> None:
        self._lists, self._presence, self._blocks = lists, presence, blocks

    async def page(self, caller: Player | None, request: PageRequest) -> tuple[list[Summary], str]:
        """Without the seats of hosts who have gone, or whom the caller may not play."""

        async def is_shown(host: str) -> bool:
            is_blocked = caller and await self._blocks.is_between(caller.id, host)
            return not is_blocked and await self._presence.is_online(host)

        found, next_token = await self._lists.page(LOBBY, request)
        hosts = list({summary.sitters[0].player_id for summary in found})
        shown = dict(zip(hosts, await asyncio.gather(*map(is_shown, hosts)), strict=True))
        return [summary for summary in found if shown[summary.sitters[0].player_id]], next_token
