"""The server of the ladder that was used last, so that nobody has to type it again."""

from contextlib import suppress
from pathlib import Path

from pegboard.cli.errors import Mistake
from pegboard.cli.home import home
from pegboard.cli.saved import Damaged, load, save


def last_server() -> str:
    with suppress(OSError, Damaged):  # giving --server once puts back all that is lost
        return str(load(_file()).get("server", ""))
    return ""


def remember_server(server: str) -> None:
    with suppress(OSError, Mistake):  # a runner with PEGBOARD_TOKEN may have nowhere to write
        if server != last_server():
            save(_file(), server=server)


def _file() -> Path:
    return home() / "ladders" / "last.json"
