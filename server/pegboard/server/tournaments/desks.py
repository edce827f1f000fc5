"""Finding tournaments: by id, by entry code, and in lists."""

import os
from collections import OrderedDict
from weakref import WeakValueDictionary

from pegboard.server.background import Now
from pegboard.server.ids import could_be_code, is_id, new_code, read_code
from pegboard.server.players.player import Player
from pegboard.server.store import Store, keys
from pegboard.server.tournaments.desk import Desk, no_such_tournament
from pegboard.server.tournaments.log_pb2 import Created, TournamentEntry
from pegboard.server.tournaments.settings import Settings, to_json

ALL = "tournaments"

_CODE_LENGTH = 8
_KEPT_UNUSED = 128


class Desks:
    def __init__(self, store: Store, now: Now) -> None:
        self._store = store
        self._now = now
        self._in_use: WeakValueDictionary[str, Desk] = WeakValueDictionary()
        self._recent: OrderedDict[str, Desk] = OrderedDict()

    async def create(self, tournament_id: str, settings: Settings, creator: Player) -> Desk:
        holder = None
        while holder != tournament_id.encode():
            code = new_code(_CODE_LENGTH)
            holder = await keys.take(self._store, _code_log(code), tournament_id.encode())
        created = Created(settings=to_json(settings), secret=os.urandom(32), entry_code=code)
        desk = self._desk(tournament_id)
        await desk.create(TournamentEntry(created=created), creator)
        return desk

    async def find(self, id_or_code: str) -> Desk:
        """A tournament that exists, as the store has it now."""
        tournament_id, code = id_or_code, read_code(id_or_code)
        if could_be_code(code, _CODE_LENGTH):
            tournament_id = (await keys.look_up(self._store, _code_log(code)) or b"").decode()
        if not is_id(tournament_id):
            raise no_such_tournament(id_or_code)
        desk = self._desk(tournament_id)
        await desk.read()
        self._recent[desk.id] = desk
        self._recent.move_to_end(desk.id)
        if len(self._recent) > _KEPT_UNUSED:
            self._recent.popitem(last=False)
        return desk

    def _desk(self, tournament_id: str) -> Desk:
        return self._in_use.setdefault(tournament_id, Desk(tournament_id, self._store, self._now))


def tournaments_of(player_id: str) -> str:
    return f"tournaments/{player_id}"


def season_index(season_id: str) -> str:
    return f"season/{season_id}"


def _code_log(code: str) -> str:
    return f"entry-code/{code}"
