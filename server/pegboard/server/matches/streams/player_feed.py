"""A feed of all of one player's matches, as they come and go."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress

from pegboard.server.common.background import Background, Now
from pegboard.server.common.errors import Refusal, refusal_for
from pegboard.server.matches.kinds import LIVE_OF
from pegboard.server.matches.match_log import MatchLog, MatchLogs
from pegboard.server.matches.state.actions import seat_for
from pegboard.server.matches.streams.feed import Feed, seen_at
from pegboard.server.matches.streams.updates import read_to_show
from pegboard.server.players.player import Player
from pegboard.server.store import EMPTY, Head, Store, StoreUnavailable
from pegboard.server.store.log import RETRY_SECONDS
from pegboard.v1 import play_service_pb2 as pb

_READS_AT_ONCE = 16
"""For one stream. It can name thousands of matches, and must not hold the other streams up."""


class PlayerFeed(Feed):
    def __init__(
        self, player: Player, store: Store, now: Now, background: Background, matches: MatchLogs
    ) -> None:
        self.player = player
        self._store = store
        self._background = background
        self._matches = matches
        self._index = LIVE_OF.of(player.id)
        self._reads = asyncio.Semaphore(_READS_AT_ONCE)
        self._is_open = False
        self._is_behind = False
        """Whether the player's list of matches may have changed since it was read."""
        self._catching_up: asyncio.Task[None] | None = None
        super().__init__(now)
        self._unfollow = store.follow(self._index, self._refresh)

    async def open(self, resume: Iterable[pb.Resume]) -> None:
        self._is_behind = False
        wanted: dict[str, Head | None] = dict.fromkeys(await self._live())
        wanted |= {point.match_id: seen_at(point.resume_point) for point in resume}
        await self._show_all(wanted)
        self._is_open = True
        if self._is_behind:
            self._refresh()

    def __exit__(self, *_: object) -> None:
        self._is_open = False
        if self._catching_up:
            self._catching_up.cancel()
        self._unfollow()
        del self._unfollow, self._catching_up  # each refers back to this feed
        self.close()

    async def log_to_act_in(self, match_id: str) -> MatchLog:
        """A match that is too new to be in the feed is added, so that its update comes first."""
        if match_id not in self:
            await self._add_if_live(match_id)
        return self._matches.get(match_id)

    def _beat(self) -> None:
        super()._beat()
        self._refresh()  # wake-ups can be lost

    def _refresh(self) -> None:
        self._is_behind = True
        if self._is_open and (self._catching_up is None or self._catching_up.done()):
            self._catching_up = self._background.start(self._catch_up())

    async def _catch_up(self) -> None:
        while self._is_behind:
            self._is_behind = False
            try:
                live = await self._live()
                await self._show_all({id_: EMPTY for id_ in live if id_ not in self})
                self.ended.intersection_update(live)
                for match_id in list(self.ended):  # a store that lost writes can undo an ending
                    with suppress(Refusal, RuntimeError):  # the reader has been told of those
                        await self._add_if_live(match_id)
            except StoreUnavailable:
                await asyncio.sleep(RETRY_SECONDS)
                self._is_behind = True

    async def _live(self) -> list[str]:
        """Oldest first."""
        return [id_ for id_, _ in await self._store.index_page(self._index)][::-1]

    async def _add_if_live(self, match_id: str) -> None:
        if self._is_open:
            async with self._reads:
                log = await read_to_show(self._matches, match_id, EMPTY)
            seat = log.state.summary.seat_of(self.player)
            if seat is not None and not log.state.match.result:
                self.ended.discard(match_id)
                self.show(log, seat, EMPTY)

    async def _show_all(self, wanted: dict[str, Head | None]) -> None:
        ids = list(wanted)
        for start in range(0, len(ids), _READS_AT_ONCE):
            if start:
                await asyncio.sleep(0)  # a long list is long work, even if no match in it exists
            some = ids[start : start + _READS_AT_ONCE]
            reads = [read_to_show(self._matches, id_, wanted[id_]) for id_ in some]
            found = await asyncio.gather(*reads, return_exceptions=True)
            for match_id, log in zip(some, found, strict=True):
                if self._show_one(match_id, log, wanted[match_id]):
                    await self._store.index_put(self._index, match_id, None)

    def _show_one(self, match_id: str, log: MatchLog | BaseException, seen: Head | None) -> bool:
        """Returns whether the match has ended, and so should not be in the player's list."""
        try:
            if isinstance(log, BaseException):
                raise log
            if not log.state.summary.is_closed_to(self.player):
                self.show(log, seat_for(log.state, self.player), seen)
                return log.state.match.result is not None
        except StoreUnavailable:
            raise
        except Exception as error:  # one bad match must not keep a player from the others
            self.refuse(match_id, "", refusal_for(error))
        self.ended.add(match_id)
        return False
