"""All that follows when an account is renamed, banned or deleted. Its log is due until then."""

from contextlib import suppress

from pegboard.engine import Decline, IllegalMove, ResignMatch
from pegboard.server.common.errors import Refusal
from pegboard.server.matches import lists
from pegboard.server.matches.referee import Referee
from pegboard.server.players.account import log_of
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.credentials import Credentials
from pegboard.server.players.player import Player
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.store import Store
from pegboard.server.tournaments.desks import tournaments_of


class Housekeeping:
    def __init__(
        self,
        store: Store,
        accounts: Accounts,
        credentials: Credentials,
        referee: Referee,
        ratings: Ratings,
    ) -> None:
        self._store = store
        self._accounts = accounts
        self._credentials = credentials
        self._referee = referee
        self._ratings = ratings

    async def tidy(self, player_id: str) -> None:
        account = await self._accounts.read(player_id, even_if_deleted=True)
        if account is None:
            return
        await self._accounts.free_old_names(account)
        if account.is_banned or account.is_deleted:
            await self._credentials.recheck_streams(player_id)
            await self._give_up_matches(account.player)
            await self._ratings.unrank(account.player)
        else:
            await self._ratings.rank(account.player, (await self._ratings.form(player_id))[0])
        if not account.is_deleted:
            await self._store.set_due(log_of(player_id), account.head, None)
            return

        await self._credentials.erase(account)
        await self._ratings.erase(player_id)
        for index in [of(player_id) for of in (lists.history_of, lists.has_played, tournaments_of)]:
            for member, _ in await self._store.index_page(index):
                await self._store.index_put(index, member, None)
        await self._accounts.erase(account)

    async def _give_up_matches(self, player: Player) -> None:
        for match_id, _ in await self._store.index_page(lists.live_of(player.id)):
            for action in (Decline(), ResignMatch()):  # whichever it is ready for by then
                with suppress(IllegalMove, Refusal):
                    await self._referee.act(self._referee.tables.get(match_id), player, "", action)
