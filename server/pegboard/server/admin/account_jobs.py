"""All that follows when an account is renamed, banned or deleted. Its log is due until then."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

from pegboard.engine import Decline, IllegalMove, ResignMatch
from pegboard.server.clubs.kinds import CLUBS_OF
from pegboard.server.common.errors import Refusal
from pegboard.server.ladders.kinds import LADDERS_OF
from pegboard.server.ladders.ladders import Ladders
from pegboard.server.matches.kinds import HAS_PLAYED, HISTORY_OF, LIVE_OF, OFFERS_OF
from pegboard.server.matches.match_log import MatchLogs
from pegboard.server.matches.state.history import History
from pegboard.server.players.account import Account
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.kinds import PLAYER
from pegboard.server.players.player import Player
from pegboard.server.presence.inboxes import RENAMED, Inboxes
from pegboard.server.presence.kinds import BLOCKS_OF, NEWS_OF
from pegboard.server.presence.presence import Presence
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.store import Store
from pegboard.server.store.due import DueJobs
from pegboard.server.tournaments.kinds import TOURNAMENTS_OF

_AT_ONCE = 20


class AccountJobs:
    def __init__(
        self,
        store: Store,
        due_jobs: DueJobs,
        accounts: Accounts,
        credentials: Credentials,
        matches: MatchLogs,
        ratings: Ratings,
        ladders: Ladders,
        presence: Presence,
        inboxes: Inboxes,
    ) -> None:
        self._store = store
        self._due_jobs = due_jobs
        self._accounts = accounts
        self._credentials = credentials
        self._matches = matches
        self._ratings = ratings
        self._ladders = ladders
        self._presence = presence
        self._inboxes = inboxes
        due_jobs.add(PLAYER, self._run_due_job)

    async def start(self, account: Account) -> None:
        """Do what takes a moment, and leave the rest running: it may be thousands of matches."""
        await self._update_names_and_rank(account)
        self._due_jobs.start(PLAYER, account.player.id)

    async def after_rename(self, account: Account, *, by_operator: bool) -> None:
        await self.start(account)
        if by_operator:
            await self._inboxes.add(account.player.id, RENAMED)
        else:
            await self._inboxes.wake(account.player.id)

    async def forget_result(self, history: History) -> None:
        """For every match that ends, since it may have ended after a player's account did."""
        for player in filter(None, history.summary.players):
            if not player.is_house and not await self._accounts.read(player.id):
                await self._store.index_put(HISTORY_OF.of(player.id), history.summary.id, None)

    async def _run_due_job(self, player_id: str) -> None:
        account = await self._accounts.read(player_id, even_if_deleted=True)
        if account is None:
            return
        await self._update_names_and_rank(account)
        if account.is_banned or account.is_deleted:
            await self._for_each(LIVE_OF.of(player_id), partial(self._give_up, account.player))
        if len(account.names) > 1:
            await self._for_each(OFFERS_OF.of(player_id), partial(self._withdraw, account.player))
        if not account.is_deleted:
            await self._store.set_due(PLAYER.of(player_id), account.head, None)
            return

        await self._credentials.erase(account)
        await self._ratings.erase(account.player)
        await self._ladders.erase_player(player_id)
        await self._presence.erase(player_id)
        for kind in (
            HISTORY_OF,
            HAS_PLAYED,
            TOURNAMENTS_OF,
            CLUBS_OF,
            LADDERS_OF,
            BLOCKS_OF,
            NEWS_OF,
        ):
            index = kind.of(player_id)
            await self._for_each(index, partial(self._store.index_put, index, score=None))
        await self._accounts.erase(account)

    async def _update_names_and_rank(self, account: Account) -> None:
        await self._accounts.free_old_names(account)
        if account.is_banned or account.is_deleted:
            await self._credentials.recheck_streams(account.player.id)
            await self._ratings.unrank(account.player)
        else:
            form, _ = await self._ratings.form(account.player.id)
            await self._ratings.rank(account.player, form)

    async def _withdraw(self, player: Player, match_id: str) -> None:
        """A seat in the lobby that shows an old name."""
        with suppress(IllegalMove, Refusal):
            summary = (log := await self._matches.read(match_id)).state.summary
            if summary.is_for_anyone and summary.sitters[0].name != player.name:
                await log.act(player, "", Decline())

    async def _give_up(self, player: Player, match_id: str) -> None:
        for action in (Decline(), ResignMatch()):  # whichever the match is ready for by then
            with suppress(IllegalMove, Refusal):
                await self._matches.get(match_id).act(player, "", action)

    async def _for_each(self, index: str, work: Callable[[str], Awaitable[None]]) -> None:
        place = None
        while page := await self._store.index_page(index, _AT_ONCE, place):
            await asyncio.gather(*[work(member) for member, _ in page])
            place = page[-1]
