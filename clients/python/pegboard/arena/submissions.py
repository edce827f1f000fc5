"""A submitted file, folder or .zip, copied to a folder of its own as an entrant."""

import os
import shlex
import shutil
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from pegboard.arena.entrants import COMMAND_FILE, Entrant, files_in, in_folder
from pegboard.arena.errors import ArenaError
from pegboard.arena.players.sandbox import Sandbox
from pegboard.bots import BotError
from pegboard.bots.archives import (
    LEFT_OUT,
    MOST_FILES,
    MOST_MEGABYTES,
    check_sizes,
    read_archive,
    write_archive,
)
from pegboard.engine.record.tags import visible

_INTERPRETERS = {".js": "node", ".mjs": "node", ".cjs": "node", ".rb": "ruby", ".go": "go run"}
_PROGRAMS = b"\x7fELF", b"#!"


def submissions(
    folder: Path, copies: Path, sandbox: Sandbox | None
) -> tuple[list[Entrant], dict[str, str]]:
    """An entrant for each thing in `folder`, and the reason for each that cannot be one."""
    if not folder.is_dir():
        raise ArenaError(f"There is no folder {folder}. Name the one that has the submissions.")
    entrants, skipped = [], {}
    for number, path in enumerate(sorted(folder.resolve().iterdir())):
        if _is_left_out(path):
            continue
        try:
            _copy(path, home := copies / str(number))
            name = path.name if path.is_dir() else path.stem
            entrants.append(submitted(home, name, sandbox))
        except (ArenaError, BotError) as error:
            skipped[visible(path.name)] = str(error).replace(f"folder {number} ", "folder ")
        except OSError as error:
            skipped[visible(path.name)] = f"It cannot be read: {error.strerror or 'a file in it'}."
    return entrants, skipped


def read_submission(path: Path) -> bytes:
    """A file, a folder or a .zip, as a .zip within the limits. Raises `BotError` and `OSError`."""
    if path.suffix.lower() == ".zip" and path.is_file():
        with path.open("rb") as file:
            return write_archive(read_archive(file.read((MOST_MEGABYTES << 20) + 1)))
    paths = [] if path.is_dir() else [path]
    for folder, folders, names in os.walk(path):
        folders[:] = [name for name in folders if name not in LEFT_OUT]
        paths += [Path(folder, name) for name in names]
        if len(paths) > MOST_FILES:
            break
    check_sizes([each.stat().st_size for each in paths])
    top = path if path.is_dir() else path.parent
    return write_archive({each.relative_to(top).as_posix(): each.read_bytes() for each in paths})


def unpack(files: Mapping[str, bytes], home: Path) -> None:
    for name, data in files.items():
        (home / name).parent.mkdir(parents=True, exist_ok=True)
        (home / name).write_bytes(data)


def submitted(home: Path, name: str, sandbox: Sandbox | None) -> Entrant:
    """The entrant whose files are in `home`, which is ours to change. Raises `ArenaError`."""
    for path in (home, *home.rglob("*")):
        if path.is_symlink():
            raise ArenaError(f"{visible(path.name)} is a link. Submit the file itself.")
        path.chmod(0o755)  # a .zip loses the right to run, and the sandbox's user may not be ours
    files = files_in(home)
    code = [path for path in files if path.suffix in (".py", *_INTERPRETERS)]
    chosen = (
        [path for path in files if path.stem == "bot"]
        or [path for path in code if path.stem.lower() == "bot"]
        or code
        or files
    )
    has_python = any(path.suffix == ".py" for path in chosen)
    if len(chosen) == 1 and not has_python and not (home / COMMAND_FILE).exists():
        entrant = Entrant(f"cmd:{_command(chosen[0])}", folder=home)
    else:
        entrant = in_folder(home)
    source = entrant.source if entrant.is_program else f".{os.sep}{Path(entrant.source).name}"
    return replace(entrant, source=source, name=name, sandbox=sandbox)


def _command(file: Path) -> str:
    if file.suffix == ".txt" and Path(file.stem).suffix in (".py", *_INTERPRETERS):
        raise ArenaError(f"Rename {visible(file.name)} to {visible(file.stem)}, without the .txt.")
    with file.open("rb") as opened:
        if file.suffix not in _INTERPRETERS and not opened.read(4).startswith(_PROGRAMS):
            raise ArenaError(
                f"{visible(file.name)} is not Python, JavaScript, Ruby, Go or a Linux program. "
                f"Put it in a folder, with a {COMMAND_FILE} that says how to start it."
            )
    return f"{_INTERPRETERS.get(file.suffix, '')} ./{shlex.quote(file.name)}".strip()


def _copy(path: Path, home: Path) -> None:
    inside = [each for each in path.iterdir() if not _is_left_out(each)] if path.is_dir() else []
    if len(inside) == 1 and _holds_files(inside[0]):  # as when each pupil has a folder to upload to
        _copy(inside[0], home)
    elif path.is_dir():
        shutil.copytree(path, home, symlinks=True, ignore=shutil.ignore_patterns(*LEFT_OUT))
    elif path.suffix.lower() == ".zip":
        unpack(read_archive(read_submission(path)), home)
    else:
        home.mkdir()
        shutil.copy(path, home, follow_symlinks=False)


def _holds_files(path: Path) -> bool:
    return not path.is_symlink() and (path.is_dir() or path.suffix.lower() == ".zip")


def _is_left_out(path: Path) -> bool:
    return path.name.startswith((".", "__")) or path.name in LEFT_OUT
