"""Challenges, the lobby, join codes and rematches are all one thing: a match not yet started."""

import os
from dataclasses import replace

from pegboard.engine import MatchOptions, Seat, Secrets
from pegboard.engine.match import next_first_dealer
from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.common.ids import could_be_code, derive_id, new_code, read_code
from pegboard.server.matches.kinds import JOIN_CODE
from pegboard.server.matches.lobby.rated import rated_options
from pegboard.server.matches.log_pb2 import Invitation, SitterRating
from pegboard.server.matches.match_log import MatchLog, MatchLogs
from pegboard.server.matches.state import entries
from pegboard.server.matches.state.actions import seat_for
from pegboard.server.matches.state.history import Change, History
from pegboard.server.players.accounts import Accounts
from pegboard.server.players.player import Player
from pegboard.server.presence.blocks import Blocks
from pegboard.server.ratings.ratings import Ratings
from pegboard.server.store import Store, keys

HOUR = 3600
DAY = 24 * HOUR
WEEK = 7 * DAY
_CODE_LENGTH = 6


class Invitations:
    def __init__(
        self,
        store: Store,
        now: Now,
        accounts: Accounts,
        blocks: Blocks,
        matches: MatchLogs,
        ratings: Ratings,
    ) -> None:
        self._store = store
        self._now = now
        self._accounts = accounts
        self._blocks = blocks
        self._matches = matches
        self._ratings = ratings

    def draft(
        self,
        options: MatchOptions,
        first: Player,
        second: Player | None = None,
        *,
        lasts: float,
        seed: str | None = None,
        rated: bool = False,
    ) -> Invitation:
        """With no second player, the seat is open to anyone."""
        if second and second.id == first.id:
            raise Refusal(Reason.OWN_OPPONENT, "You cannot play against yourself.")
        if rated and seed is not None:
            raise Refusal(
                Reason.BAD_OPTIONS, "A seeded match cannot be rated: its creator knows the cards."
            )
        return Invitation(
            rated=rated,
            options=entries.write_options(options),
            secret=os.urandom(32) if seed is None else Secrets.from_seed(seed).chain[-1],
            seeded=seed is not None,
            first=entries.write_sitter(first),
            second=entries.write_sitter(second) if second else None,
            expires_ms=round((self._now() + lasts) * 1000),
        )

    async def send(self, match_id: str, invitation: Invitation) -> MatchLog:
        """If that match exists already, it stands as it is."""
        record = entries.new_record(self._now())
        record.invited.CopyFrom(invitation)
        for sitter in (record.invited.first, record.invited.second) if invitation.rated else ():
            if sitter.player_id:
                sitter.rating.CopyFrom(await self._rating_of(sitter.player_id))
        log = self._matches.get(match_id)
        await log.invite(record)
        return log

    async def send_with_code(self, match_id: str, invitation: Invitation) -> MatchLog:
        holder = None
        while holder != match_id.encode():
            invitation.join_code = new_code(_CODE_LENGTH)
            key, expires_at = JOIN_CODE.of(invitation.join_code), invitation.expires_ms / 1000
            holder = await keys.take(self._store, key, match_id.encode(), expires_at)
        return await self.send(match_id, invitation)

    async def join_by_code(self, typed_code: str, player: Player) -> MatchLog:
        code = read_code(typed_code)
        is_code = could_be_code(code, _CODE_LENGTH)
        match_id = await keys.look_up(self._store, JOIN_CODE.of(code)) if is_code else None
        if match_id is None:
            raise Refusal(
                Reason.CODE_NOT_FOUND,
                f"No invitation has the code {quote(typed_code)}. It may have expired.",
                code=typed_code,
            )
        return await self.join(match_id.decode(), player, has_code=True)

    async def join(
        self, match_id: str, player: Player, *, has_code: bool = False, request_id: str = ""
    ) -> MatchLog:
        def decide(history: History, now: float) -> Change | None:
            summary = history.summary
            if summary.seat_of(player) is not None:
                return None
            if summary.players[Seat.SECOND]:
                raise Refusal(Reason.SEAT_TAKEN, "Somebody else has that seat.")
            if summary.result:
                raise Refusal(Reason.MATCH_OVER, "That invitation has expired, or was withdrawn.")
            if not summary.is_for_anyone and not has_code:
                raise Refusal(Reason.NOT_YOUR_SEAT, "That seat is for whoever has its join code.")
            record = entries.new_record(now, Seat.SECOND)
            record.seated.CopyFrom(entries.write_sitter(player, request_id))
            if rating:
                record.seated.rating.CopyFrom(rating)
            return history.propose(record)

        log = await self._matches.read(match_id)
        if log.state.summary.seat_of(player) is None:
            await self._blocks.check(player.id, log.state.summary.sitters[0].player_id)
            if log.state.summary.is_for_anyone:
                await log.lapse_if_host_has_gone()
        is_rated = log.state.summary.invitation.rated
        rating = await self._rating_of(player.id) if is_rated else None
        await log.change(decide)
        return log

    async def rematch(self, match_id: str, player: Player) -> MatchLog:
        history = (await self._matches.read(match_id)).state
        seat_for(history, player)
        played = history.summary
        first, second = played.players
        if not (played.result and played.results and first and second):
            raise Refusal(
                Reason.MATCH_NOT_FINISHED, "A rematch follows a match that was played to its end."
            )
        first = await self._accounts.check_can_play(first)
        second = await self._accounts.check_can_play(second)
        await self._blocks.check(first.id, second.id)
        options, rated = replace(played.options, first_dealer=None), played.invitation.rated
        if rated:  # 0.1.0 made some with no clock
            options = rated_options(options, against_house=first.is_house or second.is_house)
        while True:
            dealer = next_first_dealer(played.results[-1], played.options.next_dealer)
            options = replace(options, first_dealer=dealer)
            # Both players derive the same id. An offer that came to nothing leads to the next.
            match_id = derive_id("rematch", match_id)
            invitation = self.draft(options, first, second, lasts=HOUR, rated=rated)
            invitation.rematch_of, invitation.unlisted = played.id, played.is_unlisted
            log = await self.send(match_id, invitation)
            if not log.state.summary.result:
                return log
            if log.state.summary.results:  # that rematch has been played, so the next follows it
                played, match_id = log.state.summary, log.id

    async def _rating_of(self, player_id: str) -> SitterRating:
        now, length = await self._ratings.current(player_id)
        return SitterRating(rating=now.rating, deviation=now.deviation, log_length=length)
