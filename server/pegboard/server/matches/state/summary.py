"""What everyone may know of a match. It folds from the log without replaying a move."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from pegboard.codec import encode_match, parts
from pegboard.engine import (
    GameResult,
    Match,
    MatchOptions,
    MatchResult,
    MatchView,
    Seat,
    Secrets,
    Stage,
)
from pegboard.engine.seats import SEATS, with_seat
from pegboard.server.matches.log_pb2 import Fixture, Invitation, MatchEntry, Sitter
from pegboard.server.matches.state import entries
from pegboard.server.players.player import Player
from pegboard.server.ratings.form import rating_message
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
    expiry_set_at: float
    sitters: tuple[Sitter, Sitter]
    """The second is blank while that seat is empty."""
    randomness: tuple[bytes | None, bytes | None] = (None, None)
    results: tuple[GameResult, ...] = ()
    result: MatchResult | None = None
    ended_at: float | None = None
    declined_by: Seat | None = None
    decline_reason: str = ""
    gone: Seat | None = None
    is_paused: bool = False

    @staticmethod
    def of(match_id: str, log: Sequence[Entry]) -> Summary:
        first = MatchEntry.FromString(log[0].data)
        invitation = first.invited
        return Summary(
            match_id,
            invitation,
            entries.read_options(invitation.options),
            first.time_ms / 1000,
            invitation.expires_ms / 1000,
            first.time_ms / 1000,
            (invitation.first, invitation.second),
        ).after_all(log[1:])

    def after_all(self, log: Sequence[Entry]) -> Summary:
        summary = self
        for entry in log:
            summary = summary.after(MatchEntry.FromString(entry.data))
        return summary

    def after(self, record: MatchEntry) -> Summary:
        """The same object, if the entry changes nothing here: most moves do not."""
        new, kind, at = self, record.WhichOneof("kind"), record.time_ms / 1000
        if kind == "ready":
            randomness = b"" if self.invitation.seeded else record.ready
            new = replace(new, randomness=with_seat(new.randomness, SEATS[record.seat], randomness))
        elif kind == "seated":
            new = replace(new, sitters=(new.sitters[0], record.seated))
        elif kind == "decline":
            new = replace(new, declined_by=SEATS[record.seat], decline_reason=record.decline_reason)
        elif record.other_has_gone:
            new = replace(new, gone=SEATS[record.seat].other)
        elif kind in ("clocks_paused", "clocks_resumed"):
            new = replace(new, is_paused=record.clocks_paused)
        if kind in ("seated", "clocks_restarted", "clocks_resumed") and not self.has_started:
            least = record.clocks_resumed / 1000 or READY_SECONDS
            clock_set_back_by = max(new.expiry_set_at - at, 0)
            expires_at = max(new.expires_at - clock_set_back_by, at + least)
            new = replace(new, expires_at=expires_at, expiry_set_at=at)
        if record.HasField("game_outcome"):
            game = entries.read_game_result(record.game_outcome, self.options.rules.target)
            new = replace(new, results=(*new.results, game))
        if record.HasField("match_outcome"):
            result = entries.read_match_result(record.match_outcome, new.results)
            new = replace(new, result=result, ended_at=at)
        return new

    @cached_property
    def players(self) -> tuple[Player | None, Player | None]:
        first, second = (entries.read_sitter(s) if s.player_id else None for s in self.sitters)
        return first, second

    @property
    def request_ids(self) -> tuple[str, str]:
        return self.sitters[0].request_id, self.sitters[1].request_id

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

    @property
    def is_unlisted(self) -> bool:
        """A friend's game, which only those who are given its id can find while it is played."""
        return bool(self.invitation.join_code) or self.invitation.unlisted

    @property
    def open_join_code(self) -> str:
        """For its creator, while it is of any use."""
        return "" if self.players[1] or self.result else self.invitation.join_code

    @cached_property
    def secrets(self) -> Secrets:
        invitation = self.invitation
        return Secrets.ending_in(invitation.secret, self.options.games, seeded=invitation.seeded)

    def seat_of(self, player: Player | None) -> Seat | None:
        if not player or (player.only_in and self.is_closed_to(player)):
            return None
        return self._seats.get(player.id)

    @cached_property
    def _seats(self) -> dict[str, Seat]:
        return {player.id: seat for seat in SEATS if (player := self.players[seat])}

    @cached_property
    def _house_seats(self) -> list[Seat]:
        return [seat for seat in SEATS if self.sitters[seat].is_house]

    def house_to_move(self, match: Match) -> Seat | None:
        for seat in self._house_seats:
            if match.prompts[seat] is not None:
                return seat
        return None

    def is_closed_to(self, player: Player) -> bool:
        """Whether their token is for one tournament, and this is not a game of it."""
        return player.only_in not in ("", self.invitation.fixture.tournament_id)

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
        message.rated, message.paused = self.invitation.rated, self.is_paused
        if self.declined_by is not None:
            message.declined_by, message.decline_reason = self.declined_by, self.decline_reason
        if self.gone is not None:
            message.gone = self.gone
        if self.invitation.HasField("fixture"):
            message.tournament.CopyFrom(_tournament_game(self.invitation.fixture))
        for seat, player, sitter in zip(message.seats, self.players, self.sitters, strict=True):
            if player:
                seat.player.CopyFrom(player.message())
            if sitter.HasField("rating"):
                seat.rating.CopyFrom(rating_message(sitter.rating.rating, sitter.rating.deviation))
        message.create_time.FromMilliseconds(round(self.created_at * 1000))
        if self.stage is Stage.INVITATION and not self.is_paused:
            message.expire_time.FromMilliseconds(round(self.expires_at * 1000))
        if self.ended_at is not None:
            message.end_time.FromMilliseconds(round(self.ended_at * 1000))
        return message

    @cached_property
    def encoded(self) -> bytes:
        """The message as it goes into every update."""
        return parts.match_part(self.message)


def _tournament_game(fixture: Fixture) -> match_pb2.TournamentGame:
    return match_pb2.TournamentGame(
        tournament_id=fixture.tournament_id,
        tournament_name=fixture.tournament_name,
        round=fixture.round,
        table=fixture.table,
        game=fixture.game,
    )
