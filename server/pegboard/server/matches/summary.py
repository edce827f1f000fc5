"""What everyone may know of a match. It folds from the log without replaying a move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pegboard.codec import encode_match
from pegboard.engine import GameResult, MatchOptions, MatchResult, MatchView, Seat, Secrets, Stage
from pegboard.engine.seats import SEATS, with_seat
from pegboard.server.matches import entries
from pegboard.server.matches.log_pb2 import Invitation, MatchEntry
from pegboard.server.players.player import Player
from pegboard.server.store import Entry
from pegboard.v1 import match_pb2

READY_SECONDS = 60
"""The least time left to be ready, once a seat is taken or a server comes back."""


@dataclass(frozen=True)
class Summary:
    id: str
    invitation: Invitation
    """It holds the secret too, so `message` names each part that it shows."""
    options: MatchOptions
    created_at: float
    expires_at: float
    players: tuple[Player | None, Player | None]
    request_ids: tuple[str, str]
    randomness: tuple[bytes | None, bytes | None] = (None, None)
    results: tuple[GameResult, ...] = ()
    result: MatchResult | None = None
    ended_at: float | None = None

    @staticmethod
    def of(match_id: str, log: Sequence[Entry]) -> Summary:
        first, *rest = [MatchEntry.FromString(entry.data) for entry in log]
        invitation = first.invited
        second = entries.read_sitter(invitation.second) if invitation.HasField("second") else None
        summary = Summary(
            match_id,
            invitation,
            entries.read_options(invitation.options),
            first.time_ms / 1000,
            invitation.expires_ms / 1000,
            (entries.read_sitter(invitation.first), second),
            (invitation.first.request_id, ""),
        )
        for record in rest:
            summary = summary.after(record)
        return summary

    def after(self, record: MatchEntry) -> Summary:
        """The same object, if the entry changes nothing here: most moves do not."""
        new, kind, at = self, record.WhichOneof("kind"), record.time_ms / 1000
        if kind == "ready":
            randomness = b"" if self.invitation.seeded else record.ready
            new = replace(new, randomness=with_seat(new.randomness, SEATS[record.seat], randomness))
        elif kind == "seated":
            new = replace(
                new,
                players=(new.players[0], entries.read_sitter(record.seated)),
                request_ids=(new.request_ids[0], record.seated.request_id),
            )
        if kind in ("seated", "clocks_restarted") and not self.has_started:
            new = replace(new, expires_at=max(new.expires_at, at + READY_SECONDS))
        if record.HasField("game_outcome"):
            game = entries.read_game_result(record.game_outcome, self.options.rules.target)
            new = replace(new, results=(*new.results, game))
        if record.HasField("match_outcome"):
            result = entries.read_match_result(record.match_outcome, new.results)
            new = replace(new, result=result, ended_at=at)
        return new

    @property
    def has_started(self) -> bool:
        return None not in self.randomness

    @property
    def stage(self) -> Stage:
        if self.result:
            return Stage.FINISHED
        return Stage.PLAYING if self.has_started else Stage.INVITATION

    @property
    def is_for_anyone(self) -> bool:
        return not self.invitation.HasField("second") and not self.invitation.join_code

    @cached_property
    def secrets(self) -> Secrets:
        invitation = self.invitation
        return Secrets.ending_in(invitation.secret, self.options.games, seeded=invitation.seeded)

    def seat_of(self, player: Player | None) -> Seat | None:
        for seat, sitter in zip(SEATS, self.players, strict=True):
            if player and sitter and sitter.id == player.id:
                return seat
        return None

    @cached_property
    def message(self) -> match_pb2.Match:
        view = MatchView(
            self.options,
            self.secrets.commitment,
            self.secrets.seeded,
            self.stage,
            self.randomness,
            self.results,
            self.result,
        )
        message = encode_match(view)
        message.id = self.id
        message.rematch_of = self.invitation.rematch_of
        message.access = match_pb2.ACCESS_OPEN if self.is_for_anyone else match_pb2.ACCESS_NAMED
        if self.invitation.join_code:
            message.access = match_pb2.ACCESS_CODE
        for seat, player in zip(message.seats, self.players, strict=True):
            if player:
                seat.player.CopyFrom(player.message())
        message.create_time.FromMilliseconds(round(self.created_at * 1000))
        if self.stage is Stage.INVITATION:
            message.expire_time.FromMilliseconds(round(self.expires_at * 1000))
        if self.ended_at is not None:
            message.end_time.FromMilliseconds(round(self.ended_at * 1000))
        return message
