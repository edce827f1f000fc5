"""Quick pairing. Each set of options has a queue, which is a key that holds whoever is waiting."""

import asyncio
from weakref import WeakValueDictionary

from pegboard.engine import MatchOptions
from pegboard.server.errors import Reason, Refusal
from pegboard.server.ids import derive_id, id_for_request
from pegboard.server.matches import lists
from pegboard.server.matches.invitations import Invitations
from pegboard.server.matches.log_pb2 import Waiting
from pegboard.server.matches.table import Table
from pegboard.server.matches.tables import Tables
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys

WAIT_SECONDS = 600


class Queues:
    def __init__(self, store: Store, tables: Tables, invitations: Invitations) -> None:
        self._store = store
        self._tables = tables
        self._invitations = invitations
        self._in_hand: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()
        """By request, so that a repeat waits for its first try."""

    async def pair(
        self, player: Player, options: MatchOptions, request_id: str, *, rated: bool
    ) -> Table:
        request_id = id_for_request(request_id, "pair", player.id)
        async with self._in_hand.setdefault(request_id, asyncio.Lock()):
            table = await self._seated_by(player, request_id)
            return table or await self._queue(player, options, request_id, rated=rated)

    async def _queue(
        self, player: Player, options: MatchOptions, request_id: str, *, rated: bool
    ) -> Table:
        invitation = self._invitations.draft(options, player, lasts=WAIT_SECONDS, rated=rated)
        invitation.first.request_id = request_id
        kind = invitation.options.SerializeToString(deterministic=True).hex()
        queue = f"queue/{derive_id(kind, str(player.is_bot), str(rated))}"
        own = Waiting(match_id=id_for_request(""), invitation=invitation).SerializeToString()
        while True:
            holder = await keys.take(self._store, queue, own, invitation.expires_ms / 1000)
            waiting = Waiting.FromString(holder)
            # Whoever finds it here may create it, in case its maker died before they could.
            table = await self._invitations.send(waiting.match_id, waiting.invitation)
            if holder == own:
                return table
            summary = table.history.summary
            is_open = not summary.players[1] and not summary.result
            if is_open and summary.seat_of(player) is not None:
                return table
            is_seated = is_open and await self._sit_down(table, player, request_id)
            await keys.release(self._store, queue, holder)
            if is_seated:
                return table

    async def expire(self, name: str, now: float) -> None:
        queue = f"queue/{name}"
        holder = await keys.look_up(self._store, queue)
        if holder and Waiting.FromString(holder).invitation.expires_ms / 1000 <= now:
            await keys.release(self._store, queue, holder)

    async def _sit_down(self, table: Table, player: Player, request_id: str) -> bool:
        try:
            await self._invitations.join(table.id, player, request_id=request_id)
        except Refusal as refusal:
            if refusal.reason not in (Reason.SEAT_TAKEN, Reason.MATCH_OVER):
                raise
            return False
        return True

    async def _seated_by(self, player: Player, request_id: str) -> Table | None:
        """The live match where an earlier try of this request seated the player."""
        live = await self._store.index_page(lists.live_of(player.id))
        tables = [self._tables.get(match_id) for match_id, _ in live]
        await asyncio.gather(*[table.catch_up() for table in tables])
        for table in tables:
            if table.exists and request_id in table.history.summary.request_ids:
                return table
        return None
