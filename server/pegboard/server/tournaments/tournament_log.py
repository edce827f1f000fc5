"""A tournament's log, and finding one by its id or its entry code."""

import asyncio
import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Reason, Refusal, quote
from pegboard.server.common.ids import could_be_code, is_id, new_code, read_code
from pegboard.server.common.language import tr
from pegboard.server.players.player import Player
from pegboard.server.store import Entry, Store, keys
from pegboard.server.store.cache import LogCache
from pegboard.server.store.log import Log
from pegboard.server.tournaments.kinds import ENTRY_CODE, TOURNAMENT
from pegboard.server.tournaments.log_pb2 import Created, TournamentEntry
from pegboard.server.tournaments.lookups import check_director
from pegboard.server.tournaments.settings import Settings, to_json
from pegboard.server.tournaments.tournament import Tournament, write_person

_CODE_LENGTH = 8

Decide = Callable[[Tournament], TournamentEntry | None]


class TournamentLog(Log[Tournament, TournamentEntry]):
    kind = TOURNAMENT

    async def record(
        self, decide: Decide, actor: Player | None = None, request_id: str = ""
    ) -> TournamentEntry | None:
        """Store what `decide` makes of the tournament, unless that request has been carried out."""

        def signed(tournament: Tournament, now: float) -> TournamentEntry | None:
            if actor and (actor.id, request_id) in tournament.requests:
                return None
            if entry := decide(tournament):
                entry.time_ms, entry.request_id = round(now * 1000), request_id
                if actor:
                    entry.actor.CopyFrom(write_person(actor))
            return entry

        return await self.change(signed)

    async def direct(
        self, decide: Decide, director: Player, request_id: str = ""
    ) -> TournamentEntry | None:
        """As `record`, if the caller directs the tournament at that moment."""

        def as_director(tournament: Tournament) -> TournamentEntry | None:
            check_director(tournament, director)
            return decide(tournament)

        return await self.record(as_director, director, request_id)

    @contextmanager
    def watched(self) -> Iterator[asyncio.Event]:
        """An event that is set after each change."""
        changed = asyncio.Event()

        def watcher(_: TournamentLog) -> None:
            changed.set()

        self.watch(watcher)
        try:
            yield changed
        finally:
            self.unwatch(watcher)

    def fold(self, tournament: Tournament | None, entry: Entry) -> Tournament:
        record = TournamentEntry.FromString(entry.data)
        if tournament is None:
            return Tournament(self.id, record)
        tournament.apply(record)
        return tournament

    def when_empty(self) -> Tournament:
        raise no_such_tournament(self.id)


class TournamentLogs(LogCache[TournamentLog]):
    def __init__(self, store: Store, now: Now) -> None:
        # A large event is 20,000 entries, and one that is running must not be read again and again.
        super().__init__(
            lambda id_: TournamentLog(id_, store, now), most_logs=128, most_weight=500_000
        )
        self._store = store
        self._now = now

    async def create(
        self,
        id_: str,
        settings: Settings,
        creator: Player,
        club_id: str = "",
        directors: Iterable[Player] = (),
        main_event_id: str = "",
    ) -> TournamentLog:
        """If it exists already, it stands as it is."""
        holder = None
        while holder != id_.encode():
            code = new_code(_CODE_LENGTH)
            holder = await keys.take(self._store, ENTRY_CODE.of(code), id_.encode())
        created = Created(
            settings=to_json(settings),
            secret=os.urandom(32),
            entry_code=code,
            club_id=club_id,
            directors=map(write_person, directors),
            main_event_id=main_event_id,
        )
        log, time_ms = self.get(id_), round(self._now() * 1000)
        await log.create(
            TournamentEntry(time_ms=time_ms, actor=write_person(creator), created=created)
        )
        return log

    async def find(self, id_or_code: str) -> TournamentLog:
        """A tournament that exists, as the store has it now."""
        id_, code = id_or_code, read_code(id_or_code)
        if could_be_code(code, _CODE_LENGTH):
            id_ = (await keys.look_up(self._store, ENTRY_CODE.of(code)) or b"").decode()
        if not is_id(id_):
            raise no_such_tournament(id_or_code)
        return await self.read(id_)

    async def read_all(self, ids: Iterable[str]) -> list[Tournament]:
        found = []
        for tournament_id in ids:
            with suppress(Refusal):  # the store has lost it
                found.append((await self.find(tournament_id)).state)
        return found


def no_such_tournament(name: str) -> Refusal:
    return Refusal(
        Reason.TOURNAMENT_NOT_FOUND,
        tr("No tournament has the id or code {name}.", name=quote(name)),
        id=name,
    )
