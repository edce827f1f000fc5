"""Keeping a feed on all of one player's matches, as they come and go."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress

from pegboard.server.background import Background, Now
from pegboard.server.errors import refusal_for
from pegboard.server.matches import lists
from pegboard.server.matches.acting import seat_for
from pegboard.server.matches.feed import HEARTBEAT_SECONDS, Feed, refused, seen_at
from pegboard.server.matches.table import RETRY_SECONDS
from pegboard.server.matches.tables import Tables
from pegboard.server.players.player import Player
from pegboard.server.store import EMPTY, Head, Store, StoreUnavailable
from pegboard.v1 import play_service_pb2 as pb


class PlayerFeeds:
    def __init__(self, store: Store, now: Now, background: Background, tables: Tables) -> None:
        self._store = store
        self._now = now
        self._background = background
        self._tables = tables

    @asynccontextmanager
    async def open(self, player: Player, resume: Iterable[pb.Resume]) -> AsyncIterator[Feed]:
        feed, changed = Feed(self._now), asyncio.Event()
        unfollow = self._store.follow(lists.live_of(player.id), changed.set)
        keeper = None
        try:
            wanted: dict[str, Head | None] = dict.fromkeys(await self._live(player))
            wanted |= {point.match_id: seen_at(point.resume_point) for point in resume}
            await self._show(feed, player, wanted)
            keeper = self._background.start(self._keep_up(feed, player, changed))
            yield feed
        finally:
            if keeper:
                keeper.cancel()
            unfollow()
            feed.close()

    async def add_if_live(self, feed: Feed, player: Player, match_id: str) -> None:
        table = await self._tables.read(match_id)
        seat = table.history.summary.seat_of(player)
        if seat is not None and not table.history.match.result:
            feed.show(table, seat, EMPTY)

    async def _keep_up(self, feed: Feed, player: Player, changed: asyncio.Event) -> None:
        while True:
            with suppress(TimeoutError):  # wake-ups can be lost
                async with asyncio.timeout(HEARTBEAT_SECONDS):
                    await changed.wait()
            changed.clear()
            try:
                live = await self._live(player)
                await self._show(feed, player, {id_: EMPTY for id_ in live if id_ not in feed})
                feed.ended.intersection_update(live)
            except StoreUnavailable:
                await asyncio.sleep(RETRY_SECONDS)
                changed.set()

    async def _live(self, player: Player) -> list[str]:
        """Oldest first."""
        return [id_ for id_, _ in await self._store.index_page(lists.live_of(player.id))][::-1]

    async def _show(self, feed: Feed, player: Player, wanted: dict[str, Head | None]) -> None:
        found = await asyncio.gather(*map(self._tables.read, wanted), return_exceptions=True)
        stale = []
        for (match_id, seen), table in zip(wanted.items(), found, strict=True):
            try:
                if isinstance(table, BaseException):
                    raise table
                if table.history.summary.is_closed_to(player):
                    feed.ended.add(match_id)
                    continue
                feed.show(table, seat_for(table.history, player), seen)
                if table.history.match.result:
                    stale.append(match_id)
            except StoreUnavailable:
                raise
            except Exception as error:  # one bad match must not keep a player from the others
                feed.answer(refused(match_id, "", refusal_for(error)))
                feed.ended.add(match_id)
        for match_id in stale:
            await self._store.index_put(lists.live_of(player.id), match_id, None)
