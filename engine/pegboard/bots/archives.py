"""A submitted bot as a .zip: its limits, and reading one that nobody vouches for."""

import io
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import PurePosixPath

from pegboard.bots.driver import BotError

MOST_MEGABYTES = 4
MOST_UNPACKED_MEGABYTES = 32
MOST_FILES = 1000
_LONGEST_NAME = 200
LEFT_OUT = frozenset(
    ["__MACOSX", "__pycache__", ".DS_Store", ".git", ".venv", "Thumbs.db", "desktop.ini"]
)


def read_archive(data: bytes) -> dict[str, bytes]:
    """By path. A folder that holds everything is left out of the paths. Raises `BotError`."""
    if len(data) > MOST_MEGABYTES << 20:
        raise _too_large()
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            members = [(each.filename.replace("\\", "/"), each) for each in archive.infolist()]
            members = [(name, each) for name, each in members if _is_wanted(name)]
            check_sizes([each.file_size for _, each in members])
            files = {}
            for name, each in members:
                if stat.S_ISLNK(each.external_attr >> 16):
                    raise BotError(f"{name[:80]!r} is a link. Put the file itself in the .zip.")
                if each.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
                    raise NotImplementedError  # Python unpacks the other kinds without a limit
                with archive.open(each) as file:
                    files[name] = file.read(each.file_size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, ValueError, EOFError, OverflowError):
        raise BotError(
            "The .zip is damaged, has a password or is compressed in an unusual way."
        ) from None
    return _tidied(files)


def write_archive(files: Mapping[str, bytes]) -> bytes:
    """The same files give the same bytes. Raises `BotError`."""
    files = {name: data for name, data in files.items() if _is_wanted(name)}
    check_sizes(list(map(len, files.values())))
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, data in sorted(_tidied(files).items()):
            archive.writestr(zipfile.ZipInfo(name), data, zipfile.ZIP_DEFLATED)
    if packed.tell() > MOST_MEGABYTES << 20:
        raise _too_large()
    return packed.getvalue()


def _too_large() -> BotError:
    return BotError(f"A bot may be up to {MOST_MEGABYTES} MB as a .zip, and this one is larger.")


def _is_wanted(name: str) -> bool:
    return not name.endswith("/") and not LEFT_OUT.intersection(name.split("/"))


def check_sizes(sizes: list[int]) -> None:
    if len(sizes) > MOST_FILES:
        raise BotError(f"A bot may have up to {MOST_FILES:,} files, not {len(sizes):,}.")
    if sum(sizes) > MOST_UNPACKED_MEGABYTES << 20:
        raise BotError(f"A bot's files may hold up to {MOST_UNPACKED_MEGABYTES} MB in all.")


def _tidied(files: Mapping[str, bytes]) -> dict[str, bytes]:
    paths = {PurePosixPath(name): data for name, data in files.items()}
    if not paths:
        raise BotError("There are no files in it.")
    taken = set(map(_as_macos_compares, paths))
    for path in paths:
        name = str(path)
        if ".." in path.parts or re.match(r"/|\.$|(.*/)?\w:", name) or "\\" in name:
            raise BotError(f"{name[:80]!r} would lie outside the bot's folder.")
        if len(name.encode(errors="replace")) > _LONGEST_NAME or not name.isprintable():
            raise BotError(f"{name[:80]!r} is too long a name, or has an invisible character.")
        if not taken.isdisjoint(map(_as_macos_compares, path.parents)):
            raise BotError(f"{name[:80]!r} lies in a folder that is also a file.")
    while len({path.parts[0] for path in paths}) == 1 and len(next(iter(paths)).parts) > 1:
        paths = {PurePosixPath(*path.parts[1:]): data for path, data in paths.items()}
    return {str(path): data for path, data in paths.items()}


def _as_macos_compares(path: PurePosixPath) -> str:
    """A runner there would stop at a file `data` beside a folder `Data`."""
    return unicodedata.normalize("NFD", str(path)[:_LONGEST_NAME].casefold())
