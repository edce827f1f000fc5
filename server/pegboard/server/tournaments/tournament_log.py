"""One tournament in this process's memory. It is only a cache: the store decides every race."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.players.player import Player
from pegboard.server.store import EMPTY, Entry, Head, Store, new_entry
from pegboard.server.store.due import LEASE_SECONDS
from pegboard.server.tournaments.log_pb2 import TournamentEntry
from pegboard.server.tournaments.tournament import Tournament, write_person

_FOLDED_AT_ONCE = 500

Decide = Callable[[Tournament], TournamentEntry | None]


class TournamentLog:
    def __init__(self, tournament_id: str, store: Store, now: Now) -> None:
        self.id = tournament_id
        self.head = EMPTY
        self._log = f"tournament/{tournament_id}"
        self._store = store
        self._now = now
        self._tournament: Tournament | None = None
        self._lock = asyncio.Lock()
        self._watchers: list[asyncio.Event] = []

    @property
    def tournament(self) -> Tournament:
        if self._tournament is None:
            raise no_such_tournament(self.id)
        return self._tournament

    async def read(self) -> Tournament:
        async with self._lock:
            await self._catch_up()
        return self.tournament

    async def create(self, entry: TournamentEntry, creator: Player) -> None:
        """If it exists already, it stands as it is."""
        async with self._lock:
            await self._catch_up()
            if self._tournament is None and not await self._append(entry, creator, ""):
                await self._catch_up()

    async def change(
        self, decide: Decide, actor: Player | None = None, request_id: str = ""
    ) -> TournamentEntry | None:
        """Store and apply what `decide` makes of the latest state, unless that request has been."""
        async with self._lock:
            while True:
                await self._catch_up()
                if actor and (actor.id, request_id) in self.tournament.requests:
                    return None
                entry = decide(self.tournament)
                if entry is None or await self._append(entry, actor, request_id):
                    return entry

    async def set_due(self, head: Head, due: float | None) -> bool:
        return await self._store.set_due(self._log, head, due)

    @contextmanager
    def watched(self) -> Iterator[asyncio.Event]:
        """An event that is set whenever there may be something new to read."""
        changed = asyncio.Event()
        unfollow = self._store.follow(self._log, changed.set)
        self._watchers.append(changed)
        try:
            yield changed
        finally:
            self._watchers.remove(changed)
            unfollow()

    async def _append(self, record: TournamentEntry, actor: Player | None, request_id: str) -> bool:
        record.time_ms, record.request_id = round(self._now() * 1000), request_id
        if actor:
            record.actor.CopyFrom(write_person(actor))
        entry = new_entry(record.SerializeToString())
        if not await self._store.append(self._log, self.head, entry, self._now() + LEASE_SECONDS):
            return False
        self._fold(entry)
        for changed in self._watchers:
            changed.set()
        return True

    async def _catch_up(self) -> None:
        entries = await self._store.read(self._log, max(self.head.length - 1, 0))
        start = self.head
        if self._tournament and entries and entries[0].id == self.head.id:
            del entries[0]
        elif self._tournament:  # a failover has lost entries that were read
            start, entries = EMPTY, await self._store.read(self._log)
        if start == EMPTY:  # only now, or an outage would leave watchers with no tournament
            self._tournament, self.head = None, EMPTY
        for number, entry in enumerate(entries, 1):
            self._fold(entry)
            if number % _FOLDED_AT_ONCE == 0:
                await asyncio.sleep(0)  # a long event must not hold up the games

    def _fold(self, entry: Entry) -> None:
        record = TournamentEntry.FromString(entry.data)
        try:
            if self._tournament:
                self._tournament.apply(record)
            else:
                self._tournament = Tournament(self.id, record)
        except BaseException:
            self._tournament, self.head = None, EMPTY  # half an entry must not be kept
            raise
        self.head = self.head.after(entry)


def no_such_tournament(name: str) -> Refusal:
    return Refusal(
        Reason.TOURNAMENT_NOT_FOUND, f"No tournament has the id or code {quote(name)}.", id=name
    )
