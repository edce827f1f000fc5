"""Keeping each player's rating. A result is handed in at least once, and counted exactly once."""

import asyncio
import math
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple
from weakref import WeakValueDictionary

from pegboard.server.common.background import Now
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import Player
from pegboard.server.ratings.form import last_rating, rating_at, set_opponent
from pegboard.server.ratings.kinds import LENGTH_OF, RATING, leaderboard
from pegboard.server.ratings.log_pb2 import Form, RatingEntry, Result
from pegboard.server.ratings.rating_log import RatingLog, add_result
from pegboard.server.store import Store
from pegboard.server.store.cache import LogCache
from pegboard.v1.player_pb2 import Rating

_BELOW_EVERYONE = 100_000


class Side(NamedTuple):
    player: Player
    result: Result
    since: int = 0
    """How long their log was before the match, so the result cannot come earlier."""


class Ratings:
    def __init__(self, store: Store, now: Now, accounts: Accounts) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts
        self.logs = LogCache(lambda id_: RatingLog(id_, store, now), most_logs=256)
        self._counting = WeakValueDictionary[frozenset[str], asyncio.Lock]()

    async def form(self, player_id: str) -> tuple[Form, int]:
        """The player's form, and the length of their log. It reads only the log's end."""
        known = await self._store.index_page(LENGTH_OF.of(player_id))
        log = RatingLog(player_id, self._store, self._now)  # a shared one waits for its appends
        results = await log.read_from(max(int(known[0][1]) - 1, 0) if known else 0)
        return results.form, log.head.length

    async def current(self, player_id: str) -> tuple[Rating, int]:
        form, length = await self.form(player_id)
        return rating_at(form, self._now()), length

    async def count(self, sides: Sequence[Side], ended_at: float = math.inf) -> None:
        """Against each other's ratings as they are now, so that games at once count as in turn."""
        logs = await asyncio.gather(*[self._log_for(side, ended_at) for side in sides])
        stored = await asyncio.gather(*[self.form(side.player.id) for side in sides])
        # Only the appends hold the lock. Otherwise two bots could play faster than they are rated.
        pair = frozenset(side.player.id for side in sides)
        async with self._counting.setdefault(pair, asyncio.Lock()):
            # A game that held the lock first has made the log newer than what was read above.
            forms = [
                log.state.form if log.head.length > length else form
                for log, (form, length) in zip(logs, stored, strict=True)
            ]
            changes = []
            for side, log, theirs in zip(sides, logs, reversed(forms), strict=True):
                set_opponent(side.result, side.player.id, theirs, round(self._now() * 1000))
                changes.append(log.change(partial(add_result, side.result)))
            await asyncio.gather(*changes)
        await asyncio.gather(*map(self._update_lists, [side.player for side in sides], logs))

    async def _log_for(self, side: Side, ended_at: float) -> RatingLog:
        """Read far enough back to show whether the result has been counted."""
        log = self.logs.get(side.player.id)
        may_be_correction = side.result.revision != revision_of(0, from_match=True)
        results = await log.read_from(0 if may_be_correction else max(side.since - 1, 0))
        if log.skipped and RatingEntry.FromString(results.entries[0]).time_ms >= ended_at * 1000:
            await log.read_from(0)  # a restore shortened the log, and it has grown again
        return log

    async def _update_lists(self, player: Player, log: RatingLog) -> None:
        # The log is empty while another call rereads it from further back, so wait for that call.
        results = await log.read_from(log.skipped)
        await asyncio.gather(
            self._store.index_put(LENGTH_OF.of(player.id), "log", log.head.length),
            self.rank(player, results.form),
        )
        # Last, so that whichever comes later of this and an account's deletion erases the rating.
        if not player.is_house and not await self._accounts.read(player.id):
            await self.erase(player)

    async def rank(self, player: Player, form: Form) -> None:
        await self._store.index_put(leaderboard(bots=player.is_bot), player.id, rank_score(form))

    async def unrank(self, player: Player) -> None:
        await self._store.index_put(leaderboard(bots=player.is_bot), player.id, None)

    async def erase(self, player: Player) -> None:
        await self.unrank(player)
        await self._store.index_put(LENGTH_OF.of(player.id), "log", None)
        await self._store.delete(RATING.of(player.id))


def revision_of(times_set: int, *, from_match: bool) -> int:
    """Orders a tournament game's results: a match made after a director's word comes after it."""
    return 2 * times_set + from_match


def rank_score(form: Form) -> float | None:
    if not form.wins and not form.losses:
        return None
    return form.rating - _BELOW_EVERYONE * last_rating(form).provisional
