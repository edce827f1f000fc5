"""Finding tournaments: by id, by entry code, and in lists."""

import os
from collections.abc import Iterable
from contextlib import suppress

from pegboard.server.common.background import Now
from pegboard.server.common.errors import Refusal
from pegboard.server.common.ids import could_be_code, is_id, new_code, read_code
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys
from pegboard.server.store.cache import Cache
from pegboard.server.tournaments.log_pb2 import Created, TournamentEntry
from pegboard.server.tournaments.settings import Settings, to_json
from pegboard.server.tournaments.tournament import Tournament
from pegboard.server.tournaments.tournament_log import TournamentLog, no_such_tournament

ALL = "tournaments"

_CODE_LENGTH = 8
_KEPT_UNUSED = 128


class Desks:
    def __init__(self, store: Store, now: Now) -> None:
        self._store = store
        self._now = now
        self._cache: Cache[TournamentLog] = Cache(_KEPT_UNUSED)

    async def create(
        self, tournament_id: str, settings: Settings, creator: Player
    ) -> TournamentLog:
        holder = None
        while holder != tournament_id.encode():
            code = new_code(_CODE_LENGTH)
            holder = await keys.take(self._store, _code_log(code), tournament_id.encode())
        created = Created(settings=to_json(settings), secret=os.urandom(32), entry_code=code)
        desk = self._desk(tournament_id)
        await desk.create(TournamentEntry(created=created), creator)
        return desk

    async def find(self, id_or_code: str) -> TournamentLog:
        """A tournament that exists, as the store has it now."""
        tournament_id, code = id_or_code, read_code(id_or_code)
        if could_be_code(code, _CODE_LENGTH):
            tournament_id = (await keys.look_up(self._store, _code_log(code)) or b"").decode()
        if not is_id(tournament_id):
            raise no_such_tournament(id_or_code)
        desk = self._desk(tournament_id)
        await desk.read()
        self._cache.keep(desk.id, desk)
        return desk

    async def read_all(self, ids: Iterable[str]) -> list[Tournament]:
        found = []
        for tournament_id in ids:
            with suppress(Refusal):  # a failover lost it
                found.append((await self.find(tournament_id)).tournament)
        return found

    async def season(self, season_id: str) -> list[Tournament]:
        """Oldest first."""
        rows = await self._store.index_page(season_index(season_id)) if is_id(season_id) else []
        listed = await self.read_all(tournament_id for tournament_id, _ in reversed(rows))
        return [each for each in listed if each.season_id == season_id]  # one may have left it

    def _desk(self, tournament_id: str) -> TournamentLog:
        fresh = TournamentLog(tournament_id, self._store, self._now)
        return self._cache.in_use.setdefault(tournament_id, fresh)


def tournaments_of(player_id: str) -> str:
    return f"tournaments/{player_id}"


def season_index(season_id: str) -> str:
    return f"season/{season_id}"


def _code_log(code: str) -> str:
    return f"entry-code/{code}"
