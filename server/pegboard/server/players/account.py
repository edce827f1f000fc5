"""An account, and the log of which it is the fold."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.players.kinds import PLAYER
from pegboard.server.players.log_pb2 import CodeIssued, Grant, PlayerEntry
from pegboard.server.players.player import Player
from pegboard.server.store import EMPTY, Entry, Head, new_entry
from pegboard.server.store.log import Log


class Account(NamedTuple):
    player: Player
    created_at: float
    club: str
    """For a player made from a roster, the id of the player whose roster it was."""
    names: tuple[str, ...]
    """Every name that it has had."""
    head: Head
    codes: dict[str, CodeIssued]
    """The sign-in codes that work, by the tournament that each is limited to, or by ""."""
    code_requests: frozenset[str] = frozenset()
    """The ids of all the calls that have issued a code."""
    is_named_by_operator: bool = False
    is_banned: bool = False
    is_deleted: bool = False

    @staticmethod
    def of(player_id: str, log: Sequence[Entry]) -> Account:
        first = PlayerEntry.FromString(log[0].data)
        new = first.signed_up
        player = Player(player_id, new.name, new.is_bot, is_operator=new.is_operator)
        head = EMPTY.after(log[0])
        account = Account(player, first.time_ms / 1000, new.club, (new.name,), head, {})
        for entry in log[1:]:
            account = account.after(entry)
        return account

    def after(self, entry: Entry) -> Account:
        record, account = (
            PlayerEntry.FromString(entry.data),
            self._replace(head=self.head.after(entry)),
        )
        match record.WhichOneof("kind"):
            case "renamed" | "renamed_themselves":
                name = record.renamed or record.renamed_themselves
                return account._replace(
                    player=self.player._replace(name=name),
                    names=(*self.names, name),
                    is_named_by_operator=self.is_named_by_operator or bool(record.renamed),
                )
            case "code_issued":
                issued = record.code_issued
                return account._replace(
                    codes=self.codes | {issued.only_in: issued},
                    code_requests=self.code_requests | {issued.request_id},
                )
            case "banned":
                return account._replace(is_banned=record.banned)
            case "deleted":
                return account._replace(is_deleted=True)
        return account

    def signed_in_by(self, grant: Grant) -> Player | None:
        """Who a token with this grant is, or None if its sign-in code has been replaced."""
        if not (grant.code or grant.code_hash):
            return self.player
        for issued in self.codes.values():
            if (issued.code, issued.code_hash) == (grant.code, grant.code_hash):
                is_operator = self.player.is_operator and not issued.only_in
                return self.player._replace(only_in=issued.only_in, is_operator=is_operator)
        return None


class AccountLog(Log[Account, PlayerEntry]):
    """It is short, so each use reads it afresh and nothing is cached."""

    kind = PLAYER

    def fold(self, account: Account | None, entry: Entry) -> Account:
        return account.after(entry) if account else Account.of(self.id, [entry])

    def when_empty(self) -> Account:
        raise no_such_player(self.id)

    def entry_for(self, change: PlayerEntry) -> Entry:
        change.time_ms = round(self._now() * 1000)
        return new_entry(change.SerializeToString())


def no_such_player(player_id: str) -> Refusal:
    return Refusal(
        Reason.PLAYER_NOT_FOUND, f"No player has the id {quote(player_id)}.", player=player_id
    )
