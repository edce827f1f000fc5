"""Quick pairing. Each set of options has a queue, which is a key that holds whoever is waiting.

A request may be tried again while its first try is still running, even on another server. So it has
a key too, which holds the invitation that it has chosen, and no seat is taken without that choice.
"""

import asyncio

from pegboard.engine import MatchOptions
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal
from pegboard.server.common.ids import derive_id, id_for_request
from pegboard.server.matches.kinds import LIVE_OF, QUEUE
from pegboard.server.matches.lobby.invitations import Invitations
from pegboard.server.matches.log_pb2 import Waiting
from pegboard.server.matches.match_log import MatchLog, MatchLogs
from pegboard.server.players.player import Player
from pegboard.server.presence.blocks import Blocks
from pegboard.server.store import Store, keys

WAIT_SECONDS = 600
_QUEUES_OF_A_KIND = 3


class Queues:
    def __init__(
        self, store: Store, now: Now, blocks: Blocks, matches: MatchLogs, invitations: Invitations
    ) -> None:
        self._store = store
        self._now = now
        self._blocks = blocks
        self._matches = matches
        self._invitations = invitations

    async def pair(
        self, player: Player, options: MatchOptions, request_id: str, *, rated: bool
    ) -> MatchLog:
        request_id = id_for_request(request_id, "pair", player.id)
        if log := await self._seated_by(player, request_id):
            return log
        invitation = self._invitations.draft(options, player, lasts=WAIT_SECONDS, rated=rated)
        invitation.first.request_id = request_id
        kind = invitation.options.SerializeToString(deterministic=True).hex()
        queue = await self._queue_for(player, kind, str(player.is_bot), str(rated))
        own = Waiting(match_id=id_for_request(""), invitation=invitation).SerializeToString()
        while True:
            chosen = await keys.look_up(self._store, _choice(request_id))
            holder = chosen or await keys.take(self._store, queue, own, _expiry(own))
            if not await self._choose(request_id, holder):
                await keys.release(self._store, queue, own)
                continue
            log = await self._sit_down(holder, player, request_id)
            if not log or not _is_open(log):
                await keys.release(self._store, queue, holder)
            if log:
                return log
            await keys.release(self._store, _choice(request_id), holder)

    async def expire(self, name: str) -> None:
        """For a queue or a choice."""
        key = QUEUE.of(name)
        holder = await keys.look_up(self._store, key)
        if holder and _expiry(holder) <= self._now():
            await keys.release(self._store, key, holder)

    async def _queue_for(self, player: Player, *kind: str) -> str:
        """Those who are blocked by whoever waits in the first queue wait in the next."""
        empty = []
        for number in range(_QUEUES_OF_A_KIND):
            queue = QUEUE.of(derive_id(*kind, *[str(number)] * (number > 0)))
            if not (holder := await keys.look_up(self._store, queue)):
                empty.append(queue)
                continue
            host = Waiting.FromString(holder).invitation.first.player_id
            if not await self._blocks.is_between(player.id, host):
                return queue
        return empty[0] if empty else QUEUE.of(derive_id(*kind, player.id))

    async def _choose(self, request_id: str, holder: bytes) -> bool:
        """False if another try of that request has chosen another invitation."""
        return await keys.take(self._store, _choice(request_id), holder, _expiry(holder)) == holder

    async def _sit_down(self, holder: bytes, player: Player, request_id: str) -> MatchLog | None:
        """None if that invitation has no seat for them."""
        waiting = Waiting.FromString(holder)
        if not await self._choose(waiting.invitation.first.request_id, holder):
            return None
        # Whoever finds it here may create it, in case its maker died before they could.
        log = await self._invitations.send(waiting.match_id, waiting.invitation)
        if request_id in log.state.summary.request_ids:
            return log
        if not _is_open(log):
            return None
        try:
            return await self._invitations.join(log.id, player, request_id=request_id)
        except Refusal as refusal:
            if refusal.reason not in (Reason.SEAT_TAKEN, Reason.MATCH_OVER, Reason.BLOCKED):
                raise
            return None

    async def _seated_by(self, player: Player, request_id: str) -> MatchLog | None:
        """The live match where an earlier try seated the player, however long ago."""
        live = await self._store.index_page(LIVE_OF.of(player.id))
        logs = [self._matches.get(match_id) for match_id, _ in live]
        await asyncio.gather(*[log.catch_up() for log in logs])
        for log in logs:
            if log.exists and request_id in log.state.summary.request_ids:
                return log
        return None


def _choice(request_id: str) -> str:
    return QUEUE.of(request_id)


def _expiry(holder: bytes) -> float:
    return Waiting.FromString(holder).invitation.expires_ms / 1000


def _is_open(log: MatchLog) -> bool:
    return not log.state.summary.players[1] and not log.state.summary.result
