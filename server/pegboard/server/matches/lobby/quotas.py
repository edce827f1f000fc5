"""How many matches one player may have open. What others invite them to does not count."""

import asyncio

from pegboard.server.common.errors import limit_reached
from pegboard.server.common.policy import Limits
from pegboard.server.matches.kinds import OFFERS_OF, PLAYING_OF
from pegboard.server.matches.list_reader import ListReader
from pegboard.server.players.player import Player
from pegboard.server.store import Store


class Quotas:
    def __init__(self, store: Store, reader: ListReader, limits: Limits) -> None:
        self._store = store
        self._reader = reader
        self._limits = limits

    async def check_room(self, player: Player, *, to_invite: bool) -> None:
        """Calls that race can each pass, so a player may end up a few over."""
        most_offers, most = self._limits.player_invitations, self._limits.player_matches
        indexes = OFFERS_OF.of(player.id), PLAYING_OF.of(player.id)
        while True:
            pages = await asyncio.gather(*[self._store.index_page(each, most) for each in indexes])
            offers, playing = map(len, pages)
            if to_invite and offers >= most_offers:
                sentence = f"You have {most_offers} invitations open. Withdraw one first."
                refusal = limit_reached("player_invitations", most_offers, sentence)
            elif offers + playing >= most:
                sentence = f"You have {most} matches open. Finish or resign one first."
                refusal = limit_reached("player_matches", most, sentence)
            else:
                return
            # A match that is listed by mistake never leaves, so in time it is the oldest.
            oldest = [
                self._reader.row(index, *page[-1])
                for index, page in zip(indexes, pages, strict=True)
                if page
            ]
            if all(await asyncio.gather(*oldest)):
                raise refusal
