"""The names of logs and indexes. Each subject declares its own kinds, in its `kinds.py`."""

from typing import NamedTuple


class Kind(NamedTuple):
    """A family of logs or of indexes, each named `kind/id`. The names are stored data."""

    name: str
    id_is_secret: bool = False
    """Such an id, as of a join code, is kept out of the server's own log."""

    @property
    def prefix(self) -> str:
        return f"{self.name}/"

    def of(self, id_: str) -> str:
        return f"{self.name}/{id_}"
