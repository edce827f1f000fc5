"""Keeping each player's results. A result is owed at least once, and is counted exactly once."""

import asyncio
import math
from weakref import WeakValueDictionary

from pegboard.engine.seats import SEATS
from pegboard.server.common.background import Now
from pegboard.server.matches.log_pb2 import SitterRating
from pegboard.server.matches.state.history import History
from pegboard.server.players.player import Player
from pegboard.server.ratings import form as forms
from pegboard.server.ratings.glicko import PROVISIONAL_DEVIATION
from pegboard.server.ratings.log_pb2 import Form, RatingEntry, Result
from pegboard.server.ratings.results import result_for, revision_of
from pegboard.server.store import EMPTY, Head, Store, new_entry

_BELOW_EVERYONE = 100_000


class Ratings:
    def __init__(self, store: Store, now: Now) -> None:
        self._store = store
        self._now = now
        # A bot's hundred matches may end together, and would otherwise race for its log.
        self._locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    async def form(self, player_id: str) -> tuple[Form, int]:
        """The player's form, and the length of their log. It reads only the log's end."""
        known = await self._store.index_page(_length_of(player_id))
        entries, head = await self.read(player_id, max(int(known[0][1]) - 1, 0) if known else 0)
        return entries[-1].after if entries else forms.new_form(), head.length

    async def at_seating(self, player_id: str) -> SitterRating:
        form, length = await self.form(player_id)
        now = forms.rating_at(form, self._now())
        return SitterRating(rating=now.rating, deviation=now.deviation, log_length=length)

    async def count_match(self, history: History) -> None:
        summary = history.summary
        if summary.invitation.rated and summary.results:
            for seat, player in zip(SEATS, summary.players, strict=True):
                assert player
                since = summary.sitters[seat].rating.log_length
                await self.count(player, result_for(history, seat), since, summary.ended_at or 0)

    async def count(
        self, player: Player, result: Result, since: int = 0, ended_at: float = math.inf
    ) -> None:
        """`since` is a length that the log had before this result, or any rival, could be in it."""
        if result.revision != revision_of(0, from_match=True):
            since = 0
        async with self._locks.setdefault(player.id, asyncio.Lock()):
            while True:
                entries, head = await self.read(player.id, max(since - 1, 0))
                if since > 1 and entries and entries[0].time_ms / 1000 >= ended_at:
                    since = 0  # a failover or a restore shortened the log, and it has grown again
                    continue
                earlier = [entry.result for entry in entries if entry.result.key == result.key]
                if earlier and earlier[-1].revision >= result.revision:
                    break
                record = self._entry(entries, result, earlier)
                entry = new_entry(record.SerializeToString())
                if await self._store.append(_log_of(player.id), head, entry):
                    entries, head = [record], head.after(entry)
                    break
            await self._store.index_put(_length_of(player.id), "log", head.length)
            await self.rank(player, entries[-1].after)

    async def rank(self, player: Player, form: Form) -> None:
        await self._store.index_put(leaderboard(bots=player.is_bot), player.id, rank_score(form))

    async def unrank(self, player: Player) -> None:
        await self._store.index_put(leaderboard(bots=player.is_bot), player.id, None)

    async def erase(self, player_id: str) -> None:
        await self._store.index_put(_length_of(player_id), "log", None)
        await self._store.delete(_log_of(player_id))

    async def read(self, player_id: str, start: int) -> tuple[list[RatingEntry], Head]:
        """The entries after the first `start`, or all of them if a failover left fewer."""
        entries = await self._store.read(_log_of(player_id), start)
        if not entries:
            return await self.read(player_id, 0) if start else ([], EMPTY)
        head = Head(start + len(entries), entries[-1].id)
        return [RatingEntry.FromString(entry.data) for entry in entries], head

    def _entry(self, log: list[RatingEntry], result: Result, earlier: list[Result]) -> RatingEntry:
        record = RatingEntry(time_ms=round(self._now() * 1000), result=result)
        if counted := [old for old in earlier if old.spreads]:
            record.is_correction = True
            record.result.opponent_rating = counted[0].opponent_rating
            record.result.opponent_deviation = counted[0].opponent_deviation
        if earlier:
            record.after.CopyFrom(forms.refold([*log, record]))
        else:
            before = log[-1].after if log else forms.new_form()
            record.after.CopyFrom(forms.after(before, result, record.time_ms))
        return record


def leaderboard(*, bots: bool) -> str:
    return "leaderboard/bots" if bots else "leaderboard/people"


def rank_score(form: Form) -> float | None:
    if not form.wins and not form.losses:
        return None
    return form.rating - _BELOW_EVERYONE * (form.deviation > PROVISIONAL_DEVIATION)


def _log_of(player_id: str) -> str:
    return f"rating/{player_id}"


def _length_of(player_id: str) -> str:
    """An index whose one member has a length that the log has had: a place to read from."""
    return f"rating-length/{player_id}"
