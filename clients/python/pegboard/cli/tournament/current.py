"""The current tournament on each server, so that nobody has to type an id."""

import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from pegboard.cli.home import home
from pegboard.cli.identities import folder_name
from pegboard.cli.saved import Damaged, load, save
from pegboard.client.connection import full_address

_AN_EVENING_SECONDS = 12 * 3600
_LAST = "last"


class CurrentTournament(NamedTuple):
    server: str = ""
    tournament: str = ""
    organiser: str = ""
    """Who last created one there. Rosters and seasons go by that player."""


def current_on(server: str, server_id: str) -> CurrentTournament:
    """The same over gRPC and HTTP."""
    return _read(_file_for(server, server_id))


def last_used() -> CurrentTournament:
    return _read(_file(_LAST))


def tonights_server() -> str:
    """Where the user has lately signed in to a tournament, or played in one, if anywhere."""
    with suppress(OSError):
        is_recent = time.time() - _file(_LAST).stat().st_mtime < _AN_EVENING_SECONDS
        if is_recent and (last := last_used()).tournament:
            return last.server
    return ""


def remember(server: str, server_id: str, tournament: str = "", *, organiser: str = "") -> None:
    """What is not given stays as it was."""
    old = current_on(server, server_id)
    new = CurrentTournament(
        full_address(server), tournament or old.tournament, organiser or old.organiser
    )
    for path in (_file_for(server, server_id), _file(_LAST)):
        save(path, **new._asdict())


def _read(path: Path) -> CurrentTournament:
    with suppress(OSError, Damaged):  # `use` can put back all that is lost
        saved = load(path)
        return CurrentTournament(*[str(saved.get(key, "")) for key in CurrentTournament._fields])
    return CurrentTournament()


def _file_for(server: str, server_id: str) -> Path:
    return _file(folder_name(full_address(server), server_id))


def _file(name: str) -> Path:
    return home() / "tournaments" / f"{name}.json"
