"""The current tournament on each server, so that nobody has to type an id."""

import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from pegboard.cli.home import home, write_privately
from pegboard.client.connection import full_address


class Memory(NamedTuple):
    server: str = ""
    tournament: str = ""
    organiser: str = ""
    """Who last created one there. Rosters and seasons go by that player."""


def recollect(server: str | None = None) -> Memory:
    """With no server, of the one that was used last."""
    with suppress(OSError, ValueError, TypeError):  # `use` can put back all that is lost
        return Memory(*map(str, json.loads(_file(server).read_bytes())))
    return Memory()


def remember(server: str, tournament: str, organiser: str = "") -> None:
    memory = Memory(full_address(server), tournament, organiser or recollect(server).organiser)
    for path in (_file(server), _file(None)):
        write_privately(path, json.dumps(memory))


def _file(server: str | None) -> Path:
    name = quote(full_address(server), safe="") if server else "last"
    return home() / "tournaments" / f"{name}.json"
