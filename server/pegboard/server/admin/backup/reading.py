"""Reading a store that is changing, into records from which a server can carry on.

The reading is not one instant, so its order matters. A result flows from a match to its tournament,
its players' ratings and the lists. Those are read before the match, so none has a result that the
match lacks. They may lack one that it has, so the match is made due, and hands it on again, which
is always safe. In the same way, an account is read after all that can name it.

One damaged log must not cost a club all its backups, so it gets a warning and no more.
"""

import asyncio
from collections.abc import AsyncIterator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from hashlib import sha256
from typing import TypeVar

import structlog

from pegboard.server.admin.backup.disk_dict import DiskDict
from pegboard.server.admin.backup.file import Log, Record, Row, is_whole
from pegboard.server.matches.kinds import MATCH
from pegboard.server.matches.log_pb2 import MatchEntry
from pegboard.server.players.account import Account
from pegboard.server.players.accounts import name_log
from pegboard.server.players.kinds import NAME, PLAYER, PLAYERS, SIGN_IN_CODE, TOKEN, TOKENS_OF
from pegboard.server.presence.kinds import PRESENCE
from pegboard.server.ratings.kinds import RATING
from pegboard.server.store import Copy, Store, StoreUnavailable, new_entry, packing
from pegboard.server.store.contract import HEARTBEATS
from pegboard.server.tournaments.kinds import TOURNAMENT
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.tournament import Tournament

T = TypeVar("T")

logger = structlog.get_logger()

_AT_ONCE = 100
_ROWS = 1000
_FOLDED = 16
_LONG_AGO = 0.0
_READ_IN_ORDER = tuple(kind.prefix for kind in (MATCH, RATING, TOURNAMENT, PLAYER, NAME, TOKEN))
"""Logs of any other kind are copied last, as they are."""


