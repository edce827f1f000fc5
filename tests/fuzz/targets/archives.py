"""Submitted archives, from the upload to the command that a runner would start. None is started.

An input is tried as a .zip, and as a list of files, which needs no checksum to be right.
"""

from pathlib import Path
from tempfile import TemporaryDirectory
from zipfile import ZIP_STORED

from pegboard.arena import ArenaError
from pegboard.arena.submissions import submitted, unpack
from pegboard.bots import BotError
from pegboard.bots.archives import read_archive, write_archive
from tests.fuzz.kit import ODD_TEXT, check_is_fit_to_show, stretched
from tests.server.tournaments.rosters.kit import zipped

_PARTS = "a", "A", "a", "bot.py", "", ".", "..", "C:", "a ", ".git", "č", "c\u030c"

WORDS = [
    *("../", "./", "/", "\\", "C:", "__MACOSX/", ".git/", "bot.py", "command.txt", "bot.js", "A/"),
    *("#!", "\x7fELF", '"', "\n", "=", b"PK\1\2", b"PK\6\6", b"PK\6\7", b"\xff" * 4, *ODD_TEXT),
]


def seeds():
    for files in (
        {"bot.py": "import this"},
        {"my bot/bot.js": "1", "my bot/data/č.txt": "2", "__MACOSX/._bot.js": ""},
        {"command.txt": 'sh -c "./a b"', "a b": "#!/bin/sh"},
    ):
        yield from (zipped(files), zipped(files, ZIP_STORED))
        yield "\n".join(f"{name}={content}" for name, content in files.items()).encode()


def mutated(data, random):
    """A list of files whose paths are made of few parts, so that they often meet."""
    paths = ["/".join(random.choices(_PARTS, k=random.randint(1, 3))) for _ in range(3)]
    return "\n".join(paths[: random.randint(1, 3)]).encode()


def check(data):
    try:
        files = read_archive(data) if data.startswith(b"PK") else _listed(data)
        stored = write_archive(files)
    except BotError as error:
        check_is_fit_to_show(str(error), 900)
        return
    files = read_archive(stored)  # what the server has taken, a runner must be able to read
    assert write_archive(files) == stored
    with TemporaryDirectory() as folder:
        home = Path(folder).resolve() / "bot"
        assert all((home / name).resolve().is_relative_to(home) for name in files)
        unpack(files, home)
        # Nor may a file be in the way of a folder where a name's case is ignored.
        folders = {str(path).casefold() for path in home.rglob("*") if path.is_dir()}
        assert folders.isdisjoint(str(home / name).casefold() for name in files)
        try:
            entrant = submitted(home, "Ana v1", None)
            assert entrant.command if entrant.is_program else (home / entrant.source).is_file()
        except (ArenaError, BotError) as error:
            assert str(error)


def _listed(data):
    lines = [line.partition(b"=") for line in stretched(data, 300).split(b"\n")]
    return {name.decode(errors="replace"): content for name, _, content in lines}
