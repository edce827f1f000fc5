"""How many matches one player may have open. What others invite them to does not count."""

import asyncio

from pegboard.server.errors import limit_reached
from pegboard.server.matches import lists
from pegboard.server.players.player import Player
from pegboard.server.policy import Limits
from pegboard.server.store import Store


class Quotas:
    def __init__(self, store: Store, limits: Limits) -> None:
        self._store = store
        self._limits = limits

    async def check_room(self, player: Player, *, to_invite: bool) -> None:
        """Calls that race can each pass, so a player may end up a few over."""
        most_offers, most = self._limits.player_invitations, self._limits.player_matches
        offers, playing = await asyncio.gather(
            self._store.index_page(lists.offers_of(player.id), most),
            self._store.index_page(lists.playing_of(player.id), most),
        )
        if to_invite and len(offers) >= most_offers:
            sentence = f"You have {most_offers} invitations open. Withdraw one first."
            raise limit_reached("player_invitations", most_offers, sentence)
        if len(offers) + len(playing) >= most:
            sentence = f"You have {most} matches open. Finish or resign one first."
            raise limit_reached("player_matches", most, sentence)