class Reading(ExitStack):
    def __init__(self, store: Store) -> None:
        super().__init__()
        self._store = store
        self._copied, self._at_rest, self._lengths, self._names, self._ever_named = (
            self.enter_context(closing(DiskDict())) for _ in range(5)
        )
        self._tournaments: dict[str, Tournament] = {}

    async def records(self) -> AsyncIterator[Record]:
        steps: list[AsyncIterator[Record]] = [
            self._finished_matches(),
            self._rows(but=(TOKENS_OF.prefix, PRESENCE.prefix)),
            self._logs(RATING.prefix),
            self._tournament_logs(),
            self._other_matches(),
            # Ways of signing in are read on both sides of the accounts, as they come and go.
            self._tokens(),
            self._logs(SIGN_IN_CODE.prefix),
            self._accounts(),
            self._tokens(),
            self._name_keys(),
            self._logs("", but=_READ_IN_ORDER),
        ]
        for prefix in (TOURNAMENT.prefix, PLAYER.prefix):
            async for name, copy in self._logs(prefix):
                if copy.due is None:
                    self._at_rest[name] = _fingerprint(copy)
        for step in steps:
            async for record in step:
                if isinstance(record, Log):
                    self._copied[record.name] = b""
                yield record

    async def _finished_matches(self) -> AsyncIterator[Log]:
        """Most of any store. A match is packed once it owes nothing, so these can go first."""
        async for log in self._logs(MATCH.prefix):
            if log.copy.is_packed:
                yield log

    async def _tournament_logs(self) -> AsyncIterator[Log]:
        async for log in self._logs(TOURNAMENT.prefix):
            self._lengths[log.name] = b"%d" % len(packing.unpack(log.copy.content))
            yield self._due_if_changed(log)

    async def _other_matches(self) -> AsyncIterator[Log]:
        async for log in self._logs(MATCH.prefix):
            is_ahead = False
            with _unless_damaged(log):
                is_ahead = await self._is_ahead_of_its_tournament(log.copy)
            if not is_ahead:
                yield _due(log)

    async def _accounts(self) -> AsyncIterator[Record]:
        async for log in self._logs(PLAYER.prefix):
            yield self._due_if_changed(log)
            account = None
            with _unless_damaged(log):
                entries = packing.unpack(log.copy.content)
                account = Account.of(log.name.removeprefix(PLAYER.prefix), entries)
            if account is None:
                continue
            for name in account.names:
                self._ever_named[f"{name_log(name)} {account.player.id}"] = b""
            if not account.is_deleted:
                self._names[name_log(account.player.name)] = account.player.id.encode()
            if log.name not in self._at_rest:  # it may be newer than the list of accounts
                yield Row(PLAYERS, account.player.id, account.created_at)

    async def _tokens(self) -> AsyncIterator[Record]:
        """By way of each player's list of them: one that was not listed could not be revoked."""
        async for rows in _in_batches(self._rows(TOKENS_OF.prefix)):
            for row in rows:
                yield row
            for log in await self._copies(TOKEN.of(row.member) for row in rows):
                yield log

    async def _name_keys(self) -> AsyncIterator[Log]:
        """Each name leads to an account that had it when copied, and each account keeps its own."""
        async for log in self._logs(NAME.prefix):
            holder = packing.unpack(log.copy.content)[0].data.decode(errors="replace")
            if f"{log.name} {holder}" in self._ever_named:
                yield log
        for name, player_id in self._names.items():
            if name not in self._copied:
                yield Log(name, Copy(packing.pack([new_entry(player_id)]), False, None))

    def _due_if_changed(self, log: Log) -> Log:
        """What it has done since the reading began may be missing from what was read first."""
        return log if self._at_rest.get(log.name) == _fingerprint(log.copy) else _due(log)

    async def _is_ahead_of_its_tournament(self, match: Copy) -> bool:
        """Such a game is left out: the restored tournament might pair its round another way."""
        fixture = MatchEntry.FromString(packing.unpack(match.content)[0].data).invited.fixture
        if not fixture.tournament_id:
            return False
        tournament = await self._as_copied(fixture.tournament_id)
        pairing = tournament.pairings.get(fixture.pairing_id) if tournament else None
        games = pairing.games[fixture.game - 1 :] if pairing else []
        return not games or games[0].revision < fixture.revision

    async def _as_copied(self, tournament_id: str) -> Tournament | None:
        name = TOURNAMENT.of(tournament_id)
        if name not in self._tournaments:
            entries = (await self._store.read(name))[: int(self._lengths.get(name) or 0)]
            if not entries:
                return None
            first, *rest = [TournamentEntry.FromString(entry.data) for entry in entries]
            tournament = Tournament(tournament_id, first)
            for record in rest:
                tournament.apply(record)
            if len(self._tournaments) == _FOLDED:
                del self._tournaments[next(iter(self._tournaments))]
            self._tournaments[name] = tournament
        return self._tournaments[name]

    async def _logs(self, prefix: str, but: tuple[str, ...] = ()) -> AsyncIterator[Log]:
        async for names in _in_batches(self._store.logs(prefix)):
            for log in await self._copies(name for name in names if not name.startswith(but)):
                yield log

    async def _copies(self, names: Iterable[str]) -> list[Log]:
        """Of those that exist, and have not been copied yet."""
        new = [name for name in names if name not in self._copied]
        copies = await asyncio.gather(*map(self._store.copy, new))
        logs = []
        for name, copy in zip(new, copies, strict=True):
            if copy and is_whole(copy):
                logs.append(Log(name, copy))
            elif copy:  # with it, the whole backup would be refused
                logger.warning("left out a log that cannot be unpacked", log=name)
                self._copied[name] = b""
        return logs

    async def _rows(self, prefix: str = "", but: tuple[str, ...] = ()) -> AsyncIterator[Row]:
        async for batch in _in_batches(self._store.indexes(prefix)):
            names = [n for n in batch if not n.startswith(but) and n != HEARTBEATS]
            pages = await asyncio.gather(*[self._store.index_page(name, _ROWS) for name in names])
            for name, first_page in zip(names, pages, strict=True):
                page = first_page
                while page:
                    for member, score in page:
                        yield Row(name, member, score)
                    is_last = len(page) < _ROWS
                    page = [] if is_last else await self._store.index_page(name, _ROWS, page[-1])


@contextmanager
def _unless_damaged(log: Log) -> Iterator[None]:
    try:
        yield
    except StoreUnavailable:
        raise
    except Exception as error:  # entries that make no sense fail in many ways
        logger.warning("copied a log that cannot be read", log=log.name, cause=repr(error))


def _due(log: Log) -> Log:
    return Log(log.name, Copy(log.copy.content, is_packed=False, due=_LONG_AGO))


def _fingerprint(copy: Copy) -> bytes:
    return sha256(copy.content).digest()


async def _in_batches(items: AsyncIterator[T]) -> AsyncIterator[set[T]]:
    batch: set[T] = set()
    async for item in items:
        batch.add(item)
        if len(batch) == _AT_ONCE:
            yield batch
            batch = set()
    yield batch
