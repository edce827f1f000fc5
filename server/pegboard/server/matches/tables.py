"""The matches in this process's memory."""

from collections import OrderedDict
from collections.abc import Callable
from weakref import WeakValueDictionary

from pegboard.server.ids import is_id
from pegboard.server.matches.table import Table, no_such_match

SWEEP_SECONDS = 10
_KEPT_UNUSED = 256


class Tables:
    """Each match has one table for as long as anything uses it. The latest few are kept longer."""

    def __init__(self, make: Callable[[str], Table]) -> None:
        self._make = make
        self._in_use: WeakValueDictionary[str, Table] = WeakValueDictionary()
        self._recent: OrderedDict[str, Table] = OrderedDict()

    def get(self, match_id: str) -> Table:
        """A table that may be behind the store, or not read yet. That is enough for a change."""
        table = self._in_use.get(match_id)
        if table is None:
            if not is_id(match_id):
                raise no_such_match(match_id)
            table = self._in_use[match_id] = self._make(match_id)
        self._recent[match_id] = table
        self._recent.move_to_end(match_id)
        if len(self._recent) > _KEPT_UNUSED:
            self._recent.popitem(last=False)
        return table

    async def read(self, match_id: str) -> Table:
        """A match that exists, as the store has it now."""
        table = self.get(match_id)
        await table.catch_up()
        if not table.exists:
            raise no_such_match(match_id)
        return table

    async def sweep(self) -> None:
        """Wake-ups can be lost, so every watched table also reads from time to time."""
        for table in list(self._in_use.values()):
            table.refresh()
