"""Deleting old matches, idle ladders and unused accounts, if the operator has asked for that.

Each step is safe to do twice and from several processes at once, and what marks a thing for
deletion goes last, so a sweep that is cut short is finished by the next.
"""

import asyncio
import time
from collections.abc import Awaitable, Callable
from contextlib import suppress

import structlog

from pegboard.server.clubs.kinds import CLUBS_OF
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Refusal, log_fault
from pegboard.server.common.policy import Policy
from pegboard.server.ladders.kinds import LADDERS, LADDERS_OF
from pegboard.server.ladders.ladders import Ladders
from pegboard.server.matches import lists
from pegboard.server.matches.kinds import ENDED, HAS_PLAYED, HISTORY_OF, LIVE_OF, MATCH
from pegboard.server.matches.lobby.invitations import DAY, HOUR
from pegboard.server.matches.state.summary import Summary
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.kinds import PLAYERS
from pegboard.server.store import Store, StoreUnavailable, packing
from pegboard.server.tournaments.formats import is_finished
from pegboard.server.tournaments.kinds import TOURNAMENTS_OF
from pegboard.server.tournaments.tournament_log import TournamentLogs

log = structlog.get_logger()

LOOK_SECONDS = 10
"""How often each process looks whether it is time for a sweep."""

_SWEEPS_IN_A_DAY = 24
_AT_ONCE = 20
_REST_PER_SECOND_OF_WORK = 4


class Retention:
    def __init__(
        self,
        store: Store,
        now: Now,
        accounts: Accounts,
        tournaments: TournamentLogs,
        ladders: Ladders,
        policy: Policy,
    ) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts
        self._kinds = [
            (index, days * DAY, delete)
            for index, days, delete in [
                (ENDED, policy.keep_matches_days, self._delete_match),
                (LADDERS, policy.keep_ladders_days, ladders.delete_if_idle),
                (PLAYERS, policy.keep_guests_days, self._delete_guest),
            ]
            if days is not None
        ]
        self._tournaments = tournaments

    async def sweep_if_due(self) -> None:
        """Once an hour, by whichever process comes first."""
        for index, kept_for, delete in self._kinds:
            now = await self._begin_sweep(f"sweeps/{index}")
            if now is not None and (deleted := await self._sweep(index, now - kept_for, delete)):
                log.info("swept", index=index, deleted=deleted)

    async def _begin_sweep(self, history: str) -> float | None:
        """The time from which to count ages, or None if a sweep is not due.

        A clock that has jumped forward looks just like a server that was switched off. So time that
        no server saw pass counts only after another day of sweeps, which leaves time to mend it.
        """
        now = self._now()
        earlier = await self._store.index_page(history)  # the time of each, and its number
        if earlier and abs(now - float(earlier[0][0])) < HOUR:
            return None
        number = earlier[0][1] + 1 if earlier else 0
        await self._store.index_put(history, str(now), number)
        for swept_at, its_number in earlier:
            if number - its_number >= _SWEEPS_IN_A_DAY:
                await self._store.index_put(history, swept_at, None)
        return min([now, *[float(at) + (number - its_number) * HOUR for at, its_number in earlier]])

    async def _sweep(
        self, index: str, before: float, delete: Callable[[str, float], Awaitable[bool]]
    ) -> int:
        async def attempt(member: str) -> bool:
            try:
                return await delete(member, before)
            except StoreUnavailable:
                raise
            except Exception as error:  # one damaged log must not keep all older ones for ever
                log_fault(error)
                return False

        deleted, place = 0, ("", before)
        while page := await self._store.index_page(index, _AT_ONCE, place):
            started, place = time.monotonic(), page[-1]
            deleted += sum(await asyncio.gather(*[attempt(member) for member, _ in page]))
            # So the busier the server or its store, the less a sweep asks of them.
            await asyncio.sleep((time.monotonic() - started) * _REST_PER_SECOND_OF_WORK)
        return deleted

    async def _delete_match(self, match_id: str, before: float) -> bool:
        if copy := await self._store.copy(MATCH.of(match_id)):
            if not copy.is_packed:  # it may still owe its result
                return False
            summary = Summary.of(match_id, packing.unpack(copy.content))
            if await self._is_wanted_by(summary.invitation.fixture.tournament_id, before):
                return False
            for player in filter(None, summary.players):
                if summary.has_started and await self._accounts.read(player.id):
                    await self._store.index_put(HAS_PLAYED.of(player.id), "once", 1)
            indexes = lists.listing_of(summary).keys() - {ENDED}
            await asyncio.gather(*[self._store.index_put(each, match_id, None) for each in indexes])
            await self._store.delete(MATCH.of(match_id))
        await self._store.index_put(ENDED, match_id, None)
        return bool(copy)

    async def _is_wanted_by(self, tournament_id: str, before: float) -> bool:
        """A tournament's games grow old together, from the last thing that happened in it."""
        with suppress(Refusal):  # there is no such tournament
            tournament = (await self._tournaments.find(tournament_id)).state
            return not is_finished(tournament) or tournament.log[-1].time_ms / 1000 >= before
        return False

    async def _delete_guest(self, player_id: str, _before: float) -> bool:
        # In the order in which a match passes through them, so that it is seen in at least one.
        for kind in (LIVE_OF, HISTORY_OF, HAS_PLAYED, TOURNAMENTS_OF, CLUBS_OF, LADDERS_OF):
            if await self._store.index_page(kind.of(player_id), 1):
                return False
        account = await self._accounts.read(player_id)
        if not account or account.player.is_operator or account.is_banned:
            return False
        with suppress(Refusal):  # another process has just deleted it
            await self._accounts.delete(player_id)
            return True
        return False
