"""An account, as a fold over its player's log."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pegboard.server.players.log_pb2 import CodeIssued, Grant, PlayerEntry
from pegboard.server.players.player import Player
from pegboard.server.store import Entry, Head


class Account(NamedTuple):
    player: Player
    created_at: float
    club: str
    """For a player made from a roster, the id of the player whose roster it was."""
    codes: dict[str, CodeIssued]
    """The sign-in codes that work, by the tournament that each is limited to, or by ""."""
    code_requests: frozenset[str]
    """The ids of all the calls that have issued a code."""
    names: tuple[str, ...]
    """Every name that it has had."""
    is_named_by_operator: bool
    is_banned: bool
    is_deleted: bool
    head: Head

    @staticmethod
    def of(player_id: str, log: Sequence[Entry]) -> Account:
        first, *rest = [PlayerEntry.FromString(entry.data) for entry in log]
        signed_up = first.signed_up
        names = signed_up.name, *filter(None, [e.renamed or e.renamed_themselves for e in rest])
        bans = [entry.banned for entry in rest if entry.HasField("banned")]
        return Account(
            Player(player_id, names[-1], signed_up.is_bot, is_operator=signed_up.is_operator),
            first.time_ms / 1000,
            signed_up.club,
            {e.code_issued.only_in: e.code_issued for e in rest if e.HasField("code_issued")},
            frozenset([entry.code_issued.request_id for entry in rest]),
            names,
            any(entry.renamed for entry in rest),
            bool(bans and bans[-1]),
            any(entry.deleted for entry in rest),
            Head(len(log), log[-1].id),
        )

    def signed_in_by(self, grant: Grant) -> Player | None:
        """Who a token with this grant is, or None if its sign-in code has been replaced."""
        if not (grant.code or grant.code_hash):
            return self.player
        for issued in self.codes.values():
            if (issued.code, issued.code_hash) == (grant.code, grant.code_hash):
                is_operator = self.player.is_operator and not issued.only_in
                return self.player._replace(only_in=issued.only_in, is_operator=is_operator)
        return None


def log_of(player_id: str) -> str:
    return f"player/{player_id}"
