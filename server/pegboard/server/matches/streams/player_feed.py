"""Keeping a feed on all of one player's matches, as they come and go."""

import asyncio
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from functools import partial

from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Refusal, refusal_for
from pegboard.server.limits import cpu
from pegboard.server.matches import lists
from pegboard.server.matches.match_log import RETRY_SECONDS, MatchLog
from pegboard.server.matches.state.actions import seat_for
from pegboard.server.matches.streams.feed import HEARTBEAT_SECONDS, Feed, seen_at
from pegboard.server.matches.sweeping import sweep
from pegboard.server.matches.tables import Tables
from pegboard.server.players.player import Player
from pegboard.server.store import EMPTY, Head, Store, StoreUnavailable
from pegboard.v1 import play_service_pb2 as pb

_READS_AT_ONCE = 16
"""For one stream. It can name thousands of matches, and must not hold the other streams up."""


@dataclass(slots=True)
class _Follower:
    player: Player
    looking: asyncio.Semaphore = field(default_factory=lambda: asyncio.Semaphore(_READS_AT_ONCE))
    is_open: bool = False
    is_behind: bool = False
    """Whether the player's list of matches may have changed since it was read."""
    keeper: asyncio.Task[None] | None = None


class PlayerFeeds:
    def __init__(self, store: Store, now: Now, background: Background, tables: Tables) -> None:
        self._store = store
        self._now = now
        self._background = background
        self._tables = tables
        self._followers: dict[Feed, _Follower] = {}
        self._sweeper: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def open(self, player: Player, resume: Iterable[pb.Resume]) -> AsyncIterator[Feed]:
        feed = Feed(self._now)
        self._followers[feed] = follower = _Follower(player)
        self._sweeper = self._sweeper or self._background.repeat(self._sweep, HEARTBEAT_SECONDS)
        unfollow = self._store.follow(lists.live_of(player.id), partial(self._wake, feed))
        try:
            wanted: dict[str, Head | None] = dict.fromkeys(await self._live(player))
            wanted |= {point.match_id: seen_at(point.resume_point) for point in resume}
            await self._show(feed, player, wanted)
            follower.is_open = True
            if follower.is_behind:
                self._wake(feed)
            yield feed
        finally:
            del self._followers[feed]
            if follower.keeper:
                follower.keeper.cancel()
            unfollow()
            feed.close()

    async def add_if_live(self, feed: Feed, player: Player, match_id: str) -> None:
        if (follower := self._followers.get(feed)) is None:
            return
        async with follower.looking:
            await cpu.rest()
            table = await self._tables.read_to_show(match_id, EMPTY)
        seat = table.history.summary.seat_of(player)
        if seat is not None and not table.history.match.result:
            feed.ended.discard(match_id)
            feed.show(table, seat, EMPTY)

    async def _sweep(self) -> None:
        await sweep(self._followers, self._wake)

    def _wake(self, feed: Feed) -> None:
        if follower := self._followers.get(feed):
            follower.is_behind = True
            if follower.is_open and (follower.keeper is None or follower.keeper.done()):
                follower.keeper = self._background.start(self._catch_up(feed, follower))

    async def _catch_up(self, feed: Feed, follower: _Follower) -> None:
        while follower.is_behind:
            follower.is_behind = False
            try:
                live = await self._live(follower.player)
                if new := [id_ for id_ in live if id_ not in feed]:
                    await self._show(feed, follower.player, dict.fromkeys(new, EMPTY))
                feed.ended.intersection_update(live)
                for match_id in list(feed.ended):  # a store that lost writes can undo an ending
                    with suppress(Refusal, RuntimeError):  # the reader has been told of those
                        await self.add_if_live(feed, follower.player, match_id)
            except StoreUnavailable:
                await asyncio.sleep(RETRY_SECONDS)
                follower.is_behind = True
        follower.keeper = None

    async def _live(self, player: Player) -> list[str]:
        """Oldest first."""
        return [id_ for id_, _ in await self._store.index_page(lists.live_of(player.id))][::-1]

    async def _show(self, feed: Feed, player: Player, wanted: dict[str, Head | None]) -> None:
        ids = list(wanted)
        for start in range(0, len(ids), _READS_AT_ONCE):
            if start:
                await cpu.rest()
            cpu.count(len(some := ids[start : start + _READS_AT_ONCE]))
            reads = [self._tables.read_to_show(match_id, wanted[match_id]) for match_id in some]
            found = await asyncio.gather(*reads, return_exceptions=True)
            for match_id, table in zip(some, found, strict=True):
                if _show_one(feed, player, match_id, table, wanted[match_id]):
                    await self._store.index_put(lists.live_of(player.id), match_id, None)


def _show_one(
    feed: Feed, player: Player, match_id: str, table: MatchLog | BaseException, seen: Head | None
) -> bool:
    """Returns whether the match has ended, and so should not be in the player's list."""
    try:
        if isinstance(table, BaseException):
            raise table
        if not table.history.summary.is_closed_to(player):
            feed.show(table, seat_for(table.history, player), seen)
            return table.history.match.result is not None
    except StoreUnavailable:
        raise
    except Exception as error:  # one bad match must not keep a player from the others
        feed.refuse(match_id, "", refusal_for(error))
    feed.ended.add(match_id)
    return False
